import type { VNode } from "preact";
import { type Citation, formatCitation } from "../../../model/citation.ts";
import { citationHref } from "../specs/links.ts";
import { CopyButton } from "./controls.tsx";

interface CitationLinkProps {
  citation: Citation;
  /** Is marked at the place that the link leads to. */
  quote?: string;
  /** In place of the citation's own address. */
  href?: string;
}

/** A citation that leads to its place, and copies in one click. */
export function CitationLink({ citation, quote, href = citationHref(citation, quote) }: CitationLinkProps): VNode {
  const text = formatCitation(citation);
  return (
    <span class="citation">
      <a href={href}>{text}</a>
      <CopyButton text={text} label="Copy the citation" iconOnly />
    </span>
  );
}
