/** Lays the text of the index over a page's glyphs: long stretches by their letters, and what is left by where it stands. */
import type { Letters, TextRange } from "../marks/letters.ts";
import { type Tile, tilesOf } from "../marks/tiles.ts";
import { type Glyph, heightOf } from "./glyphs.ts";

export const NOWHERE = -1;

/** In letters. A shorter tile may be words of a running header or a figure, unless neither text has it twice. */
const SURE_TILE = 20;
/** In letters. Less than this, beyond a leap across the page, may agree by chance: the "M" of another row. */
const SURE_END = 8;
/** In heights of a line. */
const REACH = { sameLine: 0.5, nextLine: 1.6 };

/** @returns for each letter that was read, the printed one, or NOWHERE */
export function align(read: Letters, printed: Letters, glyphOf: (letter: number) => Glyph): Int32Array {
  const places = new Int32Array(read.text.length).fill(NOWHERE);
  const taken = new Uint8Array(printed.text.length);

  const lay = (tile: Tile): void => {
    for (let step = 0; step < tile.length; step++) places[tile.read + step] = tile.printed + step;
    taken.fill(1, tile.printed, tile.printed + tile.length);
  };

  const isWithin = (lines: number, letter: number, other: number): boolean => {
    const [a, b] = [glyphOf(letter), glyphOf(other)];
    return a.page === b.page && Math.abs(a.bottom - b.bottom) <= lines * Math.max(heightOf(a), heightOf(b));
  };

  const withoutLooseEnds = (tile: Tile): Tile => {
    const steps = Array.from({ length: tile.length - 1 }, (_, step) => step + 1);
    const leaps = steps.filter((step) => !isWithin(REACH.nextLine, tile.printed + step - 1, tile.printed + step));
    const from = leaps.findLast((step) => step < SURE_END) ?? 0;
    const to = leaps.find((step) => step > from && tile.length - step < SURE_END) ?? tile.length;
    return { read: tile.read + from, printed: tile.printed + from, length: to - from };
  };

  /** Where a word is drawn right after or before a letter; or the only free place for it on that letter's line or the next. */
  const wordBeside = (word: string, neighbour: number, step: number): number | undefined => {
    const isFree = (at: number): boolean =>
      at >= 0 && printed.text.startsWith(word, at) && !taken.subarray(at, at + word.length).includes(1);
    const isWord = (at: number): boolean => printed.opensWord(at) && printed.opensWord(at + word.length);
    const near: number[] = [];
    for (let at = printed.text.indexOf(word); at >= 0; at = printed.text.indexOf(word, at + 1)) {
      if (isWord(at) && isFree(at) && isWithin(REACH.nextLine, at, neighbour)) near.push(at);
    }
    const isOnward = (at: number): boolean => step * (glyphOf(at).left - glyphOf(neighbour).left) > 0;
    const onLine = near.filter((at) => isWithin(REACH.sameLine, at, neighbour) && isOnward(at));
    const next = step > 0 ? neighbour + 1 : neighbour - word.length;
    if (isFree(next) && isWithin(REACH.sameLine, next, neighbour)) return next;
    if (isFree(next) && isWord(next) && onLine.length === 0) return next;
    const fitting = onLine.length > 0 && !near.includes(next) ? onLine : near;
    return fitting.length === 1 ? fitting[0] : undefined;
  };

  for (const tile of tilesOf(read, printed)) {
    const text = read.text.slice(tile.read, tile.read + tile.length);
    const isOnly = (letters: Letters): boolean => letters.text.indexOf(text) === letters.text.lastIndexOf(text);
    if (tile.length >= SURE_TILE || (isOnly(read) && isOnly(printed))) lay(withoutLooseEnds(tile));
  }

  // A word that is left goes beside its neighbour: a narrow cell's, or one that a footnote mark cuts off.
  const words = wordsOf(read);
  for (const step of [1, -1]) {
    let neighbour = NOWHERE;
    for (const { start, end } of step > 0 ? words : words.toReversed()) {
      if (neighbour !== NOWHERE && places.subarray(start, end).every((place) => place === NOWHERE)) {
        const at = wordBeside(read.text.slice(start, end), neighbour, step);
        if (at !== undefined) lay({ read: start, printed: at, length: end - start });
      }
      const edge = places[step > 0 ? end - 1 : start]!;
      if (edge !== NOWHERE) neighbour = edge;
    }
  }
  return places;
}

function wordsOf(letters: Letters): TextRange[] {
  const starts = [...letters.offsets.keys()].filter((at) => letters.opensWord(at));
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? letters.text.length }));
}
