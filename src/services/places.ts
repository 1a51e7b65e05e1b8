/** A place in a document as an address gives it, and where its marked text stands: in the section, and on the page. */
import { formatOf } from "../documents/formats.ts";
import { groupBy } from "../documents/grouping.ts";
import type { Spec } from "../library/spec.ts";
import { type Citation, documentName, formatPages } from "../model/citation.ts";
import type { Located } from "../model/document.ts";
import { literalPattern } from "../reading/find/literal-pattern.ts";
import { nthInSection, occurrenceAt } from "../reading/find/occurrence.ts";
import { findSection, sectionName, sectionsNamed } from "../reading/find-section.ts";
import type { TextRange } from "../reading/marks/letters.ts";
import { contextOfOccurrence, contextOfRanges, sharePages } from "../reading/marks/page-context.ts";
import { rangesOfQuote } from "../reading/marks/quotes.ts";
import { SectionText } from "../reading/marks/section-text.ts";
import { rowsStating } from "../reading/marks/stated-rows.ts";
import { pageView, requireSections } from "../reading/pictures/locate.ts";
import type { PageBox } from "../reading/pictures/printed-text.ts";
import { Renderer } from "../reading/pictures/renderer.ts";
import { currentSnapshot } from "./library-state.ts";
import { type ResolvedSpec, resolveSpec } from "./names.ts";
import type { Call } from "./runtime.ts";

/** What is marked is given by `pieces`, by `quote`, or by `find` and `nth`. */
export interface Place {
  spec: string;
  /** Without it, the first on the page, or else the document's first. */
  section?: string;
  page?: number;
  /** The places of paragraphs and rows in the section: "3,4". */
  pieces?: string;
  quote?: string;
  find?: string;
  /** Which of the section's occurrences, from 1. */
  nth?: number;
}

export interface ResolvedPlace extends ResolvedSpec {
  section: number;
  text: SectionText;
  /** For each part of what is marked, its ranges in `text`: none, or several that nothing tells apart. */
  parts: TextRange[][];
}

/** How much of what was to be marked has been found. `several` is all of it, at more than one place. */
export type MarkOutcome = "nothing asked" | "found" | "several" | "partly" | "not found";

export interface PrintedPlace {
  /** Of the marked text. */
  citation: Citation;
  /** The page to show first. */
  page: number;
  boxes: PageBox[];
  outcome: MarkOutcome;
}

/** A name that means this document alone. */
export function addressOf({ file, identity, summary }: Spec): string {
  return summary.joinedCount || summary.firstPage > 1 ? documentName(identity) : file;
}

export function placeOf(spec: Spec, section: number): Place {
  return { spec: addressOf(spec), section: sectionName(spec, section) };
}

export function hasPictures(spec: Spec, section: number): boolean {
  return formatOf(spec.chapterOf(section).file) === "pdf";
}

/** A citation names a file, and of the specifications that one file joins, the page tells which. */
export async function resolveSpecAt(call: Call, name: string, page = 0): Promise<ResolvedSpec> {
  const snapshot = await currentSnapshot(call);
  const joined = snapshot.specs.filter(({ file }) => file === name);
  const spec = joined.length > 1 ? joined.findLast(({ summary }) => summary.firstPage <= page) : undefined;
  return spec ? { spec, snapshot, notes: [] } : resolveSpec(call, name);
}

export async function resolvePlace(call: Call, place: Place): Promise<ResolvedPlace> {
  const resolved = await resolveSpecAt(call, place.spec, place.page);
  const { spec } = resolved;
  requireSections(spec);
  const section = sectionAt(spec, place);
  const text = new SectionText(spec, section);
  return { ...resolved, section, text, parts: markedParts(spec, section, text, place) };
}

/** A citation's page tells apart sections of one name, such as the "Notes" of each table. */
function sectionAt(spec: Spec, { spec: file, section: name, page = 0 }: Place): number {
  if (!name) return sectionsOnPage(spec, file, page)[0] ?? 0;
  const named = sectionsNamed(spec, name);
  const onPage = named.length > 1 ? sectionsOnPage(spec, file, page).filter((section) => named.includes(section)) : [];
  return onPage.length === 1 ? onPage[0]! : findSection(spec, name);
}

/** @param file tells which is meant in a document of several files, each of which counts its own pages */
function sectionsOnPage(spec: Spec, file: string, page: number): number[] {
  if (!page || !spec.summary.pageCount) return [];
  if (!spec.provenance.chapters) return pageView(spec, page).sections;
  const own = [...spec.headings.keys()].filter((section) => spec.chapterOf(section).file === file);
  const before = own.findLast((section) => spec.heading(section).page < page);
  return own.filter((section) => section === before || spec.heading(section).page === page);
}

