/** The characters of a page with their boxes, as PDFium or OCR has found them. */
import { widened } from "../../documents/ocr/bitmap.ts";
import type { PageScan } from "../../documents/ocr/scan.ts";
import { type Box, centre, contains, overlap, transformBox } from "../../documents/pdf/geometry.ts";
import { pageToDisplay } from "../../documents/pdf/page-content.ts";
import type { Pdf } from "../../documents/pdf/pdfium.ts";

export interface Glyph extends Box {
  page: number;
  /** One UTF-16 unit. */
  character: string;
  /** No space or line break parts it from the one before. */
  attached: boolean;
}

/** In ems, above and below the baseline. */
const [ASCENT, DESCENT] = [0.9, 0.25];
const USUAL_SIZE = 10;
/** A symbol font's lines can be several times as high as its letters. */
const MAX_LINE_TO_INK = 3;
/** In points. Dots and dashes have next to no height of their own. */
const MAX_USUAL_LINE = 18;

/** In the order of drawing, without what lies outside the crop box. */
export function typedGlyphs(pdf: Pdf, handle: number, page: number): Glyph[] {
  const { api, scratch } = pdf;
  const textPage = api.FPDFText_LoadPage(handle);
  const toDisplay = pageToDisplay(pdf, handle);
  const paper = { left: 0, top: 0, right: api.FPDF_GetPageWidthF(handle), bottom: api.FPDF_GetPageHeightF(handle) };
  const boxAt = (index: number): Box => {
    api.FPDFText_GetLooseCharBox(textPage, index, scratch);
    const line = transformBox(toDisplay, pdf.float(0), pdf.float(1), pdf.float(2), pdf.float(3));
    if (heightOf(line) > 0 && heightOf(line) <= MAX_USUAL_LINE) return line;
    api.FPDFText_GetCharBox(textPage, index, scratch, scratch + 8, scratch + 16, scratch + 24);
    const ink = transformBox(toDisplay, pdf.double(0), pdf.double(3), pdf.double(1), pdf.double(2));
    return heightOf(line) > 0 && heightOf(line) <= MAX_LINE_TO_INK * heightOf(ink) ? line : ink;
  };

  const glyphs: Glyph[] = [];
  let before: Box | undefined;
  for (let index = 0, count = api.FPDFText_CountChars(textPage); index < count; index++) {
    const character = String.fromCharCode(api.FPDFText_GetUnicode(textPage, index));
    const box = character.trim() ? boxAt(index) : undefined;
    if (!box || !contains(paper, ...centre(box))) {
      before = undefined;
      continue;
    }
    const { left, top, right, bottom } = box;
    glyphs.push({ left, top, right, bottom, page, character, attached: before !== undefined && touches(before, box) });
    before = box;
  }
  api.FPDFText_ClosePage(textPage);
  return glyphs;
}

/** OCR boxes whole words, on a page that it has turned straight. Each character gets an equal share, turned back. */
export function scannedGlyphs(pdf: Pdf, handle: number, page: number, scan: PageScan): Glyph[] {
  const [middleX, middleY] = [pdf.api.FPDF_GetPageWidthF(handle) / 2, pdf.api.FPDF_GetPageHeightF(handle) / 2];
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((scan.angle * Math.PI) / 180)) as [number, number];
  const [x, y] = [scan.width / 2, scan.height / 2];
  const shift = [middleX - cos * x - sin * y, middleY + sin * x - cos * y] as const;
  return scan.words.flatMap(({ text, left, right, baseline, size }) => {
    const [step, em] = [(right - left) / text.length, size || USUAL_SIZE];
    return text.split("").map((character, index) => {
      const [from, to] = [left + index * step, left + (index + 1) * step];
      const box = transformBox(
        [cos, -sin, sin, cos, ...shift],
        from,
        baseline - ASCENT * em,
        to,
        baseline + DESCENT * em,
      );
      return { ...box, page, character, attached: index > 0 };
    });
  });
}

/** PDFium puts no space between single characters that stand one below the other. */
function touches(before: Box, box: Box): boolean {
  return overlap(widened(before, heightOf(before) / 2), box);
}

export function heightOf({ top, bottom }: Box): number {
  return bottom - top;
}
