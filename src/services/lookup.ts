/** Looks up a value, term or label in one named document, or in the whole library and the assigned numbers. */

import { cleanLine } from "../documents/clean-text.ts";
import { editionName, editionsAmong } from "../library/editions.ts";
import type { Editions } from "../library/spec.ts";
import { documentName } from "../model/citation.ts";
import { SpecwireError } from "../model/errors.ts";
import type { LookupKind } from "../reading/lookup/kinds.ts";
import { type LookupResult, lookUp } from "../reading/lookup/lookup.ts";
import { audienceOf } from "./audience.ts";
import { currentSnapshot, incompleteNotes } from "./library-state.ts";
import { defaultSpecs, resolveSpec } from "./names.ts";
import type { Call } from "./runtime.ts";
import { lookUpInTests } from "./test-lookup.ts";
import { count, joined } from "./wording.ts";

const ASSIGNED_NUMBERS = /^assigned[\s_-]*numbers$/i;

export interface LookupAnswer extends LookupResult {
  notes: string[];
}

/** @throws if nothing defines or uses it */
export async function lookUpInLibrary(
  call: Call,
  { query, kind, spec: given }: { query: string; kind?: LookupKind; spec?: string },
): Promise<LookupAnswer> {
  const isAssigned = ASSIGNED_NUMBERS.test(given ?? "");
  const editions = editionsAmong(call.library.standards).find((one) => one.isNamedIn(query));
  const name = given ?? (editions && editionNamedIn(query, editions));
  const chosen = name && !isAssigned ? await resolveSpec(call, name) : undefined;
  const snapshot = chosen?.snapshot ?? (await currentSnapshot(call));
  const specs = chosen
    ? [chosen.spec]
    : defaultSpecs(snapshot, call).filter(({ identity }) => !isAssigned || ASSIGNED_NUMBERS.test(identity.shortName));
  const key = cleanLine(query);
  const notes = chosen?.notes ?? incompleteNotes(call.library, snapshot);
  const ofTests = !kind || kind === "test_case" ? await lookUpInTests(call, snapshot, specs, key) : undefined;
  if (ofTests) return { notes: [...notes, ...ofTests.notes], meanings: ofTests.meanings, left: 0 };
  const found = lookUp(specs, editions?.withoutName(key) ?? key, kind, !chosen, audienceOf(call).most);
  if (found.meanings.length > 0) return { notes, ...found };
  const where = chosen
    ? documentName(chosen.spec.identity)
    : `the assigned numbers or ${count(specs.length, "document")}`;
  const problem = joined([`Nothing in ${where} defines "${query}"${kind ? ` as a ${kind}` : ""}.`, ...notes], " ");
  throw new SpecwireError(
    "not_found",
    problem,
    "search_specifications finds other wordings, and older versions by name.",
  );
}

/** A label is no version, and each version has its own statement under it: the bare name is then refused as ambiguous. */
function editionNamedIn(query: string, editions: Editions): string {
  const [version] = editions.versionsIn(query);
  return version ? editionName(editions, version) : editions.name.toLowerCase();
}
