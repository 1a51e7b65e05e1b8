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
const SOFT_HYPHEN = 0xad;

/**
 * The words of a page in content order. Calls into PDFium dominate the time, so only the first and
 * last character of a word are measured, unless the two differ in size or line.
 */
export class WordReader {
  private readonly fonts = new Map<string, Font>();
  private fontsByHandle = new Map<number, Font>();
  private textPage = 0;
  private toDisplay: Matrix = [1, 0, 0, 1, 0, 0];
  private styledObject = 0;
  private style!: Style;
  private codes: number[] = [];

  constructor(private readonly pdf: Pdf) {}

  read(page: number, toDisplay: Matrix): Word[] {
    const { api } = this.pdf;
    this.textPage = api.FPDFText_LoadPage(page);
    this.toDisplay = toDisplay;
    this.styledObject = -1;
    this.fontsByHandle = new Map();
    const count = api.FPDFText_CountChars(this.textPage);
    const codes: number[] = [];
    for (let index = 0; index < count; index++) codes.push(api.FPDFText_GetUnicode(this.textPage, index));
    this.codes = codes;

    const words: Word[] = [];
    for (let start = 0; start < count; start++) {
      if (isSpace(codes[start]!)) continue;
      let last = start;
      while (last + 1 < count && codes[last] !== LINE_END_HYPHEN && !isSpace(codes[last + 1]!)) last++;
      this.addRun(words, start, last);
      start = last;
    }
    api.FPDFText_ClosePage(this.textPage);
    return words;
  }

  private addRun(words: Word[], start: number, last: number): void {
    const style = this.styleAt(start);
    if (style.ignored) return;
    const object = this.styledObject;
    const word = this.measure(start, last, style);
    const oneObject = start === last || this.pdf.api.FPDFText_GetTextObject(this.textPage, last) === object;
    const plausibleWidth = word.right > word.left && word.right - word.left < (last - start + 1.5) * word.size;
    if (word.turned || start === last || (plausibleWidth && (oneObject || this.isUniform(word, start, last)))) {
      if (word.text) words.push(word);
    } else {
      this.addMixedRun(words, start, last);
    }
  }

  /** The last letter or digit decides, since "2¹⁶)," ends in ordinary type again. */
  private isUniform(word: Word, start: number, last: number): boolean {
    for (let index = last; index > start; index--) {
      const code = this.codes[index]!;
      // A digit may be an exponent, as in "2¹⁶-1".
      if (index < last - 2 && (code < 0x30 || code > 0x39)) continue;
      if (Math.abs(this.originAt(index).top - word.baseline) > 0.15 * word.size) return false;
    }
    return true;
  }

  /** Marks raised text with "^", as 2¹⁶ must not read 216, and parts what only seemed to be one word. */
  private addMixedRun(words: Word[], start: number, last: number): void {
    let word: Word | undefined;
    let wasRaised = false;
    for (let index = start; index <= last; index++) {
      const glyph = this.measure(index, index, this.styleAt(index));
      const rise = word ? word.baseline - glyph.baseline : 0;
      const gap = word ? glyph.left - word.right : 0;
      if (!word || Math.abs(rise) > 0.7 * word.size || gap > word.size || gap < -2 * word.size) {
        word = glyph;
        wasRaised = false;
        words.push(word);
        continue;
      }
      const raised: boolean = rise > 0.15 * word.size && glyph.size < 0.9 * word.size;
      if (raised && !wasRaised && isExponent(word.text, glyph.text)) word.text += "^";
      if (rise < -0.05 * word.size && glyph.size < 0.9 * word.size && this.isRadix(word.text, index)) word.text += "_";
      if (glyph.size > 1.1 * word.size) Object.assign(word, { size: glyph.size, baseline: glyph.baseline });
      word.text += glyph.text;
      word.right = Math.max(word.right, glyph.right);
      wasRaised = raised;
    }
  }

