import type { SectionFacts } from "../../documents/section-facts.ts";
import { type Citation, formatCitation } from "../../model/citation.ts";
import type { Evidence } from "../../search/pack.ts";
import { count, someOf } from "../wording.ts";

export interface SearchResult {
  /** False for the related passages that follow the main results. */
  main: boolean;
  score: number;
  citation: Citation;
  text: string;
  /** Whether `text` is all of the section's own text. */
  whole: boolean;
  sectionChars: number;
  subsections: number;
  facts: SectionFacts;
}

export function toResult({ spec, section, main, score, citation, text, whole }: Evidence): SearchResult {
  const { stored } = spec;
  return {
    main,
    score: Number(score.toFixed(2)),
    citation,
    text,
    whole,
    sectionChars: stored.outline.sizes[section]!,
    subsections: stored.layout.sectionEnd[section]! - section - 1,
    facts: stored.section(section).facts,
  };
}

export function renderResult(result: SearchResult, rank: number): string {
  const { main, citation, text, whole, sectionChars, subsections } = result;
  // The Volume and Part are in the citation already.
  const path = citation.path.filter((heading) => !citation.part || !/^Vol|Core Specification$/.test(heading));
  const title = citation.title.includes(citation.document) ? [] : [citation.title];
  const extent = whole ? "whole section" : `excerpt of ${sectionChars} chars`;
  const details = [
    citation.link.includes(citation.file) ? citation.link : `${citation.file} ${citation.link}`,
    `score ${result.score.toFixed(2)}`,
    main && (subsections > 0 ? `${extent} without its ${count(subsections, "subsection")}` : extent),
    main && describeFacts(result.facts),
  ];
  const lines = [
    `## ${main ? `${rank}.` : "Related:"} ${formatCitation(citation)}`,
    (main ? [...title, ...path] : path.slice(-1)).join(" > "),
    details.filter(Boolean).join(" · "),
    text,
  ];
  return lines.filter(Boolean).join("\n");
}

function describeFacts({ requirements, values, valueCount, tables, figures }: SectionFacts): string {
  const pictures = (labels: string[], noun: string): string =>
    labels.length > 2 || labels.includes(noun) ? count(labels.length, noun) : labels.join(", ");
  return [
    Object.entries(requirements)
      .map(([keyword, uses]) => `${uses} ${keyword}`)
      .join(", "),
    valueCount > 3 ? count(valueCount, "hex value") : someOf(values, 3),
    pictures(tables, "table"),
    pictures(figures, "figure"),
  ]
    .filter(Boolean)
    .join("; ");
}
