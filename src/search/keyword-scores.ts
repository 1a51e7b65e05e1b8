import type { Layout } from "../library/store/layout.ts";
import { FIELD, FIELD_MASK, FIELD_SHIFT, PIECE_SHIFT } from "../library/store/postings.ts";
import type { Corpus, TermUses } from "./corpus.ts";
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

const { saturation, lengthEffect, ownHeading, outerHeading, hint } = WEIGHTS;

export function rarity(holders: number, among: number): number {
  return Math.log(1 + Math.max(0.5, among - holders + 0.5) / (holders + 0.5));
}

/** Each further use counts for less. */
export function saturated(uses: number): number {
  return (uses * (saturation + 1)) / (uses + saturation);
}

/** What one use counts in a text of this many times the usual length. */
export function worthAtLength(ratio: number): number {
  return 1 / (1 - lengthEffect + lengthEffect * ratio);
}

/** BM25 over passages, with their headings as fields, their section as context, and a bonus for word pairs. */
export function keywordScores(corpus: Corpus, part: QueryPart): KeywordScores {
  const found = corpus.usesOf(part.terms.map((term) => term.spellings));
  const terms = part.terms.map(({ spellings, weight, exact, isExpansion }, index): ValuedTerm => {
    const { uses, holders, allHolders } = found[index]!;
    const value = allHolders > 0 ? weight * rarity(allHolders, corpus.passageCount) : 0;
    return { spellings, weight, exact, isExpansion, uses, holders, allHolders, value };
  });
  const scores = new Float32Array(corpus.passageCount);
  const holdsExact = new Uint8Array(corpus.passageCount);
  for (const { layout, position, firstPassage } of corpus.members) {
    scorer.begin(layout, scores.subarray(firstPassage), corpus.meanPassageLength);
    for (const { uses, value, exact } of terms) {
      if (!uses[position]) continue;
      scorer.addTerm(uses[position], value);
      if (exact) markHolders(layout, uses[position], holdsExact.subarray(firstPassage));
    }
    for (const [first, second] of part.pairs) {
      const [leading, following] = [terms[first]!.uses[position], terms[second]!.uses[position]];
      const bonus = WEIGHTS.pairBonus * Math.min(terms[first]!.value, terms[second]!.value);
      if (leading && following) scorer.addPair(leading, following, bonus);
    }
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

/** Weighted uses of one term, by passage or section. */
class Tally {
  private uses = new Float32Array();
  private touched = new Int32Array();
  private count = 0;

  reserve(size: number): void {
    if (size > this.uses.length) [this.uses, this.touched] = [new Float32Array(size), new Int32Array(size)];
  }

  add(position: number, amount: number): void {
    if (this.uses[position] === 0) this.touched[this.count++] = position;
    this.uses[position]! += amount;
  }

  drainInto(scores: Float32Array, value: number): void {
    for (let index = 0; index < this.count; index++) {
      const position = this.touched[index]!;
      scores[position]! += value * saturated(this.uses[position]!);
      this.uses[position] = 0;
    }
    this.count = 0;
  }
}

/** Scores one document at a time, in memory that is kept from search to search. */
class DocumentScorer {
  private readonly passages = new Tally();
  private readonly sections = new Tally();
  private sectionScores = new Float32Array();
  private titleScores = new Float32Array();
  private titleWords = new Uint8Array();
  private layout!: Layout;
  private scores!: Float32Array;
  private meanLength = 1;

  begin(layout: Layout, scores: Float32Array, meanLength: number): void {
    [this.layout, this.scores, this.meanLength] = [layout, scores, meanLength];
    const { length } = layout.sectionEnd;
    this.passages.reserve(layout.passageSection.length);
    this.sections.reserve(length);
    if (length <= this.titleWords.length) return;
    this.sectionScores = new Float32Array(length);
    this.titleScores = new Float32Array(length);
    this.titleWords = new Uint8Array(length);
  }

  addTerm(uses: Uint32Array, value: number): void {
    const { piecePassage, passageSection, passageLength, sectionStart, sectionEnd } = this.layout;
    const { passages, sections, meanLength } = this;
    for (let at = 0; at < uses.length; at++) {
      const use = uses[at]!;
      const passage = piecePassage[use >>> PIECE_SHIFT]!;
      const section = passageSection[passage]!;
      const ownEnd = sectionStart[section + 1]!;
      const field = (use >>> FIELD_SHIFT) & FIELD_MASK;
      if (field < FIELD.heading) {
        const worth = worthAtLength(passageLength[passage]! / meanLength);
        passages.add(passage, worth);
        sections.add(section, worth / Math.sqrt(ownEnd - sectionStart[section]!));
      } else if (at === 0 || uses[at - 1]! >>> FIELD_SHIFT !== use >>> FIELD_SHIFT) {
        const isHeading = field === FIELD.heading;
        const own = isHeading ? ownHeading : hint;
        const end = isHeading ? sectionStart[sectionEnd[section]!]! : ownEnd;
        for (let below = passage; below < end; below++) passages.add(below, below < ownEnd ? own : outerHeading);
        sections.add(section, own);
        this.titleScores[section]! += isHeading ? value : 0;
        this.titleWords[section]! += isHeading ? 1 : 0;
      }
    }
    passages.drainInto(this.scores, value);
    sections.drainInto(this.sectionScores, value);
  }

  /** Once for each passage in which, or in whose heading, one term closely follows the other. */
  addPair(leading: Uint32Array, following: Uint32Array, bonus: number): void {
    const { piecePassage, passageSection, sectionStart } = this.layout;
    let [next, rewarded] = [0, -1];
    for (let at = 0; at < leading.length; at++) {
      const use = leading[at]!;
      while (next < following.length && following[next]! <= use) next++;
      if (next === following.length) return;
      if (following[next]! - use > WEIGHTS.pairDistance) continue;
      const passage = piecePassage[use >>> PIECE_SHIFT]!;
      const isHeading = ((use >>> FIELD_SHIFT) & FIELD_MASK) === FIELD.heading;
      if (!isHeading && passage === rewarded) continue;
      if (!isHeading) rewarded = passage;
      const end = isHeading ? sectionStart[passageSection[passage]! + 1]! : passage + 1;
      for (let holder = passage; holder < end; holder++) this.scores[holder]! += bonus;
    }
  }

  shareSectionScores(): void {
    const { sectionStart, headingLength } = this.layout;
    const { scores, sectionScores, titleScores, titleWords } = this;
    for (let section = 0; section < headingLength.length; section++) {
      if (sectionScores[section] === 0) continue;
      const titleShare = Math.min(1, titleWords[section]! / (headingLength[section] || 1));
      const shared =
        WEIGHTS.sectionShare * sectionScores[section]! +
        WEIGHTS.titleBonus * titleShare * titleShare * titleScores[section]!;
      for (let passage = sectionStart[section]!; passage < sectionStart[section + 1]!; passage++)
        scores[passage]! += shared;
      sectionScores[section] = titleScores[section] = titleWords[section] = 0;
    }
  }
}

const scorer = new DocumentScorer();
