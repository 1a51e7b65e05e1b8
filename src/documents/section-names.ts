import type { Heading } from "../model/document.ts";

/** A section as people cite it: "§4.2.1", "Vol 3, Part F, 3.4.1.1", "[Vol 3] Part F, Section 3.4.1.1". */
export interface SectionName {
  number: string;
  volume?: string;
  part?: string;
  /** With "§", "Section" or a Part, and so not just a number. */
  explicit: boolean;
  /** As typed. */
  text: string;
}

const PART = String.raw`(?:\[?Vol(?:ume|\.)?\s*(?<volume>\d+)\]?[,\s]*)?(?:Part\s+(?<part>[A-Z])\b\]?[,:\s]*)?`;
const MARKER = String.raw`(?<marker>§+\s*|(?:sections?|sect?\.?|clauses?|chapters?)\s*)?`;
const NUMBER = String.raw`(?<number>\d{1,3}(?:\.\d{1,3})*|[A-Z](?:\.\d{1,3})+)`;
const SECTION_NAME = new RegExp(String.raw`(?<![\w.-])${PART}${MARKER}${NUMBER}(?![\w-]|\.\d)`, "gi");

/** Each thing in the text that could be a section's number. A bare integer is not one. */
export function sectionNamesIn(text: string): SectionName[] {
  // Where a list that began with a plural goes on.
  let listEnd = -1;
  return [...text.matchAll(SECTION_NAME)].flatMap((match) => {
    const { volume, part, marker, number = "" } = match.groups!;
    const isListed = listEnd >= 0 && /^(?:,|,? (?:and|or)) $/.test(text.slice(listEnd, match.index));
    listEnd = isListed || /^§§|s\s*$/i.test(marker ?? "") ? match.index + match[0].length : -1;
    const explicit = Boolean(marker || part || isListed);
    if (!explicit && !number.includes(".")) return [];
    return { number: number.toUpperCase(), volume, part: part?.toUpperCase(), explicit, text: match[0] };
  });
}

export function isNamed(heading: Heading, { number, volume, part }: SectionName): boolean {
  return (
    heading.number === number &&
    (!volume || heading.part.startsWith(`Vol ${volume},`)) &&
    (!part || heading.part.endsWith(`Part ${part}`))
  );
}
