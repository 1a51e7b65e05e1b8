import { type Box, compose, type Matrix, transformBox, union } from "./geometry.ts";
import type { Pdf } from "./pdfium.ts";

export interface Graphics {
  /** Horizontal and vertical lines, which may be a table's ruling. */
  rules: Box[];
  /** Tinted rectangles, as behind a table's header. */
  shades: Box[];
  /** Images, curves and slanted lines: signs of a picture. */
  art: Box[];
  /** The images among them. */
  images: Box[];
}

const PATH = 2;
const IMAGE = 3;
const FORM = 5;
const SEGMENT_LINE = 0;
const SEGMENT_MOVE = 2;
const MAX_RULE_WIDTH = 3.2;
/** Mitred borders slant by no more. */
const MAX_SLANT = 1.5;
const MAX_FORM_DEPTH = 8;
/** No table is ruled with a longer path; plots and outlined lettering are. */
const MAX_RULING_SEGMENTS = 2000;

export function readGraphics(pdf: Pdf, page: number, toDisplay: Matrix): Graphics {
  const { api, scratch } = pdf;
  const graphics: Graphics = { rules: [], shades: [], art: [], images: [] };

  function visit(object: number, outer: Matrix, depth: number): void {
    const type = api.FPDFPageObj_GetType(object);
    if (type === PATH) {
      addPath(object, outer);
    } else if (type === IMAGE) {
      const box = boundsOf(object, outer);
      // Word draws some borders as images one pixel thick.
      (isThin(box) ? graphics.rules : graphics.art).push(box);
      if (!isThin(box)) graphics.images.push(box);
    } else if (type === FORM && depth < MAX_FORM_DEPTH) {
      const inner = compose(matrixOf(object), outer);
      const count = api.FPDFFormObj_CountObjects(object);
      for (let index = 0; index < count; index++) visit(api.FPDFFormObj_GetObject(object, index), inner, depth + 1);
    }
  }

  function boundsOf(object: number, outer: Matrix): Box {
    api.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12);
    return transformBox(outer, pdf.float(0), pdf.float(1), pdf.float(2), pdf.float(3));
  }

  function matrixOf(object: number): Matrix {
    api.FPDFPageObj_GetMatrix(object, scratch);
    return [pdf.float(0), pdf.float(1), pdf.float(2), pdf.float(3), pdf.float(4), pdf.float(5)];
  }

  function isWhite(object: number): boolean {
    api.FPDFPageObj_GetFillColor(object, scratch, scratch + 4, scratch + 8, scratch + 12);
    return Math.min(pdf.int(0), pdf.int(1), pdf.int(2)) > 250;
  }

  function addPath(object: number, outer: Matrix): void {
    const bounds = boundsOf(object, outer);
    if (Math.max(bounds.right - bounds.left, bounds.bottom - bounds.top) <= MAX_RULE_WIDTH) return;
    if (isThin(bounds)) {
      graphics.rules.push(bounds);
      return;
    }
    const outlines = straightOutlines(object, compose(matrixOf(object), outer));
    if (!outlines) {
      graphics.art.push(bounds);
      return;
    }
    api.FPDFPath_GetDrawMode(object, scratch, scratch + 4);
    const [filled, stroked] = [pdf.int(0) !== 0, pdf.int(1) !== 0];
    for (const edges of outlines) {
      const box = edges.reduce(union);
      if (isThin(box)) graphics.rules.push(box);
      else if (stroked) graphics.rules.push(...edges);
      if (filled && !isThin(box) && !isWhite(object)) graphics.shades.push(box);
    }
  }

  /** The edges of each subpath, or nothing if any is curved or slanted. */
  function straightOutlines(object: number, matrix: Matrix): Box[][] | undefined {
    const count = api.FPDFPath_CountSegments(object);
    if (count > MAX_RULING_SEGMENTS) return undefined;
    const outlines: Box[][] = [[]];
    let [x, y] = [0, 0];
    for (let index = 0; index < count; index++) {
      const segment = api.FPDFPath_GetPathSegment(object, index);
      const type = api.FPDFPathSegment_GetType(segment);
      api.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4);
      const edge = transformBox(matrix, x, y, pdf.float(0), pdf.float(1));
      [x, y] = [pdf.float(0), pdf.float(1)];
      if (type === SEGMENT_MOVE) outlines.push([]);
      else if (type === SEGMENT_LINE && isThin(edge, MAX_SLANT)) outlines.at(-1)!.push(edge);
      else return undefined;
    }
    return outlines.filter((edges) => edges.length > 0);
  }

  const count = api.FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visit(api.FPDFPage_GetObject(page, index), toDisplay, 0);
  return graphics;
}

function isThin(box: Box, width = MAX_RULE_WIDTH): boolean {
  return Math.min(box.right - box.left, box.bottom - box.top) <= width;
}
