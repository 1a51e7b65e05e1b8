import { POSITIONS_PER_ROW } from "../library/store/index-reader.ts";
import { FIRST_HEADING_ROW, ROWS_PER_DOCUMENT } from "../library/store/schema.ts";
import type { Corpus, Member } from "./corpus.ts";
import { WEIGHTS } from "./weights.ts";

/** Positions in a corpus, each with what a term adds to its score before the term's rarity is counted. */
export interface Impacts {
  positions: Int32Array;
  amounts: Float32Array;
}

/** All that BM25 needs of one term in one corpus. It does not depend on the query, and so is kept. */
export interface TermImpacts {
  passages: Impacts;
  sections: Impacts;
  /** The sections with the term in their heading. */
  titled: number[];
  /** The passages that hold it, or whose own heading does. */
  holding: Int32Array;
  /** How many passages and headings hold it. */
  holders: number;
  /** Each use as passage × POSITIONS_PER_ROW + place; a heading counts as a passage after all the real ones. */
  uses: Float64Array;
}

const USES_PER_DOCUMENT = ROWS_PER_DOCUMENT * POSITIONS_PER_ROW;

export class ImpactCounter {
  private readonly passages: Tally;
  private readonly sections: Tally;

  constructor(private readonly corpus: Corpus) {
    this.passages = new Tally(corpus.passageCount);
    this.sections = new Tally(corpus.sectionCount);
  }

  count(spellings: string[]): TermImpacts {
    const found = { titled: [] as number[], holding: [] as number[], uses: [] as number[], holders: 0 };
    for (const spelling of spellings) {
      for (const [index, members] of this.corpus.membersByIndex) {
        const uses = index.usesOf(spelling);
        for (let from = 0, to = 0; from < uses.length; from = to) {
          const id = Math.floor(uses[from]! / USES_PER_DOCUMENT);
          while (to < uses.length && uses[to]! < (id + 1) * USES_PER_DOCUMENT) to++;
          const member = members.get(id);
          if (member) this.countIn(member, uses, from, to, found);
        }
      }
    }
    return {
      ...found,
      passages: this.passages.drain(),
      sections: this.sections.drain(),
      holding: new Int32Array(found.holding),
      uses: new Float64Array(found.uses).sort(),
    };
  }

  private countIn(
    { spec, firstPassage, firstSection }: Member,
    uses: number[],
    from: number,
    to: number,
    found: { titled: number[]; holding: number[]; uses: number[]; holders: number },
  ): void {
    const { passageSection, passageLength, sectionStart, sectionEnd } = spec.stored.layout;
    const { passageCount, meanPassageLength } = this.corpus;
    const base = spec.stored.id * USES_PER_DOCUMENT;
    let previousRow = -1;
    for (let at = from; at < to; at++) {
      const row = Math.floor((uses[at]! - base) / POSITIONS_PER_ROW);
      const place = uses[at]! - base - row * POSITIONS_PER_ROW;
      const isFirst = row !== previousRow;
      previousRow = row;
      if (isFirst) found.holders++;
      if (row < FIRST_HEADING_ROW) {
        const worth = 1 / (1 - WEIGHTS.lengthEffect + (WEIGHTS.lengthEffect * passageLength[row]!) / meanPassageLength);
        const section = passageSection[row]!;
        this.passages.add(firstPassage + row, worth);
        this.sections.add(
          firstSection + section,
          worth / Math.sqrt(sectionStart[section + 1]! - sectionStart[section]!),
        );
        found.uses.push((firstPassage + row) * POSITIONS_PER_ROW + place);
        if (isFirst) found.holding.push(firstPassage + row);
        continue;
      }
      const section = row - FIRST_HEADING_ROW;
      found.uses.push((passageCount + firstSection + section) * POSITIONS_PER_ROW + place);
      if (!isFirst) continue;
      found.titled.push(firstSection + section);
      this.sections.add(firstSection + section, WEIGHTS.ownHeading);
      for (let passage = sectionStart[section]!; passage < sectionStart[sectionEnd[section]!]!; passage++) {
        const isOwn = passage < sectionStart[section + 1]!;
        this.passages.add(firstPassage + passage, isOwn ? WEIGHTS.ownHeading : WEIGHTS.outerHeading);
        if (isOwn) found.holding.push(firstPassage + passage);
      }
    }
  }
}

/** Weighted uses of one term, by passage or section. */
class Tally {
  private readonly uses: Float32Array;
  private readonly touched: Int32Array;
  private count = 0;

  constructor(size: number) {
    this.uses = new Float32Array(size);
    this.touched = new Int32Array(size);
  }

  add(position: number, amount: number): void {
    if (this.uses[position] === 0) this.touched[this.count++] = position;
    this.uses[position]! += amount;
  }

  /** Each further use counts for less. */
  drain(): Impacts {
    const positions = this.touched.slice(0, this.count);
    const amounts = new Float32Array(this.count);
    for (let index = 0; index < positions.length; index++) {
      const uses = this.uses[positions[index]!]!;
      amounts[index] = (uses * (WEIGHTS.saturation + 1)) / (uses + WEIGHTS.saturation);
      this.uses[positions[index]!] = 0;
    }
    this.count = 0;
    return { positions, amounts };
  }
}
