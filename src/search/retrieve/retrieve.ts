/** The first stage: scores every passage by keywords and by meaning, and keeps the best as candidates. */
import type { Mode } from "../options.ts";
import type { QueryPart } from "../query/parse.ts";
import { TUNING } from "../tuning.ts";
import { type Candidate, chooseCandidates } from "./candidates.ts";
import type { Corpus } from "./corpus.ts";
import { definingPassages } from "./definitions.ts";
import { keywordScores, type WeightedTerm } from "./keyword-scores.ts";
import { type PiecesByPassage, passagesWithPhrases } from "./phrases.ts";
import { applyPriors } from "./priors.ts";

interface RetrieveOptions {
  mode: Mode;
  /** Each passage's similarity to the part. Without it, any mode goes by keywords. */
  similarity?: Float32Array;
  /** How many passages each retriever gives. */
  depth: number;
  /** For a corpus of one document: which of its sections are searched. */
  isSearched?: (section: number, part: QueryPart) => boolean;
}

/** The candidates for one part of a query, and what ranking needs to know of them. */
export interface Retrieval {
  corpus: Corpus;
  part: QueryPart;
  /** The mode that chose them, which may be narrower than the one asked for. */
  mode: Mode;
  candidates: Candidate[];
  terms: WeightedTerm[];
  /** Each passage's scores, with the priors applied. */
  keywords: Float32Array;
  similarity?: Float32Array;
  /** Of any candidate. */
  bestKeywordScore: number;
  /** The best cosine of any passage; 0 without a model. */
  closest: number;
  /** Few of its words occur at all, and no passage is close in meaning. */
  isForeign: boolean;
  /** Pieces that hold the query's phrase or define its identifier. They come before all others. */
  favoured: PiecesByPassage;
  /** Some passage holds its phrases, or the values and identifiers that are all it asks for. */
  isFoundExactly: boolean;
  /** Phrases that no passage holds. Their words were searched for instead. */
  absentPhrases: string[];
}

/** One unknown word among others may only be misspelt. */
const MIN_UNKNOWN_TERMS = 2;
const NONE: PiecesByPassage = new Map();

export function retrieve(corpus: Corpus, part: QueryPart, options: RetrieveOptions): Retrieval {
  const { similarity, depth, isSearched } = options;
  const { scores: keywords, holdsExact, terms } = keywordScores(corpus, part);
  const anyExact = terms.some(({ exact, passageFrequency }) => exact && passageFrequency > 0) && holdsExact.includes(1);
  // An identifier that is not there may be spelt in words. A value that is not there has no likeness.
  const hopeless = part.onlyExact && !anyExact && !keywords.some((score) => score > 0);
  const withoutExact = hopeless || (part.onlyExact && anyExact) ? 0 : anyExact ? TUNING.withoutExact : 1;
  const mostlyUnknown = areMostlyUnknown(terms);
  const closest = similarity ? largest(similarity) : 0;

  // A phrase of stop words alone has no term to score by.
  if (terms.length === 0 && part.phrases.length > 0) keywords.fill(1);
  const allScores = similarity ? [keywords, similarity] : [keywords];
  for (const scores of allScores) {
    applyPriors(scores, corpus, part, holdsExact, withoutExact);
    if (isSearched) keepSearched(scores, corpus, (section) => isSearched(section, part));
  }
  const withPhrases = part.phrases.length > 0 ? passagesWithPhrases(corpus, part.phrases, keywords, depth) : NONE;
  if (withPhrases.size > 0) for (const scores of allScores) keepOnly(scores, withPhrases);
  const definitions = part.onlyExact && anyExact ? definingPassages(corpus, part) : NONE;
  for (const position of definitions.keys()) keywords[position]! *= TUNING.definition;

  let mode = similarity ? options.mode : "bm25";
  // The model cannot tell one identifier from its neighbour.
  if (mode === "hybrid" && part.onlyExact && anyExact) mode = "bm25";
  // Where few of the words occur at all, a keyword ranking rests on the least telling ones.
  if (mode === "hybrid" && mostlyUnknown && !anyExact && closest > 0) mode = "semantic";
  const used = {
    keywords: mode === "semantic" ? undefined : keywords,
    similarity: mode === "bm25" ? undefined : similarity,
    semanticWeight: part.isSentence ? TUNING.semantic : TUNING.semanticForKeywords,
  };
  const candidates = chooseCandidates(corpus, used, depth);
  return {
    corpus,
    part,
    mode,
    candidates,
    terms,
    keywords,
    similarity: used.similarity,
    bestKeywordScore: candidates.reduce(
      (best, { member, passage }) => Math.max(best, keywords[member.firstPassage + passage]!),
      Number.MIN_VALUE,
    ),
    closest,
    isForeign: mostlyUnknown && !anyExact && closest < TUNING.closeSimilarity,
    favoured: definitions.size > 0 ? definitions : withPhrases,
    isFoundExactly: withPhrases.size > 0 || (part.onlyExact && anyExact),
    absentPhrases: withPhrases.size > 0 ? [] : part.phrases,
  };
}

function keepOnly(scores: Float32Array, kept: PiecesByPassage): void {
  const own = [...kept.keys()].map((position) => [position, scores[position]!] as const);
  scores.fill(0);
  for (const [position, score] of own) scores[position] = score;
}

function areMostlyUnknown(terms: WeightedTerm[]): boolean {
  const typed = terms.filter(({ weight }) => weight === 1);
  const unknown = typed.filter(({ passageFrequency }) => passageFrequency === 0).length;
  return unknown >= Math.min(MIN_UNKNOWN_TERMS, typed.length || 1) && unknown >= TUNING.unknownShare * typed.length;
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
