/** Draws a page of an open PDF. */
import type { Box } from "../../documents/pdf/geometry.ts";
import type { Pdf } from "../../documents/pdf/pdfium.ts";
import type { Band } from "../../model/document.ts";
import { encodePng, type RgbImage, rowBytes } from "./png.ts";

export interface Drawing {
  /** The whole page if missing. */
  band?: Band;
  /** What to tint yellow. */
  marks?: Box[];
  /** In pixels, for a screen. Without it, the picture is as large as a model takes. */
  width?: number;
}

export interface Picture {
  png: Uint8Array;
  width: number;
  height: number;
  /** What it shows of the page, in points. */
  area: Box;
}

/** Models scale down what is larger, and some clients refuse an answer of more than a megabyte. */
const FOR_MODEL = { edge: 1568, pixels: 1_400_000, bytes: 700_000 };
const FOR_SCREEN = { edge: 8000, pixels: 10_000_000, bytes: 8_000_000 };
/** In pixels to the point. */
const MODEL_SCALE = 2.5;
const MARGIN = 6;
const WHITE = 0xffffffff;
const THREE_BYTE_FORMAT = 2;
/** Annotations, and bytes in the order RGB. */
const RENDER_FLAGS = 0x01 | 0x10;

/** @param page PDFium's handle of it */
export function drawPicture(pdf: Pdf, page: number, { band, marks = [], width }: Drawing): Picture {
  const [right, pageHeight] = [pdf.api.FPDF_GetPageWidthF(page), pdf.api.FPDF_GetPageHeightF(page)];
  const top = band ? Math.max(0, band.top - MARGIN) : 0;
  const bottom = band ? Math.min(pageHeight, band.bottom + MARGIN) : pageHeight;
  const area = { left: 0, top, right, bottom };
  const most = width ? FOR_SCREEN : FOR_MODEL;
  const fitting = Math.min(most.edge / Math.max(right, bottom - top), Math.sqrt(most.pixels / right / (bottom - top)));
  for (let scale = Math.min(width ? width / right : MODEL_SCALE, fitting); ; scale *= 0.75) {
    const size = (points: number): number => Math.max(1, Math.floor(points * scale));
    const picture = { width: size(right), height: size(bottom - top), area };
    const png = withRaster(pdf, picture, (bitmap, image) => {
      const shift = -Math.round(top * scale);
      pdf.api.FPDF_RenderPageBitmap(bitmap, page, 0, shift, picture.width, size(pageHeight), 0, RENDER_FLAGS);
      for (const box of marks) tint(image(), { ...box, top: box.top - top, bottom: box.bottom - top }, scale);
      return encodePng(image());
    });
    if (png.length <= most.bytes) return { ...picture, png };
  }
}

/** Lends a white bitmap of PDFium's, and a view of its pixels, which must be taken anew after PDFium's memory has grown. */
function withRaster<T>(
  pdf: Pdf,
  { width, height }: Pick<RgbImage, "width" | "height">,
  use: (bitmap: number, image: () => RgbImage) => T,
): T {
  const { api } = pdf;
  const length = rowBytes(width) * height;
  // PDFium takes its rows to begin at their first pixel, so its last one ends a byte later.
  const start = api.pdfium.wasmExports.malloc(length + 1);
  if (!start) throw new Error("out of memory");
  const bitmap = api.FPDFBitmap_CreateEx(width, height, THREE_BYTE_FORMAT, start + 1, rowBytes(width));
  try {
    api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    return use(bitmap, () => ({ rows: pdf.heap.HEAPU8.subarray(start, start + length), width, height }));
  } finally {
    api.FPDFBitmap_Destroy(bitmap);
    api.pdfium.wasmExports.free(start);
  }
}

/** Taking the blue away turns paper yellow and leaves ink dark. */
function tint({ rows, width, height }: RgbImage, box: Box, scale: number): void {
  const within = (points: number, limit: number): number => Math.min(limit, Math.max(0, Math.round(points * scale)));
  for (let y = within(box.top, height); y < within(box.bottom, height); y++) {
    for (let x = within(box.left, width); x < within(box.right, width); x++)
      rows[y * rowBytes(width) + 1 + 3 * x + 2] = 0;
  }
}
