import type { Cell } from "./grids.ts";
import { linesIn, type Page } from "./pages.ts";

const WORD = /[\p{L}\d_]+(?:[-‐‑][\p{L}\d_]+)*/gu;
/** The same for most lines, and several times faster. */
const ASCII_WORD = /\w+(?:-\w+)*/g;
const MAX_PIECES = 4;
const NOT_ASCII = /[^ -~]/;

/** Joins wrapped lines. Whether a hyphen at a line's end belongs to the word is learnt from the document itself. */
export class LineJoiner {
  private readonly vocabulary = new Set<string>();
  /** The words that share a line with others, and so are no pieces of one that a narrow cell cut. */
  private readonly unbroken = new Set<string>();
  private readonly breaksWords: boolean;

  constructor(pages: Page[]) {
    const breaks: [string, string][] = [];
    for (const lines of runsOf(pages)) {
      lines.forEach((text, index) => {
        const words: string[] = text.toLowerCase().match(NOT_ASCII.test(text) ? WORD : ASCII_WORD) ?? [];
        if (endsInHyphen(text) && lines[index + 1]) breaks.push([words.pop()!, firstWord(lines[index + 1]!)]);
        if (endsInHyphen(lines[index - 1] ?? "")) words.shift();
        if (mayBeCut(lines[index - 1] ?? "", text)) words.shift();
        const isAmongOthers = words.length > 1;
        for (const word of words) {
          if (this.unbroken.has(word)) continue;
          this.vocabulary.add(word);
          if (isAmongOthers) this.unbroken.add(word);
        }
      });
    }
    const count = (glue: string): number => breaks.filter(([a, b]) => this.vocabulary.has(a + glue + b)).length;
    this.breaksWords = count("") > count("-");
  }

  join(cut: string[]): string {
    const lines = cut.length > 1 ? this.withWholeWords(cut) : cut;
    let text = "";
    lines.forEach((line, index) => {
      const next = lines[index + 1];
      text += next === undefined ? line : this.ending(line, next);
    });
    return text;
  }

  /** Lines without a space that together spell a word of the document, although one of them is no word or number. */
  private withWholeWords(lines: string[]): string[] {
    const whole: string[] = [];
    for (let start = 0; start < lines.length; ) {
      let count = Math.min(MAX_PIECES, lines.length - start);
      while (count > 1 && !this.areOneWord(lines.slice(start, start + count))) count--;
      whole.push(lines.slice(start, start + count).join(""));
      start += count;
    }
    return whole;
  }

  private areOneWord(pieces: string[]): boolean {
    if (!pieces.every((piece) => /^\w+$/.test(piece))) return false;
    const word = pieces.join("");
    const changesCase = pieces.slice(1).some((piece) => /^[A-Z]/.test(piece)) && /[a-z]/.test(word.replace(/^0x/, ""));
    if (changesCase || /^\d+$/.test(word) || !this.vocabulary.has(word.toLowerCase())) return false;
    const isHex = /^0x[\dA-F]+$/i.test(word);
    return isHex || pieces.some((piece) => !this.unbroken.has(piece.toLowerCase()));
  }

  /** `line` as it stands before `next`: with a space, with its hyphen or without it. */
  private ending(line: string, next: string): string {
    if (!endsInHyphen(line)) return this.isCutMidWord(line, next) ? line : `${line} `;
    const [head, tail] = [lastWord(line), firstWord(next)];
    if (/^(?:and|or)$/.test(tail) && !this.vocabulary.has(head + tail)) return `${line} `; // "transmit- and receive-side"
    if (this.vocabulary.has(`${head}-${tail}`)) return line;
    const mended = line.slice(0, -1);
    if (this.vocabulary.has(head + tail) && /\p{L}_?$/u.test(head)) return mended;
    const bothWords = this.vocabulary.has(head) && this.vocabulary.has(tail) && Math.min(head.length, tail.length) > 2;
    const looksBroken = /\p{Ll}$/u.test(mended) && /^\p{Ll}/u.test(next) && !bothWords;
    return this.breaksWords && (looksBroken || head.includes("_")) ? mended : line;
  }

  /** A narrow cell cuts an identifier anywhere, with no hyphen. */
  private isCutMidWord(line: string, next: string): boolean {
    if (line.endsWith("_") || (next === ">" && /<\w+$/.test(line)) || (next.startsWith("_") && /\w$/.test(line)))
      return true;
    if (line.includes(" ") || !/\w$/.test(line) || !/^\w/.test(next)) return false;
    const [head, tail] = [lastWord(line), firstWord(next)];
    if (mayBeCut(line, next) && !this.vocabulary.has(tail) && !SHORT_WORDS.test(tail)) return true;
    const isCamelCase = /\p{Ll}\p{Lu}/u.test(line) && line.length > 15;
    if (isCamelCase && (/^\p{Ll}+\p{Lu}\p{Ll}/u.test(next) || this.vocabulary.has(head + tail))) return true;
    const isFragment = /^\p{Ll}/u.test(next) ? tail.length <= 3 && !SHORT_WORDS.test(tail) : false;
    return head.length > 5 && (isFragment || head.includes("_")) && this.vocabulary.has(head + tail);
  }
}

/** The lines that follow each other: those of each page, and of each cell. */
function* runsOf(pages: Page[]): Generator<string[]> {
  for (const page of pages) {
    yield linesIn(page).map(({ text }) => text);
    const cells = new Set<Cell>();
    for (const grid of page.items.filter((item) => item.kind === "grid"))
      for (const row of grid.slots) for (const cell of row) cells.add(cell);
    for (const { lines } of cells) yield lines;
  }
}

const SHORT_WORDS = /^(?:a|an|and|as|at|be|by|for|id|if|in|is|it|of|off|on|or|out|the|to|up)$/;

/** A lone identifier above small letters, which are its end unless they are a word elsewhere too. */
function mayBeCut(line: string, next: string): boolean {
  return /^[a-z]/.test(next) && /^\w*[a-z](?:[A-Z]|_[A-Za-z])[a-z]*$/.test(line) && line.length > 8;
}

function endsInHyphen(text: string): boolean {
  return /[\p{L}\d_][-‐‑]$/u.test(text.slice(-3));
}

function firstWord(text: string): string {
  return /^[\p{L}\d_]*/u.exec(text)![0].toLowerCase();
}

function lastWord(text: string): string {
  return text.toLowerCase().match(WORD)?.at(-1) ?? "";
}
