import { commonest } from "../grouping.ts";
import type { Font, Word } from "./page-words.ts";
import { withScripts } from "./scripts.ts";

export interface Line {
  kind: "line";
  text: string;
  page: number;
  left: number;
  right: number;
  baseline: number;
  /** Of most of its letters. */
  size: number;
  font: Font;
  /** Where the first word ends and the second begins: a list marker or a margin number stands apart. */
  firstWordRight: number;
  secondWordLeft: number;
  /** The widest space between two words after the first. */
  widestGap: number;
  /** The right edge of its column, on a page that has several. */
  margin?: number;
  /** A small, wide picture stands just before it, as a heading's drawn number does. */
  afterPicture?: boolean;
}

/** At the start of a line, it is a bullet from some font of symbols. */
const UNNAMED_SYMBOL = /^[\ue000-\uf8ff]$/;

/** Lines from top to bottom. Turned words keep their content order. */
export function linesOf(words: Word[], page: number, rows = wordRows(words)): Line[] {
  // Some producers draw a line's exponents after all of its other text.
  const isLevel = (row: Word[]): boolean => row.every(({ baseline }) => baseline === row[0]!.baseline);
  const lines = rows.map((row) => toLine(isLevel(row) ? row : withScripts(row), page));
  const turned = words.filter((word) => word.turned && word.text);
  if (turned.length === 0) return lines;
  const turnedLine = { ...toLine(turned, page), text: turned.map((word) => word.text).join(" ") };
  return [...lines, turnedLine].sort((a, b) => a.baseline - b.baseline);
}

/** The upright words, line by line. */
export function wordRows(words: Word[]): Word[][] {
  const upright = words.filter((word) => !word.turned && word.text);
  sortBy(upright, (word) => word.baseline);
  const rows: Word[][] = [];
  let anchor: Word | undefined;
  for (const word of upright) {
    // Wide enough to take in raised and lowered text, which is smaller than its line.
    const reach = anchor?.size === word.size ? 0.35 * word.size : 0.5 * Math.max(word.size, anchor?.size ?? 0);
    if (anchor && word.baseline - anchor.baseline <= Math.min(reach, 0.9 * Math.min(word.size, anchor.size))) {
      rows.at(-1)!.push(word);
      if (word.size > anchor.size) anchor = word;
    } else {
      rows.push([word]);
      anchor = word;
    }
  }
  return rows.map(leftToRight);
}

/** Some producers fake bold type by drawing a word twice. */
function leftToRight(row: Word[]): Word[] {
  sortBy(row, (word) => word.left);
  return row.filter((word, at) => at === 0 || word.text !== row[at - 1]!.text || word.left - row[at - 1]!.left > 1);
}

/** Most words come in order, which is much quicker to see than to sort them. */
function sortBy(words: Word[], keyOf: (word: Word) => number): void {
  let index = 1;
  while (index < words.length && keyOf(words[index - 1]!) <= keyOf(words[index]!)) index++;
  if (index < words.length) words.sort((a, b) => keyOf(a) - keyOf(b));
}

function toLine(words: Word[], page: number): Line {
  const first = words[0]!;
  const letters = (word: Word): number => word.text.length;
  const uniform = words.every((word) => word.font === first.font && word.size === first.size);
  const size = uniform ? first.size : commonest(words, (word) => word.size, letters)!;
  const font = uniform ? first.font : commonest(words, (word) => word.font, letters)!;
  const parts = [words.length > 1 && UNNAMED_SYMBOL.test(first.text) ? "•" : first.text];
  let widestGap = 0;
  for (let index = 1; index < words.length; index++) {
    const before = words[index - 1]!;
    const word = words[index]!;
    const gap = word.left - before.right;
    if (index > 1) widestGap = Math.max(widestGap, gap);
    parts.push(separator(before, word, gap), word.text);
  }
  return {
    kind: "line",
    text: parts.join(""),
    page,
    left: first.left,
    right: words.at(-1)!.right,
    baseline: words.find((word) => word.size === size)!.baseline,
    size,
    font,
    firstWordRight: first.right,
    secondWordLeft: words[1]?.left ?? first.right,
    widestGap,
  };
}

/** PDFium breaks a word where its type changes, as after an exponent or an index. */
function separator(before: Word, word: Word, gap: number): string {
  if (Math.abs(gap) > 0.12 * before.size) return " ";
  // An italic f leans over the space that follows it.
  if (before.text.endsWith("f") && before.font === word.font && /italic|oblique/i.test(word.font.name)) return " ";
  return before.size !== word.size || gap > -0.03 * before.size ? "" : " ";
}
