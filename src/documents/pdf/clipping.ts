import type { Pdf } from "./pdfium.ts";

const MAX_SEGMENTS = 16;

/** A pasted drawing can bring text that lies outside its frame: unseen, but on top of the page's own lines. */
export function isClippedAway(pdf: Pdf, object: number): boolean {
  const { api, scratch } = pdf;
  const clip = api.FPDFPageObj_GetClipPath(object);
  const paths = api.FPDFClipPath_CountPaths(clip);
  // One frame alone is a table cell's, whose overflow still belongs to it.
  if (paths < 2) return false;
  api.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12);
  const [left, bottom, right, top] = [pdf.float(0), pdf.float(1), pdf.float(2), pdf.float(3)];
  for (let path = 0; path < paths; path++) {
    const length = api.FPDFClipPath_CountPathSegments(clip, path);
    if (length < 1 || length > MAX_SEGMENTS) continue;
    const points = Array.from({ length }, (_, index) => {
      api.FPDFPathSegment_GetPoint(api.FPDFClipPath_GetPathSegment(clip, path, index), scratch, scratch + 4);
      return { x: pdf.float(0), y: pdf.float(1) };
    });
    const isBeside = points.every(({ x }) => x < left) || points.every(({ x }) => x > right);
    if (isBeside || points.every(({ y }) => y < bottom) || points.every(({ y }) => y > top)) return true;
  }
  return false;
}
