/** Finds the place that a reference means. A number counts only in the version that is cited. */
import { groupBy } from "../documents/grouping.ts";
import { sectionFinder, type TextReference } from "../documents/references.ts";
import type { Spec } from "../library/spec.ts";
import { termsOf } from "../library/terms.ts";
import { compareVersions } from "../library/versions.ts";
import { placesOfCaption } from "./captions.ts";
import type { CitedDocument } from "./cited-documents.ts";
import { sectionByTitle } from "./section-by-title.ts";

export interface CitedPlace {
  spec: Spec;
  section: number;
}

/** The share of a title that the words around a reference must hold: if it has the number cited, and if it moved. */
const AGREEMENT = { sameNumber: 0.5, moved: 0.6 };
/** New sections push a later one's number up by a few. A title further off is another section's. */
const MAX_SHIFT = 2;
/** They would fit any text, and so confirm nothing. */
const EMPTY_WORDS = "general introduction overview description requirements procedure section";

/** By its number, which is right in the citing document itself and in the version that it cites. */
export function targetIn(spec: Spec, reference: TextReference, part: string): number | undefined {
  const found =
    reference.kind === "table" || reference.kind === "figure"
      ? [...new Set(placesOfCaption(spec, reference, part).map(([section]) => section))]
      : spec.derived(sectionFinder)(reference, part);
  return found.length === 1 ? found[0] : undefined;
}

/** @param around the words that say what the reference is about */
export function placeCited(
  { spec, versions, absentVersion }: CitedDocument,
  reference: TextReference,
  around: () => string,
): CitedPlace | undefined {
  if (!spec || reference.kind === "document") return undefined;
  if (!absentVersion || reference.kind === "part") {
    const section = targetIn(spec, reference, "");
    return section === undefined ? undefined : { spec, section };
  }
  if (reference.kind !== "section") return undefined;
  const terms = new Set(termsOf(around()));
  // An absent version is mostly an old one, whose numbers the oldest at hand keeps best.
  for (const version of versions.toSorted((a, b) => compareVersions(a.identity, b.identity))) {
    const section = sectionFitting(version, reference, terms);
    if (section === undefined) continue;
    const current = version === spec ? section : sectionByTitle(spec, version.heading(section));
    return current === undefined ? { spec: version, section } : { spec, section: current };
  }
  return undefined;
}

/** Of the sections at or near the number cited, the one whose title the words around the reference repeat. */
function sectionFitting(spec: Spec, reference: TextReference, terms: Set<string>): number | undefined {
  const scored = (number: string, needed: number): { section: number; share: number }[] => {
    const section = targetIn(spec, { ...reference, number }, "");
    const share = section === undefined ? 0 : agreement(spec, section, terms);
    return section !== undefined && share >= needed ? [{ section, share }] : [];
  };
  const [best, second] = [
    ...scored(reference.number, AGREEMENT.sameNumber),
    ...shiftedNumbers(reference.number).flatMap((number) => scored(number, AGREEMENT.moved)),
  ].sort((a, b) => b.share - a.share);
  const isClear = best?.share !== second?.share || (best && spec.heading(best.section).number === reference.number);
  return isClear ? best?.section : undefined;
}

/** "4.27.1" gives "5.27.1", "4.28.1", "4.27.2" and so on. */
function shiftedNumbers(number: string): string[] {
  const steps = number.split(".");
  const shifts = Array.from({ length: MAX_SHIFT }, (_, index) => index + 1);
  return steps.flatMap((step, at) => shifts.map((shift) => steps.with(at, String(Number(step) + shift)).join(".")));
}

/** From 0 to 1. A word that few of the document's titles have counts for more. */
function agreement(spec: Spec, section: number, terms: Set<string>): number {
  const holders = spec.derived(sectionsByTitleTerm);
  const weight = (some: string[]): number =>
    some.reduce((sum, term) => sum + Math.log(1 + spec.headings.length / holders.get(term)!.length), 0);
  const title = titleTerms(spec, section);
  return weight(title.filter((term) => terms.has(term))) / (weight(title) || 1);
}

function titleTerms(spec: Spec, section: number): string[] {
  const empty = termsOf(EMPTY_WORDS);
  return [...new Set(termsOf(spec.heading(section).title))].filter((term) => !empty.includes(term));
}

function sectionsByTitleTerm(spec: Spec): Map<string, number[]> {
  return groupBy(spec.headings.keys(), (section) => titleTerms(spec, section));
}
