import { stripVTControlCharacters } from "node:util";
import type { SpecDocument } from "../model/document.ts";
import { SpecwireError } from "../model/errors.ts";
import { checked } from "./checks/check-document.ts";
import type { Format } from "./formats.ts";
import type { PageScan } from "./ocr/scan.ts";
import type { PageShare } from "./pdf/shared-pages.ts";

/** The largest RFC has 1.6 MB, and the one-page HTML standard about 15. */
const MAX_MB = { html: 32, text: 32, markdown: 16 };

export interface DocumentReadOptions {
  /** One of the clues to what the document is. */
  fileName?: string;
  onPage?: (done: number, total: number) => void;
  /** By page, what OCR has read of a PDF. */
  scans?: Map<number, PageScan>;
  /** Lets other threads help with a PDF. */
  pageShare?: PageShare;
}

export async function readDocument(
  bytes: Uint8Array,
  format: Format,
  options: DocumentReadOptions = {},
): Promise<SpecDocument> {
  return checked(await readUnchecked(bytes, format, options));
}

async function readUnchecked(bytes: Uint8Array, format: Format, options: DocumentReadOptions): Promise<SpecDocument> {
  if (format === "pdf") return (await import("./pdf/read-pdf.ts")).readPdf(bytes, options);
  if (format === "docx") return (await import("./docx/read-docx.ts")).readDocx(bytes, options.fileName);
  if (bytes.length > MAX_MB[format] * 2 ** 20) {
    throw new SpecwireError("unreadable", `It is larger than ${MAX_MB[format]} MB.`, "Split it into smaller files.");
  }
  const text = stripVTControlCharacters((await import("./decode-text.ts")).decodeText(bytes, format === "html"));
  if (text.includes("\0")) {
    throw new SpecwireError(
      "unreadable",
      "It holds binary data, not text.",
      "Save it as UTF-8, or correct its extension.",
    );
  }
  if (format === "text") return (await import("./text/read-text.ts")).readText(text, options.fileName);
  if (format === "html") return (await import("./html/read-html.ts")).readHtml(text, options.fileName);
  return (await import("./markdown/read-markdown.ts")).readMarkdown(text, options.fileName);
}
