/** Follows what a text points to: places in its own document, and the documents that it cites. */
import { KEYS } from "../documents/keys.ts";
import { referencesIn, type TextReference } from "../documents/references.ts";
import type { Spec } from "../library/spec.ts";
import type { Piece } from "../model/pieces.ts";
import { CitedDocuments } from "./cited-documents.ts";
import { placeCited, targetIn } from "./cited-places.ts";
import type { PieceRange } from "./read-section.ts";
import { isTestSuite, subjectOfTests } from "./tests/test-cases.ts";
import type { TestLink } from "./tests/trace.ts";

export interface CrossReference {
  /** As the text has it. */
  text: string;
  /** Missing if it points to a document that is not in the library. */
  spec?: Spec;
  /** Missing if it points to a whole document, or to a place that was not found. */
  section?: number;
  /** What the references say of the other document. */
  entry?: string;
  /** The version that is cited, where the library lacks it. A section was then found by its title. */
  absentVersion?: string;
}

export interface FollowedReference {
  reference: TextReference;
  /** Missing if nothing is known of the place. */
  target?: CrossReference;
  /** The other document that it points into. */
  document?: CrossReference;
}

/**
 * @param available one version of each specification, and the others after those
 * @param piecesOf the text that the ranges count in
 */
export function crossReferencesIn(
  spec: Spec,
  ranges: PieceRange[],
  available: () => Spec[],
  piecesOf = (section: number): Piece[] => spec.pieces(section),
): CrossReference[] {
  const shown = new Set(ranges.map(({ section }) => section));
  const documents = new CitedDocuments(spec, available);
  const found = new Map<string, CrossReference>();
  for (const { section, from, to } of ranges) {
    const pieces = piecesOf(section).slice(from, to);
    for (const { text } of pieces.filter(({ kind }) => kind !== "code")) {
      for (const { target, document } of followReferences(spec, section, text, documents)) {
        // Without a document, it points into this one.
        if (target && (document || !shown.has(target.section!))) found.set(target.text, target);
        if (document?.entry) found.set(document.text, document);
      }
    }
  }
  return [...found.values()];
}

/** A test case's references to an absent version lead where its links do, which weigh the titles of the whole suite. */
export function asLinked(references: CrossReference[], links: TestLink[]): CrossReference[] {
  return references.map((found) => {
    const { text, absentVersion } = found;
    const link = absentVersion && links.find(({ reference }) => reference.text === text);
    return link ? { text, ...link.place, absentVersion } : found;
  });
}

/** @param text a paragraph, row or cell of the section */
export function followReferences(
  spec: Spec,
  section: number,
  text: string,
  documents: CitedDocuments,
): FollowedReference[] {
  const { part, role } = spec.heading(section);
  if (role === "contents" || role === "history") return [];
  const follow = (reference: TextReference): Omit<FollowedReference, "reference"> => {
    const { text: written, volume } = reference;
    // A number that fails here may be meant of some other document; a volume is always the Core's.
    const own = reference.source && !volume ? undefined : targetIn(spec, reference, part);
    if (own !== undefined) return { target: { text: written, spec, section: own } };
    const source = reference.source ?? (volume ? "Core" : undefined);
    if (!source) return {};
    const cited = documents.get(source, part);
    const { entry, absentVersion } = cited;
    const document = { text: source, entry, spec: cited.spec };
    const place = placeCited(cited, reference, () => wordsAround(spec, section, text));
    if (place) return { document, target: { text: written, ...place, absentVersion } };
    if (reference.kind !== "document" && absentVersion) return { document, target: { text: written, absentVersion } };
    return { document, target: volume && !reference.source ? { text: written } : undefined };
  };
  return referencesIn(text).map((reference) => ({ reference, ...follow(reference) }));
}

/** What tells which section is meant. A test suite lists bare numbers, and says in its titles what they are about. */
function wordsAround(spec: Spec, section: number, text: string): string {
  return isTestSuite(spec) ? `${subjectOfTests(spec, section)} ${text}` : text;
}

/** The sections of its own document that refer to a section, or to a table or figure in it. */
export function referrersOf(spec: Spec, section: number): number[] {
  return spec.places(KEYS.referrers(section)).map(([referrer]) => referrer);
}
