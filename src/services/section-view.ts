/** A section as a screen shows it: blocks of runs, with references as links and the marked text. */
import type { TextReference } from "../documents/references.ts";
import { type Spec, WHOLE_DOCUMENT } from "../library/spec.ts";
import { type Citation, documentName, headingText } from "../model/citation.ts";
import { placesOfCaption } from "../reading/captions.ts";
import { CitedDocuments } from "../reading/cited-documents.ts";
import { followReferences } from "../reading/cross-references.ts";
import { sectionName } from "../reading/find-section.ts";
import type { TextRange } from "../reading/marks/letters.ts";
import { type Run, runsOf } from "../reading/marks/runs.ts";
import { type LaidBlock, SectionText, type TextUnit } from "../reading/marks/section-text.ts";
import { errataNotes } from "./editions.ts";
import { citableSpecs } from "./names.ts";
import {
  addressOf,
  hasPictures,
  type MarkOutcome,
  markedPages,
  outcomeOf,
  type Place,
  placeOf,
  resolvePlace,
  resolveSpecAt,
} from "./places.ts";
import type { Call } from "./runtime.ts";

/** Where a reference leads. One that cannot be followed has only a `title`, which says what is known of it. */
export interface ReferenceLink {
  place?: Place;
  title: string;
}

export type Runs = Run<ReferenceLink>[];

export interface SectionLink {
  place: Place;
  label: string;
}

export interface ShownSection {
  place: Place;
  /** 0 for the one asked for. */
  depth: number;
  heading: Runs;
  citation: Citation;
  blocks: LaidBlock<Runs>[];
}

export interface SectionView {
  /** The section's place in the outline. */
  position: number;
  hasPictures: boolean;
  /** Of the marked text, or else of the section. */
  citation: Citation;
  outcome: MarkOutcome;
  notes: string[];
  readingProblems: string[];
  /** The sections around it, from the outermost. */
  above: SectionLink[];
  /** It, and its subsections if all fit a screen's page. */
  sections: ShownSection[];
  /** Its subsections, if they do not. */
  below: SectionLink[];
  previous?: SectionLink;
  next?: SectionLink;
}

export interface OutlineView {
  spec: string;
  name: string;
  title: string;
  /** In reading order. `name` fetches the section. */
  rows: { name: string; number: string; title: string; parent: number; page: number }[];
}

/** Of a section that is shown with its subsections: about eight printed pages. */
const MAX_WHOLE_CHARS = 20_000;

export async function viewSection(call: Call, place: Place): Promise<SectionView> {
  const resolved = await resolvePlace(call, place);
  const { spec, snapshot, section: root, text, parts } = resolved;
  const shown = isShownWhole(spec, root) ? spec.subtree(root) : [root];
  const cited = new CitedDocuments(spec, () => citableSpecs(snapshot, call));
  const linkTo = (section: number): SectionLink => ({
    place: placeOf(spec, section),
    label: headingText(spec.heading(section)),
  });
  const above = ancestorsOf(spec, root);
  const below = shown.length > 1 ? [] : spec.children(root);
  const ownText = spec.cite(root, text.pagesOf({ start: 0, end: text.text.length }));
  const [previous, next] = [sectionBefore(spec, root), shown.at(-1)! + 1];
  return {
    position: root,
    hasPictures: hasPictures(spec, root),
    citation: spec.cite(root, markedPages(resolved)),
    outcome: outcomeOf(parts),
    notes: errataNotes(spec, shown),
    readingProblems: below.length > 0 ? (ownText.readingProblems ?? []) : spec.problemsUnder(root),
    above: above.map(linkTo),
    sections: shown.map((section) => ({
      place: placeOf(spec, section),
      depth: spec.ancestry(section).length - above.length - 1,
      citation: spec.cite(section),
      ...(section === root
        ? showText(spec, section, text, parts.flat(), cited)
        : showText(spec, section, new SectionText(spec, section), [], cited)),
    })),
    below: below.map(linkTo),
    previous: previous === undefined ? undefined : linkTo(previous),
    next: next < spec.headings.length ? linkTo(next) : undefined,
  };
}

