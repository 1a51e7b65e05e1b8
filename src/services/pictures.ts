/** Draws a page, figure or table of a named document. */
import { cleanLine } from "../documents/clean-text.ts";
import { formatOf } from "../documents/formats.ts";
import type { Spec } from "../library/spec.ts";
import { type Citation, documentName, formatPages } from "../model/citation.ts";
import type { Band, Located } from "../model/document.ts";
import { SpecwireError } from "../model/errors.ts";
import { sectionLabel } from "../reading/find-section.ts";
import type { TextRange } from "../reading/marks/letters.ts";
import { sharePages } from "../reading/marks/page-context.ts";
import { rangesOfQuote } from "../reading/marks/quotes.ts";
import { SectionText } from "../reading/marks/section-text.ts";
import type { Picture } from "../reading/pictures/draw.ts";
import { figureView, type PageView, pageView } from "../reading/pictures/locate.ts";
import type { PageBox } from "../reading/pictures/printed-text.ts";
import { Renderer } from "../reading/pictures/renderer.ts";
import { locateParts, resolveSpecAt } from "./places.ts";
import type { Call } from "./runtime.ts";
import { someOf } from "./wording.ts";

export interface PictureAnswer extends Omit<Picture, "area"> {
  /** How often the text to highlight is in the picture. */
  highlights: number;
  notes: string[];
  citation: Citation;
  caption?: string;
  /** A table's conditions that stand on other pages. */
  conditions: string[];
  /** The labels of the sections shown. */
  sections: string[];
}

/** A page as a screen shows it: the picture is plain, and what is marked lies over it. */
export interface ScreenPicture extends Omit<PictureAnswer, "png">, Pick<Picture, "area"> {
  /** A data URL. */
  image: string;
  boxes: PageBox[];
  /** The file's first and last page. */
  pages: Required<Located>;
}

export interface PictureQuery {
  spec: string;
  page?: number;
  figure?: string;
  highlight?: string;
}

interface FoundPage {
  /** The file that holds the page. */
  file: Spec;
  view: PageView;
  boxes: PageBox[];
  answer: Omit<PictureAnswer, keyof Picture>;
}

export async function drawPage(call: Call, query: PictureQuery): Promise<PictureAnswer> {
  const { file, view, boxes, answer } = await findPage(call, query);
  const drawing = { band: view.band, marks: boxes };
  const { png, width, height } = await call.longLived.get(Renderer).render(file, view.page, drawing, call.signal);
  return { ...answer, png, width, height };
}

/** @param drawing its band, if any, is taken in place of a figure's */
export async function drawForScreen(
  call: Call,
  query: PictureQuery,
  { width, band }: { width: number; band?: Band },
): Promise<ScreenPicture> {
  const { file, view, boxes, answer } = await findPage(call, query);
  const drawing = { width, band: band ?? view.band };
  const { png, ...picture } = await call.longLived.get(Renderer).render(file, view.page, drawing, call.signal);
  const { firstPage, pageCount } = file.summary;
  return {
    ...answer,
    ...picture,
    image: `data:image/png;base64,${Buffer.from(png).toString("base64")}`,
    boxes,
    pages: { page: firstPage, lastPage: firstPage + pageCount - 1 },
  };
}

async function findPage(call: Call, { spec: name, page, figure, highlight }: PictureQuery): Promise<FoundPage> {
  if (!page && !figure)
    throw new SpecwireError("bad_input", "There is nothing to show.", "Give a `page` or a `figure`.");
  const { spec: named, snapshot, notes } = await resolveSpecAt(call, name, page);
  const whole = pdfOf(named, snapshot.specs);
  const spec = figure ? whole : chapterWith(whole, page!, name);
  const view = figure ? figureView(spec, cleanLine(figure), page) : pageView(spec, page!);
  const places = highlight ? await placesOf(call, spec, view, highlight) : [];
  const { shortName: document, title, version } = whole.identity;
  const citation = { ...spec.cite(view.sections[0]!, { page: view.page }), document, title, version };
  const answer = {
    notes: [
      ...notes,
      ...(view.extent?.lastPage ? [`It stands on ${formatPages(view.extent)}: add page to see another part.`] : []),
      ...(highlight && places.length === 0
        ? ["Nothing is highlighted: the text is not here, or is part of a picture."]
        : []),
    ],
    // A page with several sections belongs to none of them.
    citation: view.sections.length > 1 ? { ...citation, section: "", unnumbered: undefined, path: [] } : citation,
    caption: view.caption,
    conditions: (view.notes ?? []).map((note) => `[${formatPages(note)}] ${note.text}`),
    sections: view.sections.map((section) => sectionLabel(spec, section)),
    highlights: places.length,
  };
  return { file: spec.chapterOf(view.sections[0]!), view, boxes: places.flat(), answer };
}

/** Where the page has the text as it stands; or else, what it has of a quote with cuts, rows or further pages. */
async function placesOf(
  call: Call,
  spec: Spec,
  { page, band, sections }: PageView,
  quote: string,
): Promise<PageBox[][]> {
  const isShown = (box: PageBox): boolean =>
    box.page === page && (!band || (box.bottom > band.top && box.top < band.bottom));
  const places = await call.longLived.get(Renderer).locate(spec.chapterOf(sections[0]!), { page }, quote, call.signal);
  for (const section of places.length > 0 ? [] : sections) {
    const text = new SectionText(spec, section);
    const isHere = (range: TextRange): boolean => sharePages(text.pagesOf(range), { page });
    const parts = rangesOfQuote(text, quote, isHere);
    if (parts.some(({ length }) => length === 0)) continue;
    const found = await locateParts(call, { spec, section, text, parts: parts.map((ranges) => ranges.filter(isHere)) });
    places.push(found.flat(2));
  }
  return places.map((boxes) => boxes.filter(isShown)).filter(({ length }) => length > 0);
}

/** Each file of a document counts its own pages. */
function chapterWith(spec: Spec, page: number, name: string): Spec {
  const { chapters = [spec] } = spec.provenance;
  const named = chapters.filter(({ file }) => file.toLowerCase().includes(name.toLowerCase()));
  const holding =
    named.length === 1 ? named : chapters.filter(({ summary }) => page < summary.firstPage + summary.pageCount);
  if (holding.length <= 1) return holding[0] ?? chapters[0]!;
  const problem = `${documentName(spec.identity)} has a page ${page} in several of its files.`;
  throw new SpecwireError(
    "ambiguous",
    problem,
    `Name one of: ${someOf(
      holding.map(({ file }) => file),
      20,
    )}.`,
  );
}

/** A name such as mqtt@5.0 means the bundled text, and the user may have the same edition as a PDF. */
function pdfOf(named: Spec, others: Spec[]): Spec {
  const isEdition = ({ family, identity }: Spec): boolean =>
    family === named.family && identity.version === named.identity.version && identity.date === named.identity.date;
  const spec = [named, ...others].find((one) => formatOf(one.file) === "pdf" && isEdition(one));
  if (spec) return spec;
  const remedy = "Add its PDF to the library and name that file, or read it with get_spec_section.";
  throw new SpecwireError("unavailable", `${named.file} (${documentName(named.identity)}) is not a PDF.`, remedy);
}
