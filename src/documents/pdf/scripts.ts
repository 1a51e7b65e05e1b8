/** Finds raised and lowered text, and marks it on the word that it belongs to: 2¹⁶ must not read 216. */
import { footnoteMark, subscript } from "../../model/marks.ts";
import { NOTE_LABEL, raisedText } from "../raised-text.ts";
import { LEVEL, type Word } from "./page-words.ts";

/** In ems of the ordinary text. */
const MIN_RISE = 0.15;
const MAX_SHIFT = 0.7;
const MAX_GAP = 0.45;
const SPACE = 0.12;
/** A larger figure is the number of a chapter, with its title set beside it. */
const MAX_SIZE = 28;
/** Of a script's type size to that of its line. */
const SMALLER = 0.9;

/** Whole words of `pieces`, which follow each other as they are read. */
export function withScripts(pieces: Word[]): Word[] {
  const words: Word[] = [];
  let notes: Set<string> | undefined;
  for (let index = 0; index < pieces.length; index++) {
    const base = words.at(-1);
    const piece = pieces[index]!;
    const shift = base && shiftOf(base, piece);
    if (base && shift) {
      const script = scriptAt(pieces, index, base);
      notes ??= noteLabels(pieces);
      const marked = shift === "raised" ? raisedText(base.text, script.text, notes) : subscript(script.text);
      words[words.length - 1] = { ...base, text: base.text + marked, right: Math.max(base.right, script.right) };
      index += script.count - 1;
    } else if (opensNote(pieces, index)) {
      const { baseline, size, left } = pieces[index + 1]!;
      const right = Math.min(piece.right, left - 2 * SPACE * size);
      words.push({ ...piece, text: footnoteMark(NOTE_LABEL.exec(piece.text)![1]!), baseline, size, right });
    } else if (base && piece.attached && !opensNote(pieces, index - 1)) {
      const type = piece.size > base.size / SMALLER ? piece : base;
      const right = Math.max(base.right, piece.right);
      words[words.length - 1] = { ...type, text: base.text + piece.text, left: base.left, right, attached: false };
    } else {
      words.push(piece.attached ? { ...piece, attached: false } : piece);
    }
  }
  return words;
}

function shiftOf(base: Word, piece: Word): "raised" | "lowered" | undefined {
  const rise = (base.baseline - piece.baseline) / base.size;
  if (Math.abs(rise) <= LEVEL || Math.abs(rise) > MAX_SHIFT || base.turned || piece.turned || base.size > MAX_SIZE)
    return undefined;
  const gap = (piece.left - base.right) / base.size;
  if (gap > MAX_GAP || piece.left < base.left || (gap < -MAX_GAP && !piece.attached)) return undefined;
  // Bullets, dashes and symbols from other fonts are often set a little off the line.
  if (!/[\p{L}\d)\]}.,:;”"%/]$/u.test(base.text) || !/^[\p{L}\d(*†‡[+−–~®™-]/u.test(piece.text)) return undefined;
  if (piece.size < SMALLER * base.size) {
    if (rise > MIN_RISE) return "raised";
    return rise < 0 && gap < 2 * SPACE ? "lowered" : undefined;
  }
  const isShiftedAlone = gap < SPACE && piece.size <= base.size && /\w$/.test(base.text) && /^\w/.test(piece.text);
  if (!isShiftedAlone || Math.abs(rise) < 1.5 * MIN_RISE || Math.abs(rise) > 0.55) return undefined;
  return rise > 0 ? "raised" : "lowered";
}

/** A script goes on, even past a space, while its pieces stay off the line. */
function scriptAt(pieces: Word[], start: number, base: Word): { text: string; right: number; count: number } {
  const first = pieces[start]!;
  let { text, right } = first;
  let count = 1;
  for (let piece = pieces[start + 1]; piece; piece = pieces[start + ++count]) {
    const gap = (piece.left - right) / base.size;
    const isLevel = Math.abs(piece.baseline - first.baseline) < 0.1 * base.size;
    const isOff = Math.abs(piece.baseline - base.baseline) > LEVEL * base.size;
    if (!isLevel || !isOff || piece.size > 1.2 * first.size || Math.abs(gap) > MAX_GAP) break;
    text += (piece.attached || gap < SPACE / 2 ? "" : " ") + piece.text;
    right = piece.right;
  }
  return { text, right, count };
}

/** A raised label that begins a line. */
function opensNote(pieces: Word[], index: number): boolean {
  const label = pieces[index]!;
  const next = pieces[index + 1];
  if (!next || label.size >= SMALLER * next.size || !beginsLine(pieces, index)) return false;
  const [rise, gap] = [(next.baseline - label.baseline) / next.size, (next.left - label.right) / next.size];
  return rise > MIN_RISE && rise < MAX_SHIFT && gap > -SPACE && gap < 3 && NOTE_LABEL.test(label.text);
}

function beginsLine(pieces: Word[], index: number): boolean {
  const [before, piece] = [pieces[index - 1], pieces[index]!];
  return !before || Math.abs(before.baseline - piece.baseline) > before.size;
}

/** Of the notes on the page: a raised label or "Note 2" at the start of a line. */
function noteLabels(pieces: Word[]): Set<string> {
  const labels = pieces.flatMap(({ text }, index) => {
    const label = opensNote(pieces, index) ? text : /^notes?$/i.test(text) ? pieces[index + 1]?.text : undefined;
    return label?.match(/\w+/) ?? [];
  });
  return new Set(labels);
}