function markedParts(spec: Spec, section: number, text: SectionText, place: Place): TextRange[][] {
  const { page, pieces, quote, find, nth } = place;
  const isOnPage = (range: TextRange): boolean => !page || sharePages(text.pagesOf(range), { page });
  const rangesOfPiece = (index: number): TextRange[] => {
    const piece = spec.pieces(section)[index];
    const range = piece && text.rangeOfPiece(index, piece.text);
    return range ? [range] : [];
  };
  if (quote) {
    const rows = rowsStating(spec, section, quote).flatMap(rangesOfPiece).filter(isOnPage);
    return rows.length > 0 ? [rows] : rangesOfQuote(text, quote, isOnPage);
  }
  if (find) {
    const matches = [...text.text.matchAll(literalPattern(find))];
    const ranges = matches.map(({ 0: match, index }) => ({ start: index, end: index + match.length }));
    // A PDF's occurrences are counted in its printed lines, which also hold a table's header on each page.
    return [nth && !hasPictures(spec, section) ? ranges.slice(nth - 1, nth) : ranges.filter(isOnPage)];
  }
  return (pieces?.split(",") ?? []).map(Number).map(rangesOfPiece);
}

export function outcomeOf(parts: unknown[][]): MarkOutcome {
  if (parts.length === 0) return "nothing asked";
  if (parts.every(({ length }) => length === 0)) return "not found";
  if (parts.some(({ length }) => length === 0)) return "partly";
  return parts.some(({ length }) => length > 1) ? "several" : "found";
}

/** The pages of the marked text. A long table's caption and header, which an excerpt repeats, do not count. */
export function markedPages({ text, parts }: Pick<ResolvedPlace, "text" | "parts">): Required<Located> | undefined {
  const inPieces = parts.flat().filter((range) => text.isInPiece(range));
  const pages = (inPieces.length > 0 ? inPieces : parts.flat()).map((range) => text.pagesOf(range));
  if (pages.length === 0) return undefined;
  return {
    page: Math.min(...pages.map(({ page }) => page)),
    lastPage: Math.max(...pages.map(({ lastPage }) => lastPage)),
  };
}

/** The boxes of a place's marked text on the pages of its PDF. */
export async function locatePlace(call: Call, place: Place): Promise<PrintedPlace> {
  const resolved = await resolvePlace(call, place);
  const { spec, section } = resolved;
  const { pages, parts } =
    place.find && place.nth
      ? await locateOccurrence(call, resolved, place.find, place.nth)
      : { pages: markedPages(resolved), parts: await locateParts(call, resolved) };
  const boxes = parts.flat(2);
  const shown = boxes.filter((box) => pages && sharePages(box, pages));
  const page = (shown.find((box) => box.page === place.page) ?? shown[0] ?? pages)?.page ?? place.page;
  const citation = spec.cite(section, pages);
  return { citation, page: page ?? citation.page, boxes, outcome: outcomeOf(parts) };
}

/** For each part, the boxes of each of its ranges that is found. */
export async function locateParts(
  call: Call,
  { spec, section, text, parts }: Pick<ResolvedPlace, "spec" | "section" | "text" | "parts">,
): Promise<PageBox[][][]> {
  const boxes = new Map<TextRange, PageBox[]>();
  for (const ranges of groupBy(parts.flat(), (range) => [formatPages(text.pagesOf(range))]).values()) {
    const pages = text.pagesOf(ranges[0]!);
    const context = contextOfRanges(spec, section, ranges, pages);
    const found = await call.longLived.get(Renderer).locate(spec.chapterOf(section), pages, context, call.signal);
    for (const [index, range] of ranges.entries()) boxes.set(range, found[index]!);
  }
  return parts.map((ranges) => ranges.map((range) => boxes.get(range)!).filter(({ length }) => length > 0));
}

async function locateOccurrence(
  call: Call,
  { spec, section }: ResolvedPlace,
  find: string,
  nth: number,
): Promise<{ pages?: Located; parts: PageBox[][][] }> {
  const fullText = spec.readFullText();
  const range = nthInSection(fullText, literalPattern(find), section, nth);
  if (!range) return { parts: [[]] };
  const { page, lastPage } = occurrenceAt(fullText, range.start, range.end);
  const pages = { page, lastPage };
  const context = contextOfOccurrence(spec, fullText, section, range, pages);
  const found = await call.longLived.get(Renderer).locate(spec.chapterOf(section), pages, context, call.signal);
  return { pages, parts: [found.filter(({ length }) => length > 0)] };
}
