import type { Line } from "./lines.ts";
import { linesIn, type Page } from "./pages.ts";

/** Strips the line numbers that drafts and OASIS standards print in the left margin. */
export function removeLineNumbers(pages: Page[]): void {
  const numberOf = (line: Line): number => Number(/^\d+(?= |$)/.exec(line.text)?.[0] ?? Number.NaN);
  const countingAt = new Map<number, number>();
  let lineCount = 0;
  for (const lines of pages.map(linesIn)) {
    lineCount += lines.length;
    lines.forEach((line, index) => {
      const edge = Math.round(line.firstWordRight);
      if (index > 0 && numberOf(line) === numberOf(lines[index - 1]!) + 1) {
        countingAt.set(edge, (countingAt.get(edge) ?? 0) + 1);
      }
    });
  }
  const [edge = 0, count = 0] = [...countingAt].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (count < Math.max(10, 0.25 * lineCount)) return;

  for (const page of pages) {
    for (const line of linesIn(page)) {
      if (Number.isNaN(numberOf(line)) || line.firstWordRight > edge + 3) continue;
      line.text = line.text.replace(/^\d+ ?/, "");
      line.left = line.secondWordLeft;
      // The next word was not measured; half an em a letter is near enough for wrapping and list markers.
      line.firstWordRight = line.left + 0.5 * line.size * line.text.split(" ", 1)[0]!.length;
      line.secondWordLeft = line.firstWordRight + Math.max(line.widestGap, 0.3 * line.size);
    }
    page.items = page.items.filter((item) => item.kind === "grid" || item.text);
  }
}
