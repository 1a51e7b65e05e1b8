/** Reads a section of a named document, or lists its sections. */

import { fingerprint } from "../documents/clean-text.ts";
import { type Spec, WHOLE_DOCUMENT } from "../library/spec.ts";
import { type Citation, documentName, formatCitation } from "../model/citation.ts";
import { SpecwireError } from "../model/errors.ts";
import type { CrossReference } from "../reading/cross-references.ts";
import { findSection, sectionLabel, sectionName } from "../reading/find-section.ts";
import { type OutlineRow, outlineRow, sectionsBelow } from "../reading/outline.ts";
import { type ListPage, type PageRequest, pageByCursor } from "../reading/paging.ts";
import { readSection, type SectionReadOptions } from "../reading/read-section.ts";
import { testKey } from "../reading/tests/test-ids.ts";
import { audienceOf } from "./audience.ts";
import { errataNotes } from "./editions.ts";
import { citableSpecs, resolveSpec, specName } from "./names.ts";
import type { Call } from "./runtime.ts";
import type { ListedTest } from "./test-wording.ts";
import { shortened } from "./wording.ts";

/** Of each list under a section's text. */
const MAX_LISTED = 25;
/** Of an entry in a document's references, which is enough for its title and version. */
const MAX_ENTRY_CHARS = 140;

export interface ReferenceTarget {
  text: string;
  /** The arguments that fetch it; `spec` only for another document. */
  spec?: string;
  section?: string;
  title?: string;
  entry?: string;
  /** The version that is cited, where the library lacks it. A section was then found by its title. */
  absentVersion?: string;
}

export interface ShortList<T> {
  items: T[];
  more: number;
}

export interface SectionAnswer {
  notes: string[];
  readingProblems: string[];
  citation: Citation;
  text: string;
  totalChars: number;
  nextCursor?: string;
  /** Where they were left out. */
  subsections: ShortList<string>;
  references: ShortList<ReferenceTarget>;
  referredToBy: ShortList<string>;
  /** If the name was the id of one. */
  testCase?: ListedTest;
}

export interface OutlineAnswer {
  notes: string[];
  readingProblems: string[];
  /** The document or section whose outline this is. */
  of: string;
  depth: number;
  sections: ListPage<OutlineRow>;
}

/** One page of a section, with what it refers to and what refers to it. */
export async function getSection(
  call: Call,
  named: { spec: string; section: string },
  options: SectionReadOptions,
): Promise<SectionAnswer> {
  const resolved = await resolveSpec(call, named.spec);
  const test = testKey(named.section)
    ? await (await import("./tests.ts")).openTest(call, resolved, named.section)
    : undefined;
  const { snapshot } = resolved;
  const { spec, notes } = test ?? resolved;
  const { asLinked, crossReferencesIn, referrersOf } = await import("../reading/cross-references.ts");
  const root = findSection(spec, named.section);
  const { heading, most } = audienceOf(call);
  const { ranges, ...page } = readSection(spec, root, { ...options, heading, ...test?.view });
  const shown = ranges.map(({ section }) => section);
  const label = (section: number): string => sectionLabel(spec, section);
  const references = crossReferencesIn(spec, ranges, () => citableSpecs(snapshot, call), test?.view.piecesOf);
  return {
    notes: [...notes, ...errataNotes(spec, shown)],
    readingProblems: options.subsections ? spec.problemsUnder(root) : [],
    ...page,
    subsections: shortList(options.subsections ? [] : spec.children(root), label, most(MAX_LISTED)),
    references: shortList(
      asLinked(references, test?.links ?? []),
      (reference) => targetOf(reference, spec),
      most(MAX_LISTED),
    ),
    referredToBy: shortList(options.cursor ? [] : referrersOf(spec, root), label, most(MAX_LISTED)),
    ...(test ? { testCase: test.listed } : {}),
  };
}

export async function getOutline(
  call: Call,
  { spec: name, parent, depth }: { spec: string; parent?: string; depth: number },
  page: PageRequest<OutlineRow>,
): Promise<OutlineAnswer> {
  const { spec, notes } = await resolveSpec(call, name);
  const root = parent ? findSection(spec, parent) : WHOLE_DOCUMENT;
  const binding = [spec.hash, "outline", root, depth];
  const sections = pageByCursor(sectionsBelow(spec, root, depth), binding, (entry) => outlineRow(spec, entry), page);
  const of = parent ? formatCitation(spec.cite(root)) : `${documentName(spec.identity)} (${spec.file})`;
  return { notes, readingProblems: spec.problemsUnder(root), of, depth, sections };
}

/** The names of the sections that fit what is typed of one. */
export async function suggestSections(call: Call, name: string, typed: string): Promise<string[]> {
  try {
    const { spec } = await resolveSpec(call, name);
    const [isNumber, letters] = [/^[\d.]+$/.test(typed), fingerprint(typed)];
    const fits = (section: number): boolean =>
      isNumber
        ? spec.heading(section).number.startsWith(typed)
        : fingerprint(sectionLabel(spec, section)).includes(letters);
    return spec
      .subtree(WHOLE_DOCUMENT)
      .filter((section) => spec.heading(section).role === "body" && fits(section))
      .map((section) => sectionName(spec, section));
  } catch (error) {
    if (error instanceof SpecwireError) return []; // the document's name is not finished
    throw error;
  }
}

function shortList<T, R>(all: T[], show: (item: T) => R, limit: number): ShortList<R> {
  return { items: all.slice(0, limit).map(show), more: Math.max(0, all.length - limit) };
}

function targetOf({ text, spec, section, entry, absentVersion }: CrossReference, from: Spec): ReferenceTarget {
  const isFound = spec !== undefined && section !== undefined;
  return {
    text,
    spec: spec && spec !== from ? specName(spec) : undefined,
    section: isFound ? sectionName(spec, section) : undefined,
    title: isFound ? spec.heading(section).title : undefined,
    entry: entry && shortened(entry, MAX_ENTRY_CHARS),
    absentVersion,
  };
}
