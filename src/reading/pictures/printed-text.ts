/** Finds text among the glyphs of some pages, and gives the boxes to mark. What is in doubt is not found. */
import { type Box, union } from "../../documents/pdf/geometry.ts";
import { Letters, type TextRange } from "../marks/letters.ts";
import { align, NOWHERE } from "./align.ts";
import { type Glyph, heightOf } from "./glyphs.ts";

/** Some stretches of all that the index has of the pages. */
export interface TextInContext {
  context: string;
  ranges: TextRange[];
  /** What the pages may rightly lack. */
  optional?: TextRange[];
}

export interface PageBox extends Box {
  page: number;
}

/** The share of a range's letters that must be found. */
const MIN_FOUND = 0.7;
/** In heights of a line: the widest space within a box, and the most that a box may grow on a crooked scan. */
const REACH = { space: 1.2, slant: 1.5 };

export class PrintedText {
  private readonly letters: Letters;
  /** The glyph at each offset of the letters' source. A space has none. */
  private readonly glyphAt: (Glyph | undefined)[];

  constructor(glyphs: Glyph[]) {
    this.glyphAt = glyphs.flatMap((glyph) => (glyph.attached ? [glyph] : [undefined, glyph]));
    this.letters = new Letters(this.glyphAt.map((glyph) => glyph?.character ?? " ").join(""));
  }

  /** The boxes of each place that has the text. */
  findAll(text: string): PageBox[][] {
    return this.letters.find(text).map((range) => this.boxesOf([range]));
  }

  /** The boxes of each range, or none. */
  locate({ context, ranges, optional = [] }: TextInContext): PageBox[][] {
    const read = new Letters(context);
    const places = align(read, this.letters, (letter) => this.glyphAt[this.letters.offsets[letter]!]!);
    const isDue = new Uint8Array(places.length).fill(1);
    for (const { start, end } of optional.map((range) => read.within(range))) isDue.fill(0, start, end);
    return ranges.map((range) => {
      const { start, end } = read.within(range);
      const found = places.subarray(start, end).filter((place) => place !== NOWHERE);
      const due = places.subarray(start, end).filter((_, step) => isDue[start + step]);
      const judged = due.length > 0 ? due : places.subarray(start, end);
      const share = judged.filter((place) => place !== NOWHERE).length / judged.length;
      if (found.length === 0 || share < MIN_FOUND) return [];
      const runs = this.runsOf(found);
      runs[0]!.start -= this.sharedSigns(context.slice(range.start, read.offsets[start]), runs[0]!.start - 1, -1);
      runs.at(-1)!.end += this.sharedSigns(context.slice(read.offsets[end - 1]! + 1, range.end), runs.at(-1)!.end, 1);
      return this.boxesOf(runs);
    });
  }

  /** Letters that follow each other, as ranges of glyphs, with the punctuation between them. */
  private runsOf(letters: Int32Array): TextRange[] {
    const runs: TextRange[] = [];
    letters.forEach((letter, index) => {
      const offset = this.letters.offsets[letter]!;
      if (letters[index - 1] === letter - 1) runs.at(-1)!.end = offset + 1;
      else runs.push({ start: offset, end: offset + 1 });
    });
    return runs;
  }

  /** How many glyphs from `offset` on are among the signs at a range's end, such as its full stop. */
  private sharedSigns(signs: string, offset: number, step: number): number {
    let count = 0;
    while (count < signs.length && signs.includes(this.glyphAt[offset + step * count]?.character ?? "\0")) count++;
    return count;
  }

  /** One for each line, and for each cell on it. */
  private boxesOf(runs: TextRange[]): PageBox[] {
    const boxes: PageBox[] = [];
    for (const glyph of runs.flatMap(({ start, end }) => this.glyphAt.slice(start, end))) {
      if (!glyph) continue;
      const last = boxes.at(-1);
      const { page, left, top, right, bottom } = glyph;
      if (last?.page === page && continues(last, glyph)) Object.assign(last, union(last, glyph));
      else boxes.push({ page, left, top, right, bottom });
    }
    return boxes;
  }
}

/** Whether a glyph goes on with a line, which may run across the page or along it. */
function continues(line: Box, glyph: Box): boolean {
  const flipped = ({ left, top, right, bottom }: Box): Box => ({ left: top, top: left, right: bottom, bottom: right });
  const goesAcross = (one: Box, other: Box): boolean => {
    const height = Math.max(heightOf(one), heightOf(other));
    const gap = Math.max(other.left - one.right, one.left - other.right);
    const both = heightOf(union(one, other));
    return gap <= REACH.space * height && both <= REACH.slant * Math.min(heightOf(one), heightOf(other));
  };
  return goesAcross(line, glyph) || goesAcross(flipped(line), flipped(glyph));
}
