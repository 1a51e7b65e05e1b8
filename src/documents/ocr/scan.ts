import type { Box } from "../pdf/geometry.ts";
import type { Font, Word } from "../pdf/page-words.ts";

/** What OCR has read of a page, in points. */
export interface PageScan {
  width: number;
  height: number;
  /** By which the page was turned clockwise about its middle to be read, in degrees. */
  angle: number;
  words: ScannedWord[];
  rules: Box[];
}

/** Its `size` is as measured, or 0 where its line is too short to tell. */
export interface ScannedWord extends Word {
  opensLine: boolean;
  /** From 0 to 100. */
  confidence: number;
}

export const SCANNED_FONTS: Record<"regular" | "bold", Font> = {
  regular: { name: "scanned", bold: false, mono: false },
  bold: { name: "scanned", bold: true, mono: false },
};

export function median(values: number[]): number {
  return values.sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
}
