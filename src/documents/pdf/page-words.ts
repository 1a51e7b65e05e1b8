import { cleanText } from "../clean-text.ts";
import { isClippedAway } from "./clipping.ts";
import { type Box, type Matrix, transformBox } from "./geometry.ts";
import type { Pdf } from "./pdfium.ts";
import { isPrivateSymbol, privateSymbol } from "./symbol-fonts.ts";

export interface Font {
  name: string;
  bold: boolean;
  mono: boolean;
}

export interface Word {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  font: Font;
  /** Runs up or down the page, like a narrow column's heading. */
  turned: boolean;
  /** No space parts it from the one before: it is the next piece of a word whose type changes. */
  attached?: boolean;
}

interface Style {
  font: Font;
  size: number;
  turned: boolean;
  /** A watermark, or out of sight. */
  ignored: boolean;
}

/** PDFium's stand-in for a hyphen at the end of a line; it reports no line break after it. */
const LINE_END_HYPHEN = 0x02;
/** In a PDF it is drawn like any hyphen. */
const SOFT_HYPHEN = 0xad;
/** In ems: baselines that differ by no more are one. */
export const LEVEL = 0.04;

/**
 * The words of a page in content order. To save calls into PDFium, only the first and
 * last character of a word are measured. A word comes in pieces where its size or baseline changes.
 */
export class WordReader {
  private readonly fonts = new Map<string, Font>();
  private fontsByHandle = new Map<number, Font>();
  private textPage = 0;
  private toDisplay: Matrix = [1, 0, 0, 1, 0, 0];
  private styledObject = 0;
  private style!: Style;
  private codes = new Uint32Array();
  /** The low byte of each code, from which a word in ASCII is cut whole. */
  private ascii = "";

  constructor(private readonly pdf: Pdf) {}

  /** @param isMixed whether a word must come in pieces although its type is the same throughout */
  read(page: number, toDisplay: Matrix, isMixed: (word: Word) => boolean): Word[] {
    const { api } = this.pdf;
    this.textPage = api.FPDFText_LoadPage(page);
    this.toDisplay = toDisplay;
    this.styledObject = -1;
    this.fontsByHandle = new Map();
    const count = api.FPDFText_CountChars(this.textPage);
    const codes = new Uint32Array(count);
    for (let index = 0; index < count; index++) codes[index] = api.FPDFText_GetUnicode(this.textPage, index);
    this.codes = codes;
    this.ascii = Buffer.from(codes).toString("latin1");

    const words: Word[] = [];
    for (let start = 0; start < count; start++) {
      if (isSpace(codes[start]!)) continue;
      let last = start;
      while (last + 1 < count && codes[last] !== LINE_END_HYPHEN && !isSpace(codes[last + 1]!)) last++;
      this.addRun(words, start, last, isMixed);
      start = last;
    }
    api.FPDFText_ClosePage(this.textPage);
    return words;
  }

  private addRun(words: Word[], start: number, last: number, isMixed: (word: Word) => boolean): void {
    const style = this.styleAt(start);
    if (style.ignored) return;
    const object = this.styledObject;
    const word = this.measure(start, last, style);
    const oneObject = start === last || this.objectAt(last) === object;
    const plausibleWidth = word.right > word.left && word.right - word.left < (last - start + 1.5) * word.size;
    const isWhole = plausibleWidth && (oneObject || (this.isLevel(word, start, last) && !isMixed(word)));
    if (!(word.turned || start === last || isWhole)) this.addPieces(words, start, last, plausibleWidth);
    else if (word.text) words.push(word);
  }

  private isLevel(word: Word, start: number, last: number): boolean {
    for (let index = last; index > start; index--) {
      if (Math.abs(this.originAt(index).top - word.baseline) > LEVEL * word.size) return false;
    }
    return true;
  }

  /** A piece for each text object; or for each glyph, to part what only seemed to be one word. */
  private addPieces(words: Word[], start: number, last: number, byObject: boolean): void {
    let before: Word | undefined;
    for (let from = start, to = start; from <= last; from = ++to) {
      const style = this.styleAt(from);
      while (byObject && to < last && this.objectAt(to + 1) === this.styledObject) to++;
      const piece = this.measure(from, to, style);
      if (!piece.text) continue;
      if (before && touches(before, piece)) piece.attached = true;
      words.push(piece);
      before = piece;
    }
  }

