import type { SpecDocument } from "../../model/document.ts";
import { SpecwireError } from "../../model/errors.ts";
import { buildBlocks } from "./blocks.ts";
import { type Bookmark, readBookmarks } from "./bookmarks.ts";
import { identifyPdf } from "./cover.ts";
import { Flow } from "./flow.ts";
import { removeFurniture } from "./furniture.ts";
import { LineJoiner } from "./hyphenation.ts";
import { splitJoined } from "./joined.ts";
import { removeLineNumbers } from "./line-numbers.ts";
import { buildOutline } from "./outline.ts";
import { type Page, readPages } from "./pages.ts";
import { isCutOff, Pdf } from "./pdfium.ts";
import { printedPageNumbers } from "./printed-pages.ts";

const MAX_PAGES = 50_000;

interface PdfOptions {
  onPage?: (done: number, total: number) => void;
  /** Find the sections by typography alone, to measure how well that works. */
  ignoreBookmarks?: boolean;
}

export async function readPdf(bytes: Uint8Array, options: PdfOptions = {}): Promise<SpecDocument> {
  if (isCutOff(bytes)) throw new SpecwireError("unreadable", "The PDF is truncated.", "Download it again.");
  const pdf = await Pdf.open(bytes);
  try {
    if (pdf.pageCount > MAX_PAGES) {
      throw new SpecwireError("unreadable", `It has more than ${MAX_PAGES} pages.`, "Split it into smaller files.");
    }
    const pages = readPages(pdf, options.onPage ?? (() => {}));
    const parts = splitJoined(pages);
    for (const part of parts) {
      removeFurniture(part);
      removeLineNumbers(part);
    }
    requireText(pages);
    const bookmarks = options.ignoreBookmarks ? [] : readBookmarks(pdf);
    const [first, ...joined] = parts.map((part) => toDocument(part, bookmarks));
    return joined.length > 0 ? { ...first!, joined } : first!;
  } finally {
    pdf.close();
  }
}

function toDocument(pages: Page[], bookmarks: Bookmark[]): SpecDocument {
  const flow = new Flow(pages);
  const { firstPage } = flow;
  const outline = buildOutline(
    flow,
    bookmarks.filter(({ page }) => flow.page(page)),
  );
  const blocks = buildBlocks(flow, outline, new LineJoiner(pages));
  return {
    identity: identifyPdf(pages),
    pageCount: pages.length,
    ...(firstPage > 1 ? { firstPage } : {}),
    printedPages: printedPageNumbers(pages),
    sections: outline.map(({ heading }, index) => ({ ...heading, blocks: blocks[index]! })),
  };
}

/** A scan may still carry a typed cover or stamp. */
function requireText(pages: Page[]): void {
  if (pages.filter((page) => page.items.length > 0).length > 0.05 * pages.length) return;
  throw new SpecwireError(
    "unreadable",
    "It has no text: its pages are only images, as in a scan.",
    "Add a text layer, such as with `ocrmypdf`.",
  );
}
