import type { SpecDocument } from "../model/document.ts";
import { readPdf } from "./pdf/read-pdf.ts";

export function readDocument(bytes: Uint8Array, onPage: (done: number, total: number) => void): Promise<SpecDocument> {
  return readPdf(bytes, { onPage });
}
