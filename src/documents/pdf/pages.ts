import type { Band } from "../../model/document.ts";
import { cleanLine } from "../clean-text.ts";
import { inReadingOrder } from "./columns.ts";
import { takeDrawnBullets } from "./drawn-bullets.ts";
import { type Box, contains, displayMatrix, type Matrix } from "./geometry.ts";
import { type Grid, splitIntoGrids } from "./grids.ts";
import type { Line } from "./lines.ts";
import { readGraphics } from "./page-graphics.ts";
import { type Word, WordReader } from "./page-words.ts";
import type { Pdf } from "./pdfium.ts";
import { markStruckWords } from "./struck-words.ts";

export type Item = Line | Grid;

export interface Page {
  number: number;
  width: number;
  height: number;
  toDisplay: Matrix;
  /** The PDF's own page label, often empty. */
  label: string;
  /** In reading order. */
  items: Item[];
  /** Where something is drawn that is not a table. */
  pictures: Band[];
  /** Running headers and footers, once they are taken out of `items`. */
  furniture: string[];
}

/** Parts of one picture lie no further apart. */
const PICTURE_GAP = 14;
const MIN_PICTURE_HEIGHT = 18;
const SIDE_MARGIN = 0.11;

export function readPages(pdf: Pdf, onPage: (done: number, total: number) => void): Page[] {
  const wordReader = new WordReader(pdf);
  return Array.from({ length: pdf.pageCount }, (_, index) => {
    const page = readPage(pdf, wordReader, index);
    onPage(index + 1, pdf.pageCount);
    return page;
  });
}

export function topOf(item: Item): number {
  return item.kind === "line" ? item.baseline - item.size : item.top;
}

export function bottomOf(item: Item): number {
  return item.kind === "line" ? item.baseline + 0.25 * item.size : item.bottom;
}

export function linesIn(page: Page): Line[] {
  return page.items.filter((item) => item.kind === "line");
}

export function pageToDisplay(pdf: Pdf, handle: number, extraQuarters = 0): Matrix {
  pdf.api.FPDF_GetPageBoundingBox(handle, pdf.scratch);
  return displayMatrix(
    pdf.float(0),
    pdf.float(3),
    pdf.float(2),
    pdf.float(1),
    pdf.api.FPDFPage_GetRotation(handle) + extraQuarters,
  );
}

function readPage(pdf: Pdf, wordReader: WordReader, index: number): Page {
  const { api } = pdf;
  const label = cleanLine(pdf.text((buffer, size) => api.FPDF_GetPageLabel(pdf.handle, index, buffer, size)));
  const number = index + 1;
  const handle = api.FPDF_LoadPage(pdf.handle, index);
  const blank = { number, label, items: [], pictures: [], furniture: [] };
  if (!handle) return { ...blank, width: 0, height: 0, toDisplay: [1, 0, 0, 1, 0, 0] };

  const { words, width, height, toDisplay } = readUpright(pdf, wordReader, handle);
  const graphics = readGraphics(pdf, handle, toDisplay);
  api.FPDF_ClosePage(handle);

  markStruckWords(words, graphics.rules);
  words.push(...takeDrawnBullets(words, graphics));
  const { grids, free, drawings } = splitIntoGrids(words, graphics, number);
  const items = inReadingOrder(free, grids, width, number);
  const lines = items.filter((item) => item.kind === "line");
  for (const line of lines) {
    if (line.font.bold && graphics.art.some((box) => standsBefore(box, line))) line.afterPicture = true;
  }
  const inGrid = (box: Box): boolean => grids.some((grid) => contains(grid, box.left + 1, box.top + 1));
  const isBackdrop = (box: Box): boolean => box.bottom - box.top > 0.9 * height;
  const isNumber = (box: Box): boolean => lines.some((line) => line.afterPicture && standsBefore(box, line));
  const pictures = mergeBands(
    [...graphics.art, ...drawings].filter((box) => !inGrid(box) && !isBackdrop(box) && !isNumber(box)),
  );
  return { ...blank, width, height, toDisplay, items, pictures };
}

/** A page that was scanned or set sideways is read as it would be held. */
function readUpright(
  pdf: Pdf,
  wordReader: WordReader,
  handle: number,
): Pick<Page, "width" | "height" | "toDisplay"> & { words: Word[] } {
  const sides = [pdf.api.FPDF_GetPageWidthF(handle), pdf.api.FPDF_GetPageHeightF(handle)];
  const readTurned = (quarters: number): ReturnType<typeof readUpright> & { isUpright: boolean } => {
    const [width, height] = [sides[quarters % 2]!, sides[(quarters + 1) % 2]!];
    const toDisplay = pageToDisplay(pdf, handle, quarters);
    const sheet = { left: -2, top: 0, right: width, bottom: height + 2 };
    const all = wordReader.read(handle, toDisplay).filter((word) => contains(sheet, word.left, word.baseline));
    // A version or a licensee's name that runs up the margin would land in the middle of a sentence.
    const isStamp = ({ turned, left, right }: Word): boolean =>
      turned && (right < SIDE_MARGIN * width || left > (1 - SIDE_MARGIN) * width);
    const turned = all.filter((word) => word.turned).length;
    return {
      words: all.filter((word) => !isStamp(word)),
      width,
      height,
      toDisplay,
      isUpright: turned < 5 || turned < 0.7 * all.length,
    };
  };
  const displayed = readTurned(0);
  for (const quarters of displayed.isUpright ? [] : [1, 3, 2]) {
    const reading = readTurned(quarters);
    if (reading.isUpright) return reading;
  }
  return displayed;
}

function standsBefore(box: Box, line: Line): boolean {
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const middle = line.baseline - 0.3 * line.size;
  const beside = box.right < line.left + 3 && box.right > line.left - 4 * line.size;
  return (
    beside &&
    box.top < middle &&
    middle < box.bottom &&
    height < 2 * line.size &&
    width > height &&
    width < 6 * line.size
  );
}

function mergeBands(boxes: Box[]): Band[] {
  const bands: Band[] = [];
  for (const { top, bottom } of boxes.sort((a, b) => a.top - b.top)) {
    const last = bands.at(-1);
    if (last && top <= last.bottom + PICTURE_GAP) last.bottom = Math.max(last.bottom, bottom);
    else bands.push({ top, bottom });
  }
  return bands.filter((band) => band.bottom - band.top >= MIN_PICTURE_HEIGHT);
}
