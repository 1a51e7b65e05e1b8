/** Finds a quote in the section that it was taken from, as answers give it: with cuts, page marks and Markdown rows. */
import { CUT } from "../excerpt.ts";
import { Letters, type TextRange } from "./letters.ts";
import type { SectionText } from "./section-text.ts";

const PAGE_MARK = /\[(?:table on )?pp?\. [\d–]+\]/g;
/** A figure's piece has the words that are drawn in it after its caption. */
const BETWEEN_PARTS = /[\n⟨⟩]/;

/**
 * For each part of the quote, where it stands: nowhere, or at several places if nothing tells which is meant.
 * @param isAllowed whether a range is on the pages that were cited
 */
export function rangesOfQuote(
  section: SectionText,
  quote: string,
  isAllowed = (_: TextRange): boolean => true,
): TextRange[][] {
  const letters = new Letters(section.text);
  const parts = quote.replace(PAGE_MARK, "\n").replaceAll(CUT, "\n").split(BETWEEN_PARTS);
  const found = parts
    .filter((part) => /[\p{L}\p{N}]/u.test(part))
    .map((part) => preferred(letters.find(part), [isAllowed, (range) => fillsUnits(section, range)]))
    .map((ranges) => ranges.map((range) => withSigns(section, range)));
  return found.map((ranges, index) => {
    const [before, after] = [found[index - 1], found[index + 1]];
    if (ranges.length > 1 && before?.length === 1) found[index] = nearest(ranges, before[0]!.end);
    else if (ranges.length > 1 && after?.length === 1) found[index] = nearest(ranges, after[0]!.start);
    return found[index]!;
  });
}

function preferred(ranges: TextRange[], tests: ((range: TextRange) => boolean)[]): TextRange[] {
  return tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), ranges);
}

function nearest(ranges: TextRange[], offset: number): TextRange[] {
  const distance = ({ start, end }: TextRange): number => Math.min(Math.abs(start - offset), Math.abs(end - offset));
  return ranges.toSorted((a, b) => distance(a) - distance(b)).slice(0, 1);
}

/** Whether it is whole paragraphs or cells, and not the same words within a longer one. */
function fillsUnits(section: SectionText, range: TextRange): boolean {
  const { start, end } = withSigns(section, range);
  return (
    /^[^\p{L}\p{N}]*$/u.test(section.text.slice(section.text.lastIndexOf("\n", start) + 1, start)) &&
    section.text[end] === "\n"
  );
}

/** With the full stop or bracket that follows its last word. */
function withSigns({ text }: SectionText, { start, end }: TextRange): TextRange {
  return { start, end: end + /^[.:;,)\]}”"’]*/.exec(text.slice(end, end + 4))![0].length };
}
