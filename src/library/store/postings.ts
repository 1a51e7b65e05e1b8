/**
 * The keyword index. A document's pieces are numbered through, and each use of a term is one number that holds the
 * piece, the field and the place in it. In ascending order, a term's uses thus follow the document.
 */
export const PIECE_SHIFT = 10;
export const FIELD_SHIFT = 8;
export const FIELD_MASK = 3;
export const MAX_PIECES = 2 ** (32 - PIECE_SHIFT) - 1;

/** A table's header goes with a passage's first piece; a heading and its hints go with a section's. */
export const FIELD = { text: 0, tableHeader: 1, heading: 2, hint: 3 } as const;

/** Shared by all later terms, and far enough from both its neighbours that they make no pair with them. */
const LAST_PLACE = 252;
/** What precedes the uses: the document, how many passages and headings hold the term, and how many uses follow. */
const HEADER_LENGTH = 3;

/** One term in one document. */
export interface Postings {
  document: number;
  holders: number;
  uses: Uint32Array;
}

export class PostingsBuilder {
  private readonly terms = new Map<string, { uses: number[]; holders: number; lastHolder: number }>();

  /**
   * @param holder tells this passage or heading from the one before
   * @param inOrder false for words that were not written one after the other
   */
  add(terms: string[], piece: number, field: number, holder: number, inOrder = true): void {
    const base = piece * 2 ** PIECE_SHIFT + (field << FIELD_SHIFT);
    terms.forEach((term, place) => {
      let entry = this.terms.get(term);
      if (!entry) {
        entry = { uses: [], holders: 0, lastHolder: Number.NaN };
        this.terms.set(term, entry);
      }
      entry.uses.push(base + (inOrder && place < LAST_PLACE - 2 ? place : LAST_PLACE));
      if (entry.lastHolder !== holder) entry.holders++;
      entry.lastHolder = holder;
    });
  }

  /** In the order of the table's key, which is the quickest to insert. */
  *encode(document: number): Generator<[term: string, bytes: Uint8Array]> {
    for (const term of [...this.terms.keys()].sort()) {
      const { uses, holders } = this.terms.get(term)!;
      const numbers = new Uint32Array(HEADER_LENGTH + uses.length);
      numbers.set([document, holders, uses.length]);
      numbers.set(uses, HEADER_LENGTH);
      numbers.subarray(HEADER_LENGTH).sort();
      yield [term, new Uint8Array(numbers.buffer)];
    }
  }
}

/** Reads what `encode` wrote for one term, joined over any number of documents. */
export function decodePostings(bytes: Uint8Array): Postings[] {
  const numbers = new Uint32Array(new Uint8Array(bytes).buffer);
  const all: Postings[] = [];
  for (let at = 0; at < numbers.length; at += HEADER_LENGTH + numbers[at + 2]!) {
    const uses = numbers.subarray(at + HEADER_LENGTH, at + HEADER_LENGTH + numbers[at + 2]!);
    all.push({ document: numbers[at]!, holders: numbers[at + 1]!, uses });
  }
  return all;
}

/** The position of the first use in or after a piece. */
export function firstUseFrom(uses: Uint32Array, piece: number): number {
  let low = 0;
  for (let high = uses.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (uses[middle]! >>> PIECE_SHIFT < piece) low = middle + 1;
    else high = middle;
  }
  return low;
}
