/** All that the index has of some pages, with marked ranges in it: what is then laid over the printed pages. */
import type { Spec } from "../../library/spec.ts";
import type { Located } from "../../model/document.ts";
import type { FullText } from "../../model/full-text.ts";
import type { TextInContext } from "../pictures/printed-text.ts";
import type { TextRange } from "./letters.ts";
import { SectionText } from "./section-text.ts";

/** @param ranges of the section's text */
export function contextOfRanges(spec: Spec, section: number, ranges: TextRange[], pages: Located): TextInContext {
  let context = "";
  const optional: TextRange[] = [];
  const marked = ranges.map(() => ({ start: Number.POSITIVE_INFINITY, end: 0 }));
  for (const neighbour of sectionsOnPages(spec, section, pages)) {
    const { text, units } = new SectionText(spec, neighbour);
    for (const unit of units.filter((own) => sharePages(own, pages))) {
      const shift = context.length - unit.start;
      context += `${text.slice(unit.start, unit.end)}\n`;
      for (const [index, { start, end }] of neighbour === section ? ranges.entries() : []) {
        if (end <= unit.start || unit.end <= start) continue;
        if (unit.repeats) optional.push({ start: unit.start + shift, end: unit.end + shift });
        marked[index]!.start = Math.min(marked[index]!.start, Math.max(start, unit.start) + shift);
        marked[index]!.end = Math.min(end, unit.end) + shift;
      }
    }
  }
  return { context, ranges: marked, optional };
}

/** @param range of the full text, within `section` and on `pages` */
export function contextOfOccurrence(
  spec: Spec,
  { text, spans }: FullText,
  section: number,
  range: TextRange,
  pages: Located,
): TextInContext {
  const { chapter } = spec.heading(section);
  const isThere = spans.map((span) => spec.heading(span.section).chapter === chapter && sharePages(span, pages));
  const from = spans[isThere.indexOf(true)]!.start;
  const context = text.slice(from, spans[isThere.lastIndexOf(true) + 1]?.start);
  return { context, ranges: [{ start: range.start - from, end: range.end - from }] };
}

/** Those of the section's own file. */
function sectionsOnPages({ headings }: Spec, section: number, { page, lastPage = page }: Located): number[] {
  const isInFile = (index: number): boolean =>
    index in headings && headings[index]!.chapter === headings[section]!.chapter;
  let [first, last] = [section, section];
  while (isInFile(first - 1) && headings[first]!.page >= page) first--;
  while (isInFile(last + 1) && headings[last + 1]!.page <= lastPage) last++;
  return Array.from({ length: last - first + 1 }, (_, step) => first + step);
}

export function sharePages(a: Located, b: Located): boolean {
  return a.page <= (b.lastPage ?? b.page) && b.page <= (a.lastPage ?? a.page);
}
