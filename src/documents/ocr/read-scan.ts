/** Gives a scanned page the words and rules that a typed one has, so that the same code lays both out. */
import { Pdf } from "../pdf/pdfium.ts";
import { findRulings } from "../pdf/ruling.ts";
import { type Bitmap, drawPage, erase, hasInk, onWhite, resolutionOf, skewOf, WHITE, widened } from "./bitmap.ts";
import { Engine, type ReadLine } from "./engine.ts";
import { enlarged } from "./enlarge.ts";
import { findRules } from "./rules.ts";
import type { PageScan } from "./scan.ts";
import { readTable } from "./tables.ts";
import { typedWords } from "./type.ts";

/** In dots to the inch. The engine is no better above the second. */
const RESOLUTION = { least: 200, most: 300, forSkew: 100 };
/** From 0 to 100. Below it, a line is a drawing or dirt, and a page is not upright. */
const MIN_CONFIDENCE = { line: 30, page: 55 };
/** In points: the blur around what is erased. */
const RULE_FRINGE = 1;
const WORD_FRINGE = 2;

export async function* readScans(bytes: Uint8Array, pages: number[]): AsyncGenerator<[number, PageScan]> {
  const engine = await Engine.load();
  const pdf = await Pdf.open(bytes);
  try {
    for (const page of pages) yield [page, readScan(pdf, page, engine)];
  } finally {
    pdf.close();
    engine.close();
  }
}

function readScan(pdf: Pdf, page: number, engine: Engine): PageScan {
  let best = readTurned(pdf, page, engine, 0);
  for (const angle of best.isUpright ? [] : [90, 270, 180]) {
    const reading = readTurned(pdf, page, engine, angle);
    if (reading.isUpright) return reading.scan;
    if (reading.confidence > best.confidence) best = reading;
  }
  return best.scan;
}

function readTurned(
  pdf: Pdf,
  page: number,
  engine: Engine,
  turn: number,
): { scan: PageScan; confidence: number; isUpright: boolean } {
  const { bitmap, angle } = straightened(pdf, page, turn);
  const rules = findRules(bitmap);
  const cells = findRulings(rules).flatMap((ruling) => readTable(engine, bitmap, ruling));
  const rest = { ...bitmap, pixels: bitmap.pixels.slice() };
  for (const box of [...rules, ...cells.map((cell) => cell.box)]) erase(rest, widened(box, RULE_FRINGE));
  const free = hasInk(rest) ? engine.read(rest, "page") : [];
  const inCells = cells.flatMap((cell) => cell.lines);
  const confidence = confidenceOf([...free, ...inCells]);
  const legible = free.filter((line) => confidenceOf([line]) >= MIN_CONFIDENCE.line);
  const words = typedWords([...legible, ...overlooked(engine, rest, free), ...inCells], bitmap);
  const scan = { width: bitmap.width / bitmap.scale, height: bitmap.height / bitmap.scale, angle, words, rules };
  // The engine reads a column of turned text by itself, and then gives boxes that stand on end.
  const long = free.flatMap((line) => line.words).filter(({ text }) => text.length > 3);
  const onEnd = long.filter(({ left, top, right, bottom }) => bottom - top > right - left);
  const isUpright =
    (words.length === 0 && free.length === 0) || (confidence >= MIN_CONFIDENCE.page && 2 * onEnd.length <= long.length);
  return { scan, confidence, isUpright };
}

/** The engine's page layout drops a short line that stands by itself. */
function overlooked(engine: Engine, page: Bitmap, read: ReadLine[]): ReadLine[] {
  for (const { words } of read) {
    const [top, bottom] = [Math.min(...words.map((word) => word.top)), Math.max(...words.map((word) => word.bottom))];
    erase(page, widened({ left: words[0]!.left, top, right: words.at(-1)!.right, bottom }, WORD_FRINGE));
  }
  const lines = hasInk(page) ? engine.read(page, "block") : [];
  const hasWord = ({ words }: ReadLine): boolean => words.some(({ text }) => /[\p{L}\d]{3}/u.test(text));
  return lines.filter((line) => hasWord(line) && confidenceOf([line]) >= MIN_CONFIDENCE.page);
}

function straightened(pdf: Pdf, page: number, turn: number): { bitmap: Bitmap; angle: number } {
  const resolution = Math.min(RESOLUTION.most, resolutionOf(pdf, page) ?? RESOLUTION.most);
  const angle = turn + skewOf(drawPage(pdf, page, Math.min(resolution, RESOLUTION.forSkew), turn));
  const bitmap = onWhite(drawPage(pdf, page, resolution, angle));
  const factor = Math.ceil(RESOLUTION.least / Math.round(resolution));
  if (factor === 1) return { bitmap, angle };
  // In a coarse scan a thin stroke is only a light grey.
  const large = enlarged(bitmap, factor);
  return { bitmap: { ...large, pixels: large.pixels.map((shade) => (shade * shade) / WHITE) }, angle };
}

function confidenceOf(lines: ReadLine[]): number {
  const words = lines.flatMap((line) => line.words);
  return words.reduce((sum, { confidence }) => sum + confidence, 0) / (words.length || 1);
}
