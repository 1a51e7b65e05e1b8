import type { Layout } from "../library/store/layout.ts";
import { FIELD, FIELD_MASK, FIELD_SHIFT, PIECE_SHIFT } from "../library/store/postings.ts";
import { rarity } from "./bm25.ts";
import type { Corpus, TermUses } from "./corpus.ts";
import { DocumentScorer } from "./document-scorer.ts";
import type { QueryPart, QueryTerm } from "./query.ts";
import { WEIGHTS } from "./weights.ts";

export interface ValuedTerm extends QueryTerm, TermUses {
  /** Its weight by its rarity. */
  value: number;
}

export interface KeywordScores {
  scores: Float32Array;
  /** 1 for passages that hold one of the exact terms, or whose heading does. */
  holdsExact: Uint8Array;
  /** In the order of the query's. */
  terms: ValuedTerm[];
}

const scorer = new DocumentScorer();

/** BM25 over passages, with their headings as fields, their section as context, and a bonus for word pairs. */
export function keywordScores(corpus: Corpus, part: QueryPart): KeywordScores {
  const found = corpus.usesOf(part.terms.map((term) => term.spellings));
  const terms = part.terms.map(({ spellings, weight, exact, isExpansion }, index): ValuedTerm => {
    const { uses, holders, allHolders } = found[index]!;
    const value = allHolders > 0 ? weight * rarity(allHolders, corpus.passageCount) : 0;
    return { spellings, weight, exact, isExpansion, uses, holders, allHolders, value };
  });
  const pairs = part.pairs.map(([first, second]) => ({
    leading: terms[first]!.uses,
    following: terms[second]!.uses,
    bonus: WEIGHTS.pairBonus * Math.min(terms[first]!.value, terms[second]!.value),
  }));
  // Common words cost the most time and move the ranking least. They still count among the candidates.
  const least = WEIGHTS.negligible * terms.reduce((sum, { value }) => sum + value, 0);
  const telling = terms.filter(({ value, exact }) => value > least || exact);
  const scores = new Float32Array(corpus.passageCount);
  const holdsExact = new Uint8Array(corpus.passageCount);
  for (const { layout, passageWorth, position, firstPassage } of corpus.members) {
    scorer.begin(layout, passageWorth, scores.subarray(firstPassage));
    for (const { uses, value, exact } of telling) {
      if (!uses[position]) continue;
      scorer.addTerm(uses[position], value);
      if (exact) markHolders(layout, uses[position], holdsExact.subarray(firstPassage));
    }
    for (const { leading, following, bonus } of pairs)
      if (leading[position] && following[position]) scorer.addPair(leading[position], following[position], bonus);
    scorer.shareSectionScores();
  }
  return { scores, holdsExact, terms };
}

function markHolders(
  { piecePassage, passageSection, sectionStart }: Layout,
  uses: Uint32Array,
  marks: Uint8Array,
): void {
  for (const use of uses) {
    const [passage, field] = [piecePassage[use >>> PIECE_SHIFT]!, (use >>> FIELD_SHIFT) & FIELD_MASK];
    if (field === FIELD.heading) marks.fill(1, passage, sectionStart[passageSection[passage]! + 1]);
    else if (field !== FIELD.hint) marks[passage] = 1;
  }
}
