/** The notes at the head of a search's answer. */
import { editionsAmong } from "../../library/editions.ts";
import type { Library } from "../../library/library.ts";
import type { LibrarySnapshot } from "../../library/snapshot.ts";
import type { Spec } from "../../library/spec.ts";
import { documentName } from "../../model/citation.ts";
import type { Evidence } from "../../search/pack/selection.ts";
import { errataNotes } from "../../services/editions.ts";
import { incompleteNotes } from "../../services/library-state.ts";
import type { Ranked } from "../../services/search.ts";
import type { LibraryPlan } from "../../services/search-plans.ts";
import { count, joined, percent, someOf } from "../../services/wording.ts";

type Found = Ranked<LibraryPlan>;

const ASK_AGAIN = "Nothing indexed so far matches well. Ask again when indexing has finished.";
const MAX_VERSION_NOTES = 8;
const MAX_MISSING = 2;
const MAX_UNKNOWN = { names: 3, chars: 60 };

/** Those that hold whatever the answer shows. */
export function searchNotes(library: Library, found: Found): string[] {
  const { snapshot, versionsWanted, strayPins } = found;
  return [
    ...semanticNotes(library, found),
    ...incompleteNotes(library, snapshot),
    ...versionsWanted,
    strayPins.length > 0 && `--pin ${strayPins.join(",")} names no document of the library.`,
    ...doubtNotes(library, found),
  ].filter((note) => note !== false);
}

/** Why the results may be no answer. */
export function doubtNotes(library: Library, found: Found): string[] {
  const { doubtful, unknown } = found;
  return [
    doubtful && (isIndexing(library, found) ? ASK_AGAIN : doubtNote(found)),
    unknown.length > 0 && `No exact match in the documents searched for ${listUnknown(unknown)}.`,
  ].filter((note) => note !== false);
}

/** What is still to be read or embedded may hold the answer. */
export function isIndexing({ semantic }: Library, { snapshot, mode, specs }: Found): boolean {
  return snapshot.pending.length > 0 || (mode !== "bm25" && !semantic.obstacle && semantic.lacks(specs));
}

function doubtNote({ snapshot, missing, hits }: Found): string | false {
  const names = [...new Set(missing?.named.length ? missing.named : missing?.bySubject)].slice(0, MAX_MISSING);
  const sentences = [
    hits.length > 0 && "Nothing matches well: the library may hold no answer.",
    names.length > 0 && `It is probably in ${names.map((name) => whereIs(name, snapshot)).join(", or in ")}.`,
    hits.length > 0 && "These are the nearest passages.",
  ];
  return joined(sentences, " ") || false;
}

function whereIs(name: string, { specs, standards }: LibrarySnapshot): string {
  const editions = editionsAmong(standards).find((one) => one.name === name);
  if (editions)
    return `${name}, which is searched if the query names ${editions.versions.map((version) => `${name} ${version}`).join(" or ")}`;
  const isHeld = specs.some(({ identity }) => identity.shortName === name);
  return `the ${name} specification, ${isHeld ? "not all of which was searched" : "which is not in the library"}`;
}

/** Those that depend on what it shows. */
export function evidenceNotes(found: Found, evidence: Evidence[], topK: number): string[] {
  const { hits, specs } = found;
  const leftOut = Math.min(topK, hits.length) - evidence.filter(({ main }) => main).length;
  // Where nothing is found, another version may be the one that has it.
  const shown = evidence.length > 0 ? evidence.map(({ spec }) => spec) : likelySpecs(found);
  return [
    ...versionNotes(found, shown).slice(0, MAX_VERSION_NOTES),
    ...evidence.flatMap(({ spec, section }) => errataNotes(spec, [section])),
    leftOut > 0 && !found.doubtful && `${count(leftOut, "result")} did not fit; raise max_chars.`,
    hits.length === 0 && `Nothing matches in ${count(specs.length, "document")}. Try other words.`,
  ].filter((note) => note !== false);
}

export function versionNotes({ snapshot, scope }: Found, shown: Spec[]): string[] {
  const byFamily = new Map(shown.map((spec) => [spec.family, spec]));
  return [...byFamily].flatMap(([family, { identity }]) => {
    const versionsIn = (specs: Spec[]): string[] => [
      ...new Set(specs.filter((spec) => spec.family === family).map((spec) => spec.identity.version)),
    ];
    const searched = versionsIn(scope.specs);
    const others = versionsIn(snapshot.specs).filter((version) => !searched.includes(version));
    const absent = scope.absent.get(family);
    const name = documentName({ shortName: identity.shortName, version: searched.join(", ") });
    return [
      absent !== undefined && `${absent} is not among the documents searched; this is from ${name}.`,
      others.length > 0 && `Searched ${name}. Other versions exist (${others.join(", ")}): name one in the query.`,
    ].filter((note) => note !== false);
  });
}

export function listUnknown(unknown: string[]): string {
  const shortened = unknown.map((text) => text.slice(0, MAX_UNKNOWN.chars));
  return someOf([...new Set(shortened)], MAX_UNKNOWN.names);
}

function semanticNotes({ semantic }: Library, { mode, specs }: Found): string[] {
  if (mode === "bm25") return [];
  if (semantic.obstacle)
    return ["Answered by keyword search only, without the embedding model; check_index_status says why."];
  const { embedded, total } = semantic.coverage(specs);
  return embedded < total
    ? [`Indexing is not finished: ${percent(embedded / total)} of the passages are embedded for semantic search.`]
    : [];
}

function likelySpecs({ scope: { specs, mentions } }: Found): Spec[] {
  const named = specs.filter((spec) => mentions.some((mention) => mention.specs.includes(spec)));
  return named.length > 0 ? named : specs;
}
