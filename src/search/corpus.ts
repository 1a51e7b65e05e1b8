import type { Spec } from "../library/shelf.ts";
import type { IndexReader } from "../library/store/index-reader.ts";
import { ImpactCounter, type TermImpacts } from "./term-impacts.ts";

export interface Member {
  spec: Spec;
  /** Where its passages and sections begin in the corpus's numbering. */
  firstPassage: number;
  firstSection: number;
}

const MAX_CORPORA = 4;
/** About 30 bytes each. */
const MAX_CACHED_USES = 1_500_000;
let recent: Corpus[] = [];

/** The documents of a search, with their passages numbered through, so that scores fit in one array. */
export class Corpus {
  readonly members: Member[] = [];
  readonly membersByIndex = new Map<IndexReader, Map<number, Member>>();
  readonly passageCount: number = 0;
  readonly sectionCount: number = 0;
  readonly meanPassageLength: number;
  /** Each section's first passage, and one more entry for the end. */
  readonly sectionStart: Int32Array;
  readonly headingLength: Int32Array;
  private readonly counter: ImpactCounter;
  private readonly impacts = new Map<string, TermImpacts>();
  private cachedUses = 0;

  /** Most searches are of the same documents as the last, and can use what it learnt of them. */
  static of(specs: Spec[]): Corpus {
    const isSame = ({ members }: Corpus): boolean =>
      members.length === specs.length && members.every(({ spec }, index) => spec.stored === specs[index]!.stored);
    const corpus = recent.find(isSame) ?? new Corpus(specs);
    recent = [corpus, ...recent.filter((other) => other !== corpus)].slice(0, MAX_CORPORA);
    // The same content may since have moved to another file.
    for (const [index, member] of corpus.members.entries()) member.spec = specs[index]!;
    return corpus;
  }

  private constructor(specs: Spec[]) {
    let termCount = 0;
    for (const spec of specs) {
      const { summary, index, id } = spec.stored;
      const member = { spec, firstPassage: this.passageCount, firstSection: this.sectionCount };
      this.members.push(member);
      this.membersByIndex.set(index, (this.membersByIndex.get(index) ?? new Map()).set(id, member));
      this.passageCount += summary.passageCount;
      this.sectionCount += summary.sectionCount;
      termCount += summary.termCount;
    }
    this.meanPassageLength = termCount / this.passageCount || 1;
    this.sectionStart = new Int32Array(this.sectionCount + 1);
    this.headingLength = new Int32Array(this.sectionCount);
    for (const { spec, firstPassage, firstSection } of this.members) {
      const { sectionStart, headingLength } = spec.stored.layout;
      this.sectionStart.set(
        sectionStart.map((start) => firstPassage + start),
        firstSection,
      );
      this.headingLength.set(headingLength, firstSection);
    }
    this.counter = new ImpactCounter(this);
  }

  impactsOf(spellings: string[]): TermImpacts {
    const key = spellings.join();
    const impacts = this.impacts.get(key) ?? this.counter.count(spellings);
    // Set again, so that the first in the map is the least recently used.
    if (!this.impacts.delete(key)) this.cachedUses += sizeOf(impacts);
    this.impacts.set(key, impacts);
    while (this.cachedUses > MAX_CACHED_USES && this.impacts.size > 1) {
      const [oldest, dropped] = this.impacts.entries().next().value!;
      this.impacts.delete(oldest);
      this.cachedUses -= sizeOf(dropped);
    }
    return impacts;
  }

  memberOf(passage: number): Member {
    return this.members.findLast((member) => member.firstPassage <= passage)!;
  }
}

function sizeOf({ uses, passages }: TermImpacts): number {
  return Math.max(uses.length, passages.positions.length) + 40;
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