  private objectAt(index: number): number {
    return this.pdf.api.FPDFText_GetTextObject(this.textPage, index);
  }

  private measure(start: number, last: number, { font, size, turned }: Style): Word {
    const { pdf } = this;
    const origin = this.originAt(start);
    pdf.api.FPDFText_GetLooseCharBox(this.textPage, last, pdf.scratch);
    const end = transformBox(this.toDisplay, pdf.float(0), pdf.float(1), pdf.float(2), pdf.float(3));
    const left = turned ? end.left : origin.left;
    const baseline = turned ? (origin.top + end.top + end.bottom) / 3 : origin.top;
    return { text: this.textOf(start, last), left, right: end.right, baseline, size, font, turned, attached: false };
  }

  private textOf(start: number, last: number): string {
    const { codes } = this;
    let plainEnd = start;
    while (plainEnd <= last && codes[plainEnd]! > 0x20 && codes[plainEnd]! < 0x7f) plainEnd++;
    let text = this.ascii.slice(start, plainEnd);
    if (plainEnd > last) return text;
    for (let index = plainEnd; index <= last; index++) {
      const code = codes[index]!;
      if (code === LINE_END_HYPHEN || code === SOFT_HYPHEN) text += "-";
      else if (isPrivateSymbol(code)) text += privateSymbol(code, this.styleAt(index).font.name);
      else if (code <= 0x10ffff) text += String.fromCodePoint(code);
    }
    return cleanText(text).trim();
  }

  private originAt(index: number): Box {
    const { pdf } = this;
    pdf.api.FPDFText_GetCharOrigin(this.textPage, index, pdf.scratch, pdf.scratch + 8);
    const x = pdf.double(0);
    const y = pdf.double(1);
    return transformBox(this.toDisplay, x, y, x, y);
  }

  private styleAt(index: number): Style {
    const { pdf, toDisplay } = this;
    const object = this.objectAt(index);
    if (object === this.styledObject) return this.style;
    this.styledObject = object;
    pdf.api.FPDFText_GetMatrix(this.textPage, index, pdf.scratch);
    const a = pdf.float(0);
    const b = pdf.float(1);
    const c = pdf.float(2);
    const d = pdf.float(3);
    const along = a * toDisplay[0] + b * toDisplay[2];
    const across = Math.abs(a * toDisplay[1] + b * toDisplay[3]);
    const scale = Math.abs(a * d - b * c) / (Math.hypot(a, b) || 1);
    const size = Math.round(Math.abs(pdf.api.FPDFText_GetFontSize(this.textPage, index)) * scale * 10) / 10 || 1;
    const slanted = across > 0.2 * Math.abs(along) && Math.abs(along) > 0.2 * across && size > 24;
    const ignored = slanted || isClippedAway(pdf, object);
    this.style = { font: this.fontOf(object), size, turned: !slanted && across > along, ignored };
    return this.style;
  }

  /** The one object for a font's name, since fonts are compared by identity. */
  fontNamed(name: string): Font {
    // PDFium's own weight is guessed from the stem width, which many producers fill with a constant.
    const font = this.fonts.get(name) ?? {
      name,
      bold: /bold|black|heavy|demi|medi\b|medi[A-Z]|cmbx|sfbx|[-,]B[dI]?$/i.test(name),
      mono: /courier|mono|consol|typewriter|cmtt|menlo/i.test(name),
    };
    this.fonts.set(name, font);
    return font;
  }

  private fontOf(object: number): Font {
    const { pdf } = this;
    const handle = pdf.api.FPDFTextObj_GetFont(object);
    let font = this.fontsByHandle.get(handle);
    if (!font) {
      const baseName = pdf.text((buffer, size) => pdf.api.FPDFFont_GetBaseFontName(handle, buffer, size), "utf8");
      font = this.fontNamed(baseName.replace(/^[A-Z]{6}\+/, ""));
      this.fontsByHandle.set(handle, font);
    }
    return font;
  }
}

function isSpace(code: number): boolean {
  if (code <= 0x20) return code !== LINE_END_HYPHEN;
  return code === 0xa0 || code === 0xf020 || (code >= 0x2000 && code <= 0x200a) || code === 0x202f;
}

function touches(before: Word, piece: Word): boolean {
  const [size, gap] = [Math.max(before.size, piece.size), piece.left - before.right];
  return Math.abs(before.baseline - piece.baseline) <= 0.7 * size && gap <= size && gap >= -2 * size;
}