  /** A lowered 16 marks hex, and 7₁₆ must not read 716. */
  private isRadix(before: string, index: number): boolean {
    return /[\dA-F]$/.test(before) && String.fromCharCode(...this.codes.slice(index, index + 2)) === "16";
  }

  private measure(start: number, last: number, { font, size, turned }: Style): Word {
    const { pdf } = this;
    const origin = this.originAt(start);
    pdf.api.FPDFText_GetLooseCharBox(this.textPage, last, pdf.scratch);
    const end = transformBox(this.toDisplay, pdf.float(0), pdf.float(1), pdf.float(2), pdf.float(3));
    let text = "";
    for (let index = start; index <= last; index++) {
      const code = this.codes[index]!;
      if (code === LINE_END_HYPHEN || (code === SOFT_HYPHEN && index === last)) text += "-";
      else if (isPrivateSymbol(code)) text += privateSymbol(code, this.styleAt(index).font.name);
      else if (code <= 0x10ffff) text += String.fromCodePoint(code);
    }
    const left = turned ? end.left : origin.left;
    const baseline = turned ? (origin.top + end.top + end.bottom) / 3 : origin.top;
    return { text: cleanText(text).trim(), left, right: end.right, baseline, size, font, turned };
  }

  private originAt(index: number): Box {
    const { pdf } = this;
    pdf.api.FPDFText_GetCharOrigin(this.textPage, index, pdf.scratch, pdf.scratch + 8);
    const [x, y] = [pdf.double(0), pdf.double(1)];
    return transformBox(this.toDisplay, x, y, x, y);
  }

  private styleAt(index: number): Style {
    const { pdf, toDisplay } = this;
    const object = pdf.api.FPDFText_GetTextObject(this.textPage, index);
    if (object === this.styledObject) return this.style;
    this.styledObject = object;
    pdf.api.FPDFText_GetMatrix(this.textPage, index, pdf.scratch);
    const [a, b, c, d] = [pdf.float(0), pdf.float(1), pdf.float(2), pdf.float(3)];
    const along = a * toDisplay[0] + b * toDisplay[2];
    const across = Math.abs(a * toDisplay[1] + b * toDisplay[3]);
    const scale = Math.abs(a * d - b * c) / (Math.hypot(a, b) || 1);
    const size = Math.round(Math.abs(pdf.api.FPDFText_GetFontSize(this.textPage, index)) * scale * 10) / 10 || 1;
    const slanted = across > 0.2 * Math.abs(along) && Math.abs(along) > 0.2 * across && size > 24;
    const ignored = slanted || isClippedAway(pdf, object);
    this.style = { font: this.fontOf(object), size, turned: !slanted && across > along, ignored };
    return this.style;
  }

  private fontOf(object: number): Font {
    const { pdf } = this;
    const handle = pdf.api.FPDFTextObj_GetFont(object);
    let font = this.fontsByHandle.get(handle);
    if (!font) {
      const baseName = pdf.text((buffer, size) => pdf.api.FPDFFont_GetBaseFontName(handle, buffer, size), "utf8");
      const name = baseName.replace(/^[A-Z]{6}\+/, "");
      // PDFium's own weight is guessed from the stem width, which many producers fill with a constant.
      font = this.fonts.get(name) ?? {
        name,
        bold: /bold|black|heavy|demi|medi\b|medi[A-Z]|cmbx|sfbx|[-,]B[dI]?$/i.test(name),
        mono: /courier|mono|consol|typewriter|cmtt|menlo/i.test(name),
      };
      this.fonts.set(name, font);
      this.fontsByHandle.set(handle, font);
    }
    return font;
  }
}

function isSpace(code: number): boolean {
  if (code <= 0x20) return code !== LINE_END_HYPHEN;
  return code === 0xa0 || code === 0xf020 || (code >= 0x2000 && code <= 0x200a) || code === 0x202f;
}

/** "1st" and "Bluetooth®" are raised too. */
function isExponent(before: string, glyph: string): boolean {
  return /[\d(+−–-]/.test(glyph) || (/\d$/.test(before) && /[A-Zabce-moquvw-z]/.test(glyph));
}
