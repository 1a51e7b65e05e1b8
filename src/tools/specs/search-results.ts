import type { SectionFacts } from "../../documents/section-facts.ts";
import { formatCitation } from "../../model/citation.ts";
import type { Evidence } from "../../search/pack/selection.ts";
import { AGENT } from "../../services/audience.ts";
import { count, someOf } from "../../services/wording.ts";

export interface SearchResult extends Omit<Evidence, "spec" | "section"> {
  sectionChars: number;
  subsections: number;
  facts: SectionFacts;
}

/** More than these are only counted. */
const MAX_LISTED = { pictures: 2, values: 3 };

export function toResult({ spec, section, main, opensDocument, score, citation, text, whole }: Evidence): SearchResult {
  return {
    main,
    opensDocument,
    score: Number(score.toFixed(2)),
    citation,
    text,
    whole,
    sectionChars: spec.size(section),
    subsections: spec.subsectionCount(section),
    facts: spec.facts(section),
  };
}

export function renderResult(result: SearchResult, rank: number, audience = AGENT): string {
  const { main, citation, text, whole, sectionChars, subsections } = result;
  const link = citation.link.includes(citation.file) ? citation.link : `${citation.file} ${citation.link}`;
  if (!main) {
    const lines = [
      audience.heading(2, `Related: ${formatCitation(citation)}`),
      citation.path.at(-1),
      result.opensDocument && link,
      text,
    ];
    return lines.filter(Boolean).join("\n");
  }
  // The Volume and Part are in the citation already.
  const path = citation.path.filter((heading) => !citation.part || !/^Vol|Core Specification$/.test(heading));
  const title = citation.title.includes(citation.document) ? [] : [citation.title];
  const extent = whole ? "whole section" : `excerpt of ${sectionChars} chars`;
  const details = [
    link,
    `score ${result.score.toFixed(2)}`,
    subsections > 0 ? `${extent} without its ${count(subsections, "subsection")}` : extent,
    describeFacts(result.facts),
  ];
  const lines = [
    audience.heading(2, `${rank}. ${formatCitation(citation)}`),
    [...title, ...path].join(" > "),
    details.filter(Boolean).join(" · "),
    text,
  ];
  return lines.filter(Boolean).join("\n");
}

function describeFacts({ requirements, values, valueCount, tables, figures }: SectionFacts): string {
  const pictures = (labels: string[], noun: string): string =>
    labels.length > MAX_LISTED.pictures || labels.includes(noun) ? count(labels.length, noun) : labels.join(", ");
  return [
    Object.entries(requirements)
      .map(([keyword, uses]) => `${uses} ${keyword}`)
      .join(", "),
    valueCount > MAX_LISTED.values ? count(valueCount, "hex value") : someOf(values, MAX_LISTED.values),
    pictures(tables, "table"),
    pictures(figures, "figure"),
  ]
    .filter(Boolean)
    .join("; ");
}
