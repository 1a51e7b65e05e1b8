import type { SpecDocument } from "../../model/document.ts";
import { SpecwireError } from "../../model/errors.ts";
import type { IdentityClues } from "../identity.ts";
import type { PageScan } from "../ocr/scan.ts";
import { removeScannedFurniture, scanFiller } from "../ocr/scanned-pages.ts";
import { readText } from "../text/read-text.ts";
import { buildBlocks } from "./blocks.ts";
import { type Bookmark, readBookmarks } from "./bookmarks.ts";
import { identifyPdf } from "./cover.ts";
import { TextFlow } from "./flow.ts";
import { removeFurniture } from "./furniture.ts";
import { LineJoiner } from "./hyphenation.ts";
import { splitJoined } from "./joined.ts";
import { removeLineNumbers } from "./line-numbers.ts";
import { restoreLostText, unreadPages } from "./lost-text.ts";
import { buildOutline } from "./outline.ts";
import { extractPage } from "./page-content.ts";
import { WordReader } from "./page-words.ts";
import { layOut, linesIn, type Page } from "./pages.ts";
import { isCutOff, Pdf } from "./pdfium.ts";
import { printedLines } from "./printed-lines.ts";
import { printedPageNumbers } from "./printed-pages.ts";
import { helpersPages, type PageShare, sendPages } from "./shared-pages.ts";
import { typedDocument } from "./typewritten.ts";

const MAX_PAGES = 50_000;

interface PdfOptions {
  fileName?: string;
  onPage?: (done: number, total: number) => void;
  scans?: Map<number, PageScan>;
  pageShare?: PageShare;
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
    const pages = readPages(pdf, options);
    const bookmarks = options.ignoreBookmarks ? [] : readBookmarks(pdf);
    const document = documentOf(pages, bookmarks, { fileName: options.fileName, metadataTitle: pdf.metadata("Title") });
    const scannedPages = options.scans ? [] : pages.flatMap(({ scanned, number }) => (scanned ? number : []));
    return scannedPages.length > 0 ? { ...document, scannedPages } : document;
  } finally {
    pdf.close();
  }
}

/** Reads pages for another thread's `readPdf`. */
export async function helpReadPdf(bytes: Uint8Array, share: PageShare): Promise<void> {
  const pdf = await Pdf.open(bytes);
  try {
    const wordReader = new WordReader(pdf);
    sendPages(share, (index) => layOut(extractPage(pdf, wordReader, index)));
  } finally {
    pdf.close();
  }
}

function readPages(pdf: Pdf, { onPage, scans = new Map(), pageShare }: PdfOptions): Page[] {
  const withScan = scanFiller(scans);
  const wordReader = new WordReader(pdf);
  const pages: Page[] = [];
  for (const sent of pageShare ? helpersPages(pageShare, pdf.pageCount) : new Array<undefined>(pdf.pageCount)) {
    for (const line of sent ? linesIn(sent) : []) line.font = wordReader.fontNamed(line.font.name);
    pages.push(sent ?? layOut(withScan(extractPage(pdf, wordReader, pages.length))));
    onPage?.(pages.length, pdf.pageCount);
  }
  return pages;
}

export function documentOf(pages: Page[], bookmarks: Bookmark[], clues: IdentityClues): SpecDocument {
  const typed = typedDocument(pages);
  if (typed) return { ...readText(typed), pageCount: pages.length };
  removeScannedFurniture(pages);
  const parts = splitJoined(pages);
  for (const part of parts) {
    removeFurniture(part);
    removeLineNumbers(part);
  }
  requireText(pages);
  // The file's name and title say nothing of any one of several specifications in it.
  const [first, ...joined] = parts.map((part) => toDocument(part, bookmarks, parts.length > 1 ? {} : clues));
  return joined.length > 0 ? { ...first!, joined } : first!;
}

function toDocument(pages: Page[], bookmarks: Bookmark[], clues: IdentityClues): SpecDocument {
  const flow = new TextFlow(pages);
  const { firstPage } = flow;
  const { outline, problems: outlineProblems } = buildOutline(
    flow,
    bookmarks.filter(({ page }) => flow.page(page)),
  );
  const blocks = buildBlocks(flow, outline, new LineJoiner(pages));
  const sections = outline.map(({ heading }, index) => ({ ...heading, blocks: blocks[index]! }));
  const { identity, problems: doubts } = identifyPdf(pages, clues, sections);
  return {
    identity,
    pageCount: pages.length,
    ...(firstPage > 1 ? { firstPage } : {}),
    printedPages: printedPageNumbers(pages),
    sections,
    printedLines: printedLines(flow, outline),
    problems: [...doubts, ...unreadPages(pages), ...outlineProblems, ...restoreLostText(flow, outline, sections)],
  };
}

/** Scanned pages are read later, by OCR. */
function requireText(pages: Page[]): void {
  if (pages.filter((page) => page.items.length > 0 || page.scanned).length > 0.05 * pages.length) return;
  throw new SpecwireError(
    "unreadable",
    "It has no text: its pages are blank, or only drawn.",
    "Add a text layer, such as with `ocrmypdf --force-ocr`.",
  );
}
