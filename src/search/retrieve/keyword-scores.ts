import type { StoredLayout } from "../../library/store/layout.ts";
import { FIELD, FIELD_MASK, FIELD_SHIFT, PIECE_SHIFT } from "../../library/store/postings.ts";
import type { QueryPart, QueryTerm } from "../query/parse.ts";
import { TUNING } from "../tuning.ts";
import { idf } from "./bm25.ts";
import type { Corpus, TermPostings } from "./corpus.ts";

export interface WeightedTerm extends QueryTerm, TermPostings {
  /** Its weight times its IDF. */
  value: number;
}

export interface KeywordScores {
  scores: Float32Array;
  /** 1 for passages that hold one of the exact terms, or whose heading does. */
  holdsExact: Uint8Array;
  /** In the order of the query's. */
  terms: WeightedTerm[];
}

/** BM25 over passages, with their headings as fields, their section as context, and a bonus for word pairs. */
export function keywordScores(corpus: Corpus, part: QueryPart): KeywordScores {
  const { scorer, members } = corpus;
  const found = corpus.postingsOf(part.terms.map((term) => term.spellings));
  const terms = part.terms.map(({ spellings, weight, exact, isExpansion, appliesTo }, index): WeightedTerm => {
    const { occurrences: all, passageFrequencies, passageFrequency } = found[index]!;
    const occurrences = appliesTo ? all.map((own, at) => (appliesTo(members[at]!.spec) ? own : undefined)) : all;
    const value = passageFrequency > 0 ? weight * idf(passageFrequency, corpus.passageCount) : 0;
    return { spellings, weight, exact, isExpansion, occurrences, passageFrequencies, passageFrequency, value };
  });
  const pairs = part.pairs.map(([first, second]) => ({
    leading: terms[first]!.occurrences,
    following: terms[second]!.occurrences,
    bonus: TUNING.pairBonus * Math.min(terms[first]!.value, terms[second]!.value),
  }));
  // Common words cost the most time and move the ranking least. They still count among the candidates.
  const least = TUNING.negligible * terms.reduce((sum, { value }) => sum + value, 0);
  const significant = terms.filter(({ value, exact }) => value > least || exact);
  const scores = new Float32Array(corpus.passageCount);
  const holdsExact = new Uint8Array(corpus.passageCount);
  for (const { layout, lengthNorms, position, firstPassage } of members) {
    scorer.begin(layout, lengthNorms, scores.subarray(firstPassage));
    for (const { occurrences, value, exact } of significant) {
      if (!occurrences[position]) continue;
      scorer.addTerm(occurrences[position], value);
      if (exact) markPassages(layout, occurrences[position], holdsExact.subarray(firstPassage));
    }
    for (const { leading, following, bonus } of pairs)
      if (leading[position] && following[position]) scorer.addPair(leading[position], following[position], bonus);
    scorer.shareSectionScores();
  }
  return { scores, holdsExact, terms };
}

function markPassages(
  { piecePassage, passageSection, sectionStart }: StoredLayout,
  occurrences: Uint32Array,
  marks: Uint8Array,
): void {
  for (const occurrence of occurrences) {
    const passage = piecePassage[occurrence >>> PIECE_SHIFT]!;
    const field = (occurrence >>> FIELD_SHIFT) & FIELD_MASK;
    if (field === FIELD.heading) marks.fill(1, passage, sectionStart[passageSection[passage]! + 1]);
    else if (field !== FIELD.hint) marks[passage] = 1;
  }
}