export async function viewOutline(call: Call, place: Pick<Place, "spec" | "page">): Promise<OutlineView> {
  const { spec } = await resolveSpecAt(call, place.spec, place.page);
  const { identity } = spec;
  return {
    spec: addressOf(spec),
    name: documentName(identity),
    title: identity.title,
    rows: spec.derived(outlineRows),
  };
}

function outlineRows(spec: Spec): OutlineView["rows"] {
  return spec.headings.map(({ number, title, parent, page }, section) => {
    // "Appendix B: Codes" has its number in it.
    const own = headingText({ number, title }) === title ? "" : number;
    return { name: sectionName(spec, section), number: own, title, parent, page };
  });
}

function isShownWhole(spec: Spec, section: number): boolean {
  return spec.sizeWithSubsections(section) <= MAX_WHOLE_CHARS;
}

function ancestorsOf(spec: Spec, section: number): number[] {
  const { parent } = spec.heading(section);
  return parent === WHOLE_DOCUMENT ? [] : [...ancestorsOf(spec, parent), parent];
}

/** The one whose page ends where this one begins. */
function sectionBefore(spec: Spec, section: number): number | undefined {
  if (section === 0) return undefined;
  const around = ancestorsOf(spec, section - 1);
  return around.find((above) => !spec.contains(above, section) && isShownWhole(spec, above)) ?? section - 1;
}

function showText(
  spec: Spec,
  section: number,
  { text, heading, blocks }: SectionText,
  marks: TextRange[],
  cited: CitedDocuments,
): Pick<ShownSection, "heading" | "blocks"> {
  const show = (unit: TextUnit, links: (TextRange & { link: ReferenceLink })[] = []): Runs => {
    const own = marks.filter(({ start, end }) => start < unit.end && unit.start < end);
    const shifted = own.map(({ start, end }) => ({ start: start - unit.start, end: end - unit.start }));
    return runsOf(text.slice(unit.start, unit.end), shifted, links);
  };
  const linked = (unit: TextUnit): Runs => show(unit, linksIn(spec, section, text.slice(unit.start, unit.end), cited));
  const showBlock = (block: LaidBlock): LaidBlock<Runs> => {
    switch (block.kind) {
      case "table": {
        const rows = block.rows.map((cells) => cells.map((cell) => ({ ...cell, text: linked(cell.text) })));
        const header = block.header.map((cell) => show(cell));
        return { ...block, caption: show(block.caption), header, rows, notes: block.notes.map(linked) };
      }
      case "figure":
        return { ...block, caption: show(block.caption), text: show(block.text) };
      case "code":
        return { ...block, text: show(block.text) };
      default:
        return { ...block, text: linked(block.text) };
    }
  };
  return { heading: show(heading), blocks: blocks.map(showBlock) };
}

function linksIn(
  spec: Spec,
  section: number,
  text: string,
  cited: CitedDocuments,
): (TextRange & { link: ReferenceLink })[] {
  return followReferences(spec, section, text, cited).flatMap(({ reference, target, document }) => {
    const { start, end, kind } = reference;
    if (target?.spec && target.section !== undefined) {
      const label = `${documentName(target.spec.identity)}, ${headingText(target.spec.heading(target.section))}`;
      const title = target.absentVersion ? `${label} (cites version ${target.absentVersion}, matched by title)` : label;
      const quote = captionIn(target.spec, target.section, reference);
      return { start, end, link: { place: { ...placeOf(target.spec, target.section), quote }, title } };
    }
    if (target) {
      const missing = target.absentVersion ? `It cites version ${target.absentVersion}, which` : "That document";
      return { start, end, link: { title: `${missing} is not in the library.` } };
    }
    if (kind !== "document" || !document?.entry) return [];
    return { start, end, link: { place: document.spec && { spec: addressOf(document.spec) }, title: document.entry } };
  });
}

/** That of the table or figure which a reference means, to be marked when the link is followed. */
function captionIn(spec: Spec, section: number, reference: TextReference): string | undefined {
  if (reference.kind !== "table" && reference.kind !== "figure") return undefined;
  const place = placesOfCaption(spec, reference, "").find(([own]) => own === section);
  const piece = place && spec.pieces(section)[place[1]];
  return piece?.table?.caption ?? piece?.text.split(" ⟨")[0];
}
