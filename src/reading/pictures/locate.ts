/** Where in a PDF a picture is to be taken, and whose section that is. */
import { fingerprint } from "../../documents/clean-text.ts";
import { parseCaption } from "../../documents/conventions.ts";
import type { Spec } from "../../library/spec.ts";
import { documentName } from "../../model/citation.ts";
import type { Band, Figure, Located, Prose, Table } from "../../model/document.ts";
import { SpecwireError } from "../../model/errors.ts";
import { captionNamed, placesOfCaption } from "../captions.ts";
import { sectionLabel } from "../find-section.ts";

export interface PageView {
  page: number;
  /** Those with text or a heading on the page, or the one that holds the figure. */
  sections: number[];
  /** Missing for a whole page, and for a figure whose outline is not known. */
  band?: Band;
  caption?: string;
  /** All pages of a table. */
  extent?: Located;
  /** A table's conditions that stand on other pages. */
  notes?: Prose[];
}

interface Captioned {
  section: number;
  block: Figure | Table;
}

const MAX_CANDIDATES = 15;

/** A scan has no section until OCR has read it, and so nothing to cite. */
export function requireSections(spec: Spec): void {
  if (spec.headings.length > 0) return;
  throw new SpecwireError("unavailable", `No text of ${spec.file} has been read.`, "check_index_status says why.");
}

export function pageView(spec: Spec, page: number): PageView {
  requireSections(spec);
  const { firstPage, pageCount } = spec.summary;
  const lastPage = firstPage + pageCount - 1;
  if (page < firstPage || page > lastPage) {
    throw new SpecwireError(
      "bad_input",
      `${documentName(spec.identity)} has no page ${page}.`,
      `Its pages are ${firstPage} to ${lastPage}.`,
    );
  }
  const { headings } = spec;
  const starting = [...headings.keys()].filter((section) => headings[section]!.page === page);
  const before = headings.findLastIndex((heading) => heading.page < page);
  const runsOn = before >= 0 && spec.pieces(before).some((piece) => (piece.lastPage ?? piece.page) >= page);
  return { page, sections: runsOn || starting.length === 0 ? [Math.max(0, before), ...starting] : starting };
}

/** @param name a label, or words of the caption @param page chooses among several, or among a long table's pages */
export function figureView(spec: Spec, name: string, page?: number): PageView {
  // A bare number is a figure's before it is a table's.
  const names = /^[A-Z]?[\d.-]+$/i.test(name) ? [`Figure ${name}`, `Table ${name}`] : [name];
  const all = names.map((own) => captionedAs(spec, own)).find(({ length }) => length > 0) ?? [];
  const found = all.filter(({ block }) => !page || (block.page <= page && page <= (block.lastPage ?? block.page)));
  const document = documentName(spec.identity);
  if (found.length !== 1) {
    const list = all
      .slice(0, MAX_CANDIDATES)
      .map(({ section, block }) => `page ${block.page}, ${block.caption} (in ${sectionLabel(spec, section)})`);
    if (all.length === 0)
      throw new SpecwireError(
        "not_found",
        `${document} has no figure or table "${name}".`,
        "Give a label such as Figure 4.2, or a page.",
      );
    const problem =
      found.length > 1
        ? `"${name}" fits ${found.length} figures or tables of ${document}.`
        : `"${name}" is not on page ${page}.`;
    throw new SpecwireError("ambiguous", problem, `Give its label and page: ${list.join("; ")}.`);
  }
  const { section, block } = found[0]!;
  const shown = page ?? block.page;
  const band = block.kind === "table" ? block.bands?.[shown - block.page] : block.band;
  return {
    page: shown,
    sections: [section],
    band,
    caption: block.caption,
    extent: { page: block.page, lastPage: block.lastPage },
    notes: block.kind === "table" ? block.notes.filter((note) => (note.lastPage ?? note.page) !== shown) : [],
  };
}

function captionedAs(spec: Spec, name: string): Captioned[] {
  const reference = captionNamed(name);
  const blocksOf = (section: number): Captioned[] =>
    spec
      .blocks(section)
      .flatMap((block) => ("caption" in block && parseCaption(block.caption) ? { section, block } : []));
  if (reference) {
    return placesOfCaption(spec, reference, "").flatMap(([section, index]) => {
      const { table, text } = spec.pieces(section)[index]!;
      return blocksOf(section)
        .filter(({ block }) =>
          table ? block === table : block.kind === "figure" && `${text} `.startsWith(`${block.caption} `),
        )
        .slice(0, 1);
    });
  }
  const words = fingerprint(name);
  const holding = [...spec.headings.keys()]
    .flatMap(blocksOf)
    .filter(({ block }) => fingerprint(block.caption).includes(words));
  const exact = holding.filter(({ block }) => fingerprint(block.caption.replace(/^\S+ \S+/, "")) === words);
  return exact.length > 0 ? exact : holding;
}
