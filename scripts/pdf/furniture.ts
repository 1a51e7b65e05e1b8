import type { Strip } from "./flow.ts";
import type { Pen } from "./pen.ts";
import { textStrips } from "./prose.ts";
import { FONTS, PAGE } from "./style.ts";

/** A line of a running header or footer: its left end alone, or both ends. */
export type MarginLine = string | [left: string, right: string];

export function drawHeader(pen: Pen, lines: MarginLine[]): void {
  const ruleY = PAGE.top - 18;
  drawLines(pen, lines, ruleY - lines.length * FONTS.margin.leading - 2);
  if (lines.length > 0) pen.rule(PAGE.left, ruleY, PAGE.right, ruleY);
}

export function drawFooter(pen: Pen, lines: MarginLine[]): void {
  drawLines(pen, lines, PAGE.bottom + 30);
}

function drawLines(pen: Pen, lines: MarginLine[], top: number): void {
  for (const [index, line] of lines.entries()) {
    const [left, right] = typeof line === "string" ? [line, ""] : line;
    const y = top + index * FONTS.margin.leading;
    pen.text(left, FONTS.margin, PAGE.left, y);
    pen.text(right, FONTS.margin, PAGE.right, y, "right");
  }
}

export function titlePageStrips(title: string, lines: string[]): Strip[] {
  return [{ height: 110, draw() {} }, ...textStrips(title, FONTS.title), ...lines.flatMap((line) => textStrips(line))];
}
