import type { Spec } from "../library/shelf.ts";

export interface Member {
  spec: Spec;
  /** Where its passages and sections begin in the corpus's numbering. */
  firstPassage: number;
  firstSection: number;
}

/** The documents of one search, with their passages numbered through, so that scores fit in one array. */
export class Corpus {
  readonly members: Member[] = [];
  readonly passageCount: number = 0;
  readonly sectionCount: number = 0;
  readonly meanPassageLength: number;

  constructor(specs: Spec[]) {
    let termCount = 0;
    for (const spec of specs) {
      const { summary } = spec.stored;
      this.members.push({ spec, firstPassage: this.passageCount, firstSection: this.sectionCount });
      this.passageCount += summary.passageCount;
      this.sectionCount += summary.sectionCount;
      termCount += summary.termCount;
    }
    this.meanPassageLength = termCount / this.passageCount || 1;
  }

  memberOf(passage: number): Member {
    return this.members.findLast((member) => member.firstPassage <= passage)!;
  }
}

/** The positions of the highest positive scores, best first; the earlier wins a tie. */
export function topPositions(scores: Float32Array, count: number): number[] {
  let top: number[] = [];
  let floor = 0;
  const trim = (): number[] => top.sort((a, b) => scores[b]! - scores[a]! || a - b).slice(0, count);
  for (let position = 0; position < scores.length; position++) {
    if (scores[position]! <= floor) continue;
    if (top.push(position) < 2 * count) continue;
    top = trim();
    floor = scores[top.at(-1)!]!;
  }
  return trim();
}
