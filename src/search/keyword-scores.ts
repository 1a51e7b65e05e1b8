import { POSITIONS_PER_ROW } from "../library/store/index-reader.ts";
import { FIRST_HEADING_ROW, ROWS_PER_DOCUMENT } from "../library/store/schema.ts";
import type { Corpus, Member } from "./corpus.ts";
import type { QueryPart, QueryTerm } from "./query.ts";
import { WEIGHTS } from "./weights.ts";

export interface KeywordScores {
  scores: Float32Array;
  /** 1 for passages that hold one of the exact terms, or whose heading does. */
  holdsExact: Uint8Array;
  /** What each term is worth: its weight by its rarity. */
  values: Map<QueryTerm, number>;
  /** The share of the words typed that occur anywhere. */
  knownShare: number;
  /** Exact terms that occur nowhere. */
  unknown: string[];
}

/** BM25 over passages, with their headings as fields, their section as context, and a bonus for word pairs. */
export function keywordScores(corpus: Corpus, part: QueryPart): KeywordScores {
  const { passageCount, sectionCount } = corpus;
  const scores = new Float32Array(passageCount);
  const holdsExact = new Uint8Array(passageCount);
  const sectionScores = new Float32Array(sectionCount);
  const titleScores = new Float32Array(sectionCount);
  const titleUses = new Uint8Array(sectionCount);
  const passageUses = new Tally(passageCount);
  const sectionUses = new Tally(sectionCount);
  const values = new Map<QueryTerm, number>();
  const unknown: string[] = [];
  const typed = { all: 0, known: 0 };

  for (const term of part.terms) {
    let holders = 0;
    const titled: number[] = [];
    for (const member of corpus.members) {
      const { firstPassage, firstSection } = member;
      let previousRow = -1;
      forEachUse(member, term, (row) => {
        const { passageSection, passageLength, sectionStart, sectionEnd } = member.spec.stored.layout;
        if (row !== previousRow) holders++;
        if (row < FIRST_HEADING_ROW) {
          const uses =
            1 / (1 - WEIGHTS.lengthEffect + (WEIGHTS.lengthEffect * passageLength[row]!) / corpus.meanPassageLength);
          const section = passageSection[row]!;
          passageUses.add(firstPassage + row, uses);
          sectionUses.add(
            firstSection + section,
            uses / Math.sqrt(sectionStart[section + 1]! - sectionStart[section]!),
          );
          if (term.exact) holdsExact[firstPassage + row] = 1;
        } else {
          const section = row - FIRST_HEADING_ROW;
          const [start, ownEnd] = [sectionStart[section]!, sectionStart[section + 1]!];
          titleUses[firstSection + section]!++;
          if (row === previousRow) return;
          for (let passage = start, end = sectionStart[sectionEnd[section]!]!; passage < end; passage++) {
            passageUses.add(firstPassage + passage, passage < ownEnd ? WEIGHTS.ownHeading : WEIGHTS.outerHeading);
          }
          sectionUses.add(firstSection + section, WEIGHTS.ownHeading);
          titled.push(firstSection + section);
          if (term.exact) holdsExact.fill(1, firstPassage + start, firstPassage + ownEnd);
        }
        previousRow = row;
      });
    }
    if (term.exact && holders === 0) unknown.push(term.exact);
    if (term.weight === 1) {
      typed.all++;
      typed.known += Number(holders > 0);
    }
    const rarity = Math.log(1 + Math.max(0.5, passageCount - holders + 0.5) / (holders + 0.5));
    const value = term.weight * rarity;
    values.set(term, value);
    passageUses.drainInto(scores, value);
    sectionUses.drainInto(sectionScores, value);
    for (const section of titled) titleScores[section]! += value;
  }

  for (const member of corpus.members) {
    for (const [first, second] of part.pairs) {
      addPairBonus(
        member,
        first,
        second,
        scores,
        WEIGHTS.pairBonus * Math.min(values.get(first)!, values.get(second)!),
      );
    }
    const { firstPassage, firstSection, spec } = member;
    for (let section = 0; section < spec.stored.summary.sectionCount; section++) {
      const at = firstSection + section;
      if (sectionScores[at] === 0) continue;
      const { sectionStart, headingLength } = spec.stored.layout;
      const titleShare = Math.min(1, titleUses[at]! / (headingLength[section] || 1));
      const shared =
        WEIGHTS.sectionShare * sectionScores[at]! + WEIGHTS.titleBonus * titleShare * titleShare * titleScores[at]!;
      for (let passage = sectionStart[section]!; passage < sectionStart[section + 1]!; passage++) {
        scores[firstPassage + passage]! += shared;
      }
    }
  }
  return { scores, holdsExact, values, unknown, knownShare: typed.all > 0 ? typed.known / typed.all : 1 };
}

/** Weighted uses of one term, by passage or section. */
class Tally {
  private readonly uses: Float32Array;
  private readonly touched: number[] = [];

  constructor(size: number) {
    this.uses = new Float32Array(size);
  }

  add(position: number, amount: number): void {
    if (this.uses[position] === 0) this.touched.push(position);
    this.uses[position]! += amount;
  }

  drainInto(scores: Float32Array, value: number): void {
    for (const position of this.touched) {
      const uses = this.uses[position]!;
      scores[position]! += (value * uses * (WEIGHTS.saturation + 1)) / (uses + WEIGHTS.saturation);
      this.uses[position] = 0;
    }
    this.touched.length = 0;
  }
}

const USES_PER_DOCUMENT = ROWS_PER_DOCUMENT * POSITIONS_PER_ROW;

function forEachUse({ spec: { stored } }: Member, term: QueryTerm, visit: (row: number) => void): void {
  const base = stored.id * USES_PER_DOCUMENT;
  for (const spelling of term.spellings) {
    const uses = stored.index.usesOf(spelling);
    for (let at = firstAtLeast(uses, base); at < uses.length && uses[at]! < base + USES_PER_DOCUMENT; at++) {
      visit(Math.floor((uses[at]! - base) / POSITIONS_PER_ROW));
    }
  }
}

/** Once for each passage in which, or in whose heading, `second` closely follows `first`. */
function addPairBonus(member: Member, first: QueryTerm, second: QueryTerm, scores: Float32Array, bonus: number): void {
  const { stored } = member.spec;
  const base = stored.id * USES_PER_DOCUMENT;
  const [leading, following] = [stored.index.usesOf(first.spellings[0]!), stored.index.usesOf(second.spellings[0]!)];
  let next = firstAtLeast(following, base);
  let previousRow = -1;
  for (let at = firstAtLeast(leading, base); at < leading.length && leading[at]! < base + USES_PER_DOCUMENT; at++) {
    while (next < following.length && following[next]! <= leading[at]!) next++;
    if (next === following.length) return;
    const row = Math.floor((leading[at]! - base) / POSITIONS_PER_ROW);
    if (following[next]! - leading[at]! > 2 || row === previousRow) continue;
    previousRow = row;
    const { sectionStart } = stored.layout;
    const section = row - FIRST_HEADING_ROW;
    const [start, end] = section < 0 ? [row, row + 1] : [sectionStart[section]!, sectionStart[section + 1]!];
    for (let passage = start; passage < end; passage++) scores[member.firstPassage + passage]! += bonus;
  }
}

function firstAtLeast(sorted: number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]! < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
