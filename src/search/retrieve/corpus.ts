import { LRUCache } from "lru-cache";
import type { Spec } from "../../library/spec.ts";
import type { StoredLayout } from "../../library/store/layout.ts";
import type { DocumentIndex } from "../../library/store/stored-document.ts";
import { lengthNorm } from "./bm25.ts";
import { DocumentScorer } from "./document-scorer.ts";

/** One document of a corpus. */
export interface CorpusMember {
  spec: Spec;
  layout: StoredLayout;
  /** What one occurrence of a term counts in each passage. */
  lengthNorms: Float32Array;
  /** Its place among the members. */
  position: number;
  /** Where its passages and sections begin in the corpus's numbering. */
  firstPassage: number;
  firstSection: number;
}

/** One term in a corpus. The lists are by member, with gaps. */
export interface TermPostings {
  occurrences: (Uint32Array | undefined)[];
  /** How many passages and headings hold it, in each member and in all. */
  passageFrequencies: number[];
  passageFrequency: number;
}

const MAX_CACHED_BYTES = 24e6;
/** Roughly what an array takes beside its numbers, and what each member adds to a term's two lists. */
const OVERHEAD_BYTES = { array: 120, member: 16 };

/** The documents of a search, with their passages numbered through, so that scores fit in one array. */
export class Corpus {
  readonly members: CorpusMember[] = [];
  readonly passageCount: number = 0;
  readonly sectionCount: number = 0;
  readonly scorer = new DocumentScorer();
  private readonly membersByIndex = new Map<DocumentIndex, Map<number, CorpusMember>>();
  private readonly terms = new LRUCache<string, TermPostings>({ maxSize: MAX_CACHED_BYTES });

  constructor(specs: Spec[]) {
    const total = (count: "termCount" | "passageCount"): number =>
      specs.reduce((sum, { stored }) => sum + stored.summary[count], 0);
    const meanLength = total("termCount") / total("passageCount") || 1;
    for (const [position, spec] of specs.entries()) {
      const { summary, index, id, layout } = spec.stored;
      const lengthNorms = new Float32Array(layout.passageLength).map((length) => lengthNorm(length / meanLength));
      const member = {
        spec,
        layout,
        lengthNorms,
        position,
        firstPassage: this.passageCount,
        firstSection: this.sectionCount,
      };
      this.members.push(member);
      this.membersByIndex.set(index, (this.membersByIndex.get(index) ?? new Map()).set(id, member));
      this.passageCount += summary.passageCount;
      this.sectionCount += summary.sectionCount;
    }
  }

  /** @param terms each as the spellings that count as it */
  postingsOf(terms: string[][]): TermPostings[] {
    const found = terms.map((spellings) => this.terms.get(spellings.join()));
    const missing = terms.filter((_, index) => !found[index]);
    const loaded = missing.length > 0 ? this.load(missing) : [];
    return found.map((postings) => postings ?? loaded.shift()!);
  }

  memberOf(passage: number): CorpusMember {
    let low = 0;
    for (let high = this.members.length - 1; low < high; ) {
      const middle = (low + high + 1) >>> 1;
      if (this.members[middle]!.firstPassage <= passage) low = middle;
      else high = middle - 1;
    }
    return this.members[low]!;
  }

  private load(terms: string[][]): TermPostings[] {
    const read = [...this.membersByIndex].map(([index, members]) => ({ members, found: index.postings(terms.flat()) }));
    const { length } = this.members;
    return terms.map((spellings) => {
      const term: TermPostings = {
        occurrences: new Array(length),
        passageFrequencies: new Array(length).fill(0),
        passageFrequency: 0,
      };
      let size = OVERHEAD_BYTES.member * length + OVERHEAD_BYTES.array;
      for (const { members, found } of read) {
        for (const spelling of new Set(spellings)) {
          for (const { document, passageFrequency, occurrences } of found.get(spelling) ?? []) {
            // Those of other documents are held too, since all lie in one buffer.
            size += occurrences.byteLength + OVERHEAD_BYTES.array;
            const at = members.get(document)?.position;
            if (at === undefined) continue;
            const earlier = term.occurrences[at];
            term.occurrences[at] = earlier ? Uint32Array.from([...earlier, ...occurrences]).sort() : occurrences;
            term.passageFrequencies[at]! += passageFrequency;
            term.passageFrequency += passageFrequency;
          }
        }
      }
      this.terms.set(spellings.join(), term, { size });
      return term;
    });
  }
}

/** The positions of the highest positive scores, best first; the earlier wins a tie. */
export function topPositions(scores: Float32Array, count: number): number[] {
  const top = new Int32Array(count);
  let length = 0;
  let floor = 0;
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position]!;
    if (score <= floor) continue;
    if (length < count) length++;
    let rank = length - 1;
    for (; rank > 0 && scores[top[rank - 1]!]! < score; rank--) top[rank] = top[rank - 1]!;
    top[rank] = position;
    if (length === count) floor = scores[top[count - 1]!]!;
  }
  return Array.from(top.subarray(0, length));
}
