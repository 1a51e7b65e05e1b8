/** Finds text among the glyphs of some pages, and gives the boxes to mark. What is in doubt is not found. */
import type { Box } from "../../documents/pdf/geometry.ts";
import { Letters, type TextRange } from "../marks/letters.ts";
import { tilesOf } from "../marks/tiles.ts";
import { type Glyph, heightOf } from "./glyphs.ts";

/** Some stretches of all that the index has of the pages. */
export interface TextInContext {
  context: string;
  ranges: TextRange[];
}

export interface PageBox extends Box {
  page: number;
}

/** The share of a range's letters that must be found. */
const MIN_FOUND = 0.7;
/** In letters. A shorter tile may be words of a running header or a figure, unless it lies beside a longer one. */
const SURE_TILE = 20;
/** In heights of a line. */
const REACH = { beside: 1.6, space: 1.2, slant: 1.5 };
const NOWHERE = -1;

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
  locate({ context, ranges }: TextInContext): PageBox[][] {
    const read = new Letters(context);
    const places = this.align(read);
    return ranges.map((range) => {
      const { start, end } = read.within(range);
      const found = places.subarray(start, end).filter((place) => place !== NOWHERE);
      if (found.length === 0 || found.length < MIN_FOUND * (end - start)) return [];
      const runs = this.runsOf(found);
      runs[0]!.start -= this.sharedSigns(context.slice(range.start, read.offsets[start]), runs[0]!.start - 1, -1);
      runs.at(-1)!.end += this.sharedSigns(context.slice(read.offsets[end - 1]! + 1, range.end), runs.at(-1)!.end, 1);
      return this.boxesOf(runs);
    });
  }

  /** For each letter that was read, the printed one. */
  private align(read: Letters): Int32Array {
    const places = new Int32Array(read.text.length).fill(NOWHERE);
    const taken = new Uint8Array(this.letters.text.length);
    const lay = (start: number, printed: number, length: number): void => {
      for (let step = 0; step < length; step++) places[start + step] = printed + step;
      taken.fill(1, printed, printed + length);
    };
    const isOnly = (letters: Letters, text: string): boolean =>
      letters.text.indexOf(text) === letters.text.lastIndexOf(text);
    for (const tile of tilesOf(read, this.letters)) {
      const text = read.text.slice(tile.read, tile.read + tile.length);
      if (tile.length >= SURE_TILE || (isOnly(read, text) && isOnly(this.letters, text)))
        lay(tile.read, tile.printed, tile.length);
    }

    // A word that is left goes beside its neighbour: a narrow cell's, or one that a footnote mark cuts off.
    const words = wordsOf(read);
    for (const step of [1, -1]) {
      let neighbour = NOWHERE;
      for (const { start, end } of step > 0 ? words : words.toReversed()) {
        if (neighbour !== NOWHERE && places.subarray(start, end).every((place) => place === NOWHERE)) {
          const printed = this.wordBeside(read.text.slice(start, end), neighbour, step, taken);
          if (printed !== undefined) lay(start, printed, end - start);
        }
        const edge = places[step > 0 ? end - 1 : start]!;
        if (edge !== NOWHERE) neighbour = edge;
      }
    }
    return places;
  }

  /** Where a word is printed next to a letter; or else the only place, still free, on its line or the next. */
  private wordBeside(word: string, neighbour: number, step: number, taken: Uint8Array): number | undefined {
    const { letters } = this;
    const isFree = (at: number): boolean =>
      at >= 0 && letters.text.startsWith(word, at) && !taken.subarray(at, at + word.length).includes(1);
    const isWord = (at: number): boolean => letters.opensWord(at) && letters.opensWord(at + word.length);
    const beside = this.glyphOf(neighbour);
    const isNear = (at: number): boolean => {
      const glyph = this.glyphOf(at);
      return glyph.page === beside.page && Math.abs(glyph.bottom - beside.bottom) <= REACH.beside * heightOf(beside);
    };
    const next = step > 0 ? neighbour + 1 : neighbour - word.length;
    if (isFree(next) && (isWord(next) || isNear(next))) return next;
    const near: number[] = [];
    for (let at = letters.text.indexOf(word); at >= 0; at = letters.text.indexOf(word, at + 1)) {
      if (isWord(at) && isFree(at) && isNear(at)) near.push(at);
    }
    return near.length === 1 ? near[0] : undefined;
  }

  private glyphOf(letter: number): Glyph {
    return this.glyphAt[this.letters.offsets[letter]!]!;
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

function wordsOf(letters: Letters): TextRange[] {
  const starts = [...letters.offsets.keys()].filter((at) => letters.opensWord(at));
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? letters.text.length }));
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

function union(a: Box, b: Box): Box {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}
