import { PNG } from "pngjs";
import type { Band } from "../../model/document.ts";
import type { Box } from "./geometry.ts";
import { findText } from "./highlights.ts";
import type { Pdf } from "./pdfium.ts";

export interface PictureRequest {
  page: number;
  /** The whole page if missing. */
  band?: Band;
  highlight?: string;
}

export interface Picture {
  png: Uint8Array;
  width: number;
  height: number;
  /** How often the text to highlight is in the picture. */
  highlights: number;
}

/** Models scale down what is larger, and some clients refuse an answer of more than a megabyte. */
const MAX_EDGE = 1568;
const MAX_PIXELS = 1_400_000;
const MAX_BYTES = 700_000;
/** In pixels to the point. */
const MAX_SCALE = 2.5;
const MARGIN = 6;
const WHITE = 0xffffffff;
/** Annotations, and bytes in the order RGBA. */
const RENDER_FLAGS = 0x01 | 0x10;

export function renderPage(pdf: Pdf, { page, band, highlight }: PictureRequest): Picture {
  const { api } = pdf;
  const handle = api.FPDF_LoadPage(pdf.handle, page - 1);
  if (!handle) throw new Error("it is damaged");
  try {
    const [right, height] = [api.FPDF_GetPageWidthF(handle), api.FPDF_GetPageHeightF(handle)];
    const top = band ? Math.max(0, band.top - MARGIN) : 0;
    const bottom = band ? Math.min(height, band.bottom + MARGIN) : height;
    const isShown = (box: Box): boolean => box.bottom > top && box.top < bottom;
    const matches = highlight ? findText(pdf, handle, highlight).filter((boxes) => boxes.some(isShown)) : [];
    const fitting = Math.min(MAX_EDGE / Math.max(right, bottom - top), Math.sqrt(MAX_PIXELS / right / (bottom - top)));
    for (let scale = Math.min(MAX_SCALE, fitting); ; scale *= 0.75) {
      const size = (points: number): number => Math.max(1, Math.floor(points * scale));
      const image = new PNG({ width: size(right), height: size(bottom - top) });
      const bitmap = api.FPDFBitmap_Create(image.width, image.height, 1);
      api.FPDFBitmap_FillRect(bitmap, 0, 0, image.width, image.height, WHITE);
      api.FPDF_RenderPageBitmap(
        bitmap,
        handle,
        0,
        -Math.round(top * scale),
        image.width,
        size(height),
        0,
        RENDER_FLAGS,
      );
      const pixels = api.FPDFBitmap_GetBuffer(bitmap);
      image.data.set(pdf.heap.HEAPU8.subarray(pixels, pixels + image.data.length));
      api.FPDFBitmap_Destroy(bitmap);
      for (const box of matches.flat()) tint(image, { ...box, top: box.top - top, bottom: box.bottom - top }, scale);
      const png = PNG.sync.write(image, { filterType: 0, deflateLevel: 3, deflateStrategy: 0 });
      if (png.length <= MAX_BYTES) return { png, width: image.width, height: image.height, highlights: matches.length };
    }
  } finally {
    api.FPDF_ClosePage(handle);
  }
}

/** Taking the blue away turns paper yellow and leaves ink dark. */
function tint({ data, width, height }: PNG, box: Box, scale: number): void {
  const within = (points: number, limit: number): number => Math.min(limit, Math.max(0, Math.round(points * scale)));
  for (let y = within(box.top, height); y < within(box.bottom, height); y++) {
    for (let x = within(box.left, width); x < within(box.right, width); x++) data[4 * (y * width + x) + 2] = 0;
  }
}
