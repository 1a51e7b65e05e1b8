import { type Candidate, chooseCandidates } from "./candidates.ts";
import type { Corpus } from "./corpus.ts";
import { keywordScores, type ValuedTerm } from "./keyword-scores.ts";
import { measureSignals } from "./measure-signals.ts";
import { applyPriors } from "./priors.ts";
import type { QueryPart } from "./query.ts";
import { WEIGHTS } from "./weights.ts";

export const MODES = ["hybrid", "bm25", "semantic"] as const;
export type Mode = (typeof MODES)[number];

export interface SurveyOptions {
  mode: Mode;
  /** Each passage's similarity to the part. Without it, any mode goes by keywords. */
  similarity?: Float32Array;
  /** How many passages to rank. */
  depth: number;
  /** For a corpus of one document: which of its sections are searched. */
  isSearched?: (section: number, part: QueryPart) => boolean;
}

/** All that is known of the passages that may answer one part of a query. */
export interface Survey {
  /** What they were chosen by. */
  mode: Mode;
  candidates: Candidate[];
  signals: Float32Array;
  terms: ValuedTerm[];
  keywords: Float32Array;
  /** Even the best has little to do with the query. */
  doubtful: boolean;
}

export function survey(corpus: Corpus, part: QueryPart, options: SurveyOptions): Survey {
  const { similarity, depth, isSearched } = options;
  const { scores, holdsExact, terms } = keywordScores(corpus, part);
  const anyExact = terms.some(({ exact, allHolders }) => exact && allHolders > 0) && holdsExact.includes(1);
  // An identifier that is not there may be spelt in words. A value that is not there has no likeness.
  const hopeless = part.onlyExact && !anyExact && !scores.some((score) => score > 0);
  const withoutExact = hopeless || (part.onlyExact && anyExact) ? 0 : anyExact ? WEIGHTS.withoutExact : 1;

  const typed = terms.filter(({ weight }) => weight === 1);
  const unknown = typed.filter(({ allHolders }) => allHolders === 0).length;
  // One word alone may be misspelt.
  const mostlyUnknown = unknown >= Math.min(2, typed.length || 1) && unknown >= WEIGHTS.unknownShare * typed.length;
  const closest = similarity ? largest(similarity) : 0;
  const isRemote = closest > 0 && closest < WEIGHTS.remoteSimilarity;
  const isStrange = isRemote || (mostlyUnknown && closest < WEIGHTS.closeSimilarity);

  for (const list of similarity ? [scores, similarity] : [scores]) {
    applyPriors(list, corpus, part, holdsExact, withoutExact);
    if (isSearched) keepSearched(list, corpus, (section) => isSearched(section, part));
  }
  let mode = similarity ? options.mode : "bm25";
  // The model cannot tell one identifier from its neighbour.
  if (mode === "hybrid" && part.onlyExact && anyExact) mode = "bm25";
  // Where few of the words occur at all, a keyword ranking rests on the least telling ones.
  if (mode === "hybrid" && mostlyUnknown && !anyExact && closest > 0) mode = "semantic";
  const passageScores = {
    keywords: mode === "semantic" ? undefined : scores,
    similarity: mode === "bm25" ? undefined : similarity,
    semanticWeight: part.isSentence ? WEIGHTS.semantic : WEIGHTS.semanticForKeywords,
  };
  const candidates = chooseCandidates(corpus, passageScores, depth);
  const signals = measureSignals(corpus, part, terms, passageScores, candidates);
  return { mode, candidates, signals, terms, keywords: scores, doubtful: isStrange && !anyExact };
}

function largest(values: Float32Array): number {
  let most = 0;
  for (let index = 0; index < values.length; index++) if (values[index]! > most) most = values[index]!;
  return most;
}

function keepSearched(scores: Float32Array, { members }: Corpus, isSearched: (section: number) => boolean): void {
  const { sectionStart } = members[0]!.layout;
  for (let section = 0; section < sectionStart.length - 1; section++)
    if (!isSearched(section)) scores.fill(0, sectionStart[section], sectionStart[section + 1]);
}
