import type { Page } from "./pages.ts";

const ROMAN = /^(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})$/;

/** A number in a header or footer is the page's when the pages around it count along. */
export function printedPageNumbers(pages: Page[]): Record<number, string> {
  const tokens = pages.map((page) => page.furniture.flatMap((text) => text.split(/[\s|/]+/)));
  const numbers = tokens.map((words) => words.filter((word) => /^\d{1,5}$/.test(word)).map(Number));
  const printed: Record<number, string> = {};
  pages.forEach((page, index) => {
    const support = (value: number): number =>
      [-2, -1, 1, 2].filter((step) => numbers[index + step]?.includes(value + step)).length;
    const counted = numbers[index]!.filter(
      (value) => support(value) >= Math.min(2, pages.length - 1) && support(value) > 0,
    );
    const roman = tokens[index]!.find((word) => ROMAN.test(word) && (word.length > 1 || page.furniture.includes(word)));
    const shown = counted.includes(page.number) ? page.number : counted.sort((a, b) => support(b) - support(a))[0];
    const label = String(shown ?? (tokens[index]!.includes(page.label) ? page.label : (roman ?? "")));
    if (label && label !== String(page.number)) printed[page.number] = label;
  });
  return printed;
}
