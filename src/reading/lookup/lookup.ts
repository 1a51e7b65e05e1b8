import { fingerprint } from "../../documents/clean-text.ts";
import { RANKS } from "../../documents/keys.ts";
import type { Spec } from "../../library/spec.ts";
import { requirementWithId } from "../requirements.ts";
import { assignedCandidates } from "./assigned.ts";
import { errorCandidates } from "./error-codes.ts";
import type { LookupKind } from "./kinds.ts";
import { candidatesIn, type Meaning, type MeaningCandidate } from "./meanings.ts";
import { type Interpretation, interpretationsOf } from "./query.ts";

export interface LookupResult {
  /** The best first. */
  meanings: Meaning[];
  /** How many more places there are. */
  left: number;
  /** The documents use it, and none defines it. */
  onlyMentioned?: boolean;
  /** No meaning stands under all of the words that were to narrow it. */
  unfitting?: boolean;
}

/** The size of an answer. */
const MAX_CHARS = 8000;
const MAX_MEANINGS = 15;
/** How much a meaning may quote: if it is the only one, if it leads as a definition or table, and otherwise. */
const QUOTE_CHARS = { only: 7600, leading: 3200, other: 1200 };
/** About what the heading above each meaning takes. */
const CITATION_CHARS = 100;

/**
 * @param withAssigned whether Bluetooth's assigned numbers and the known error codes answer beside the documents
 * @param most may lift the limits of the answer's size
 */
export function lookUp(
  specs: Spec[],
  query: string,
  kind: LookupKind | undefined,
  withAssigned: boolean,
  most = (usual: number): number => usual,
): LookupResult {
  const identified = /-[\da-f]{6}$/i.test(query) ? specs.flatMap((spec) => byId(spec, query)) : [];
  if (identified.length > 0) return { meanings: identified, left: 0 };
  let mentions: LookupResult | undefined;
  for (const interpretation of interpretationsOf(query, kind)) {
    const { candidates, unseen } = candidatesIn(specs, interpretation);
    const assigned = withAssigned ? assignedCandidates(interpretation, kind === "uuid") : [];
    const errors = withAssigned && kind !== "uuid" && kind !== "opcode" ? errorCandidates(interpretation) : [];
    const found = bestOf([...assigned, ...errors, ...candidates], unseen, interpretation, specs, most);
    if (found.meanings.length > 0 && !found.onlyMentioned) return found;
    if (found.meanings.length > 0) mentions ??= found;
  }
  return mentions ?? { meanings: [], left: 0 };
}

function bestOf(
  all: MeaningCandidate[],
  unseen: number,
  { caption, hints }: Interpretation,
  specs: Spec[],
  most: (usual: number) => number,
): LookupResult {
  const onlyMentioned = all.every(({ isMention }) => isMention);
  const defining = all.filter(({ isMention }) => onlyMentioned || !isMention);
  const ranked = defining.sort((a, b) => b.hintsMatched - a.hintsMatched || a.cost - b.cost);
  const wanted = ranked.filter(({ hintsMatched }) => hintsMatched === ranked[0]!.hintsMatched);
  const meanings: Meaning[] = [];
  const shown = new Set<string>();
  let [room, looked, relatedLeft] = [most(MAX_CHARS), 0, 0];
  for (const candidate of wanted) {
    const leads = meanings.length === 0 && (caption || candidate.cost < RANKS.row);
    const meaning = candidate.show(QUOTE_CHARS[wanted.length === 1 ? "only" : leads ? "leading" : "other"]);
    const key = `${meaning.citation.document} ${meaning.citation.version} ${fingerprint(meaning.text)}`;
    // The built-in numbers repeat a row of the library's copy, and that lists each row by name and by value.
    const row = /^Assigned Numbers$/.test(meaning.citation.document) && rowKey(meaning);
    if (!shown.has(row || key)) {
      room -= meaning.text.length + CITATION_CHARS;
      if (meanings.length > 0 && (room < 0 || meanings.length >= most(MAX_MEANINGS))) break;
      meanings.push(meaning);
      shown.add(row || key);
      for (const related of meanings.length === 1 ? (candidate.related?.(specs) ?? []) : []) {
        room -= related.text.length + CITATION_CHARS;
        if (room >= 0) meanings.push(related);
        else relatedLeft++;
      }
    }
    looked++;
  }
  return {
    meanings,
    left: ranked.length - looked + relatedLeft + unseen,
    onlyMentioned,
    unfitting: (ranked[0]?.hintsMatched ?? 0) < hints.length,
  };
}

/** A row's value and name, in whatever order its table has them. */
function rowKey({ text }: Meaning): string {
  const cells = text
    .slice(text.lastIndexOf("\n") + 1)
    .split("|")
    .map(fingerprint)
    .filter(Boolean);
  return [cells.findLast((cell) => cell.startsWith("0x")), cells.find((cell) => !cell.startsWith("0x"))].join(" ");
}

function byId(spec: Spec, id: string): Meaning[] {
  const found = requirementWithId(spec, id);
  if (!found) return [];
  const { section, leadIn, text, items = [], condition } = found;
  const lines = [leadIn, text, ...items, condition && `Condition: ${condition}`];
  const { title } = spec.heading(section);
  return [{ citation: spec.cite(section, found), label: title, text: lines.filter(Boolean).join("\n") }];
}
