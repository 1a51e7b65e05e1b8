import { keywordsIn } from "../../documents/requirements.ts";
import type { StoredDocument } from "../../library/store/stored-document.ts";
import { ancestry } from "../../model/citation.ts";
import { labelsIn } from "../../protocols/mqtt/labels.ts";
import type { QueryPart } from "../query.ts";

export interface Narrowing {
  /** Only this section and those below it. */
  within?: number;
  normativeOnly: boolean;
}

const normativeSections = new WeakMap<StoredDocument, boolean[]>();

/** Says which sections of a standard are searched for a part of a query. */
export function searchedSections(
  stored: StoredDocument,
  { within, normativeOnly }: Narrowing,
): (section: number, part: QueryPart) => boolean {
  const { headings } = stored.outline;
  if (normativeOnly && !normativeSections.has(stored))
    normativeSections.set(
      stored,
      headings.map((_, section) => statesRequirements(stored, section)),
    );
  return (section, part) => {
    const { number } = headings[section]!;
    // Appendix B repeats the chapters' statements without their conditions.
    const isWithin =
      within === undefined
        ? number !== "" && (number !== "B" || /appendix b\b/i.test(part.text))
        : section >= within && section < stored.layout.sectionEnd[within]!;
    return isWithin && (!normativeOnly || normativeSections.get(stored)![section]!);
  };
}

function statesRequirements(stored: StoredDocument, section: number): boolean {
  if (ancestry(stored.outline.headings, section).some(({ title }) => /non.normative/i.test(title))) return false;
  return stored.section(section).pieces.some(({ text }) => isNormative(text));
}

/** 5.0 words many rules as "It is a Protocol Error to …", with neither keyword nor label. */
function isNormative(text: string): boolean {
  if (/^Non.normative/i.test(text)) return false;
  return (
    labelsIn(text).length > 0 ||
    keywordsIn(text, "capitals").length > 0 ||
    /\bis a (?:Protocol Error|Malformed Packet)/.test(text)
  );
}
