/** Checks that every word of a page reached a section, and names the pages that could not be read. */
import type { Block, ReadingProblem, Section } from "../../model/document.ts";
import { fingerprint } from "../clean-text.ts";
import { parseCaption } from "../conventions.ts";
import { groupBy } from "../grouping.ts";
import type { TextFlow } from "./flow.ts";
import type { Item, Page } from "./pages.ts";

const MIN_UNKNOWN_GLYPHS = 5;
const LOOK_BACK_CHARS = 300;

/** Puts any line that no block holds at the end of its section, and says so. */
export function restoreLostText(
  flow: TextFlow,
  stretches: { from: number; to: number }[],
  sections: Section[],
): ReadingProblem[] {
  const kept = sections.map(({ blocks }) => blocks.flatMap(textsOf).join(" "));
  const fingerprints: string[] = [];
  const holdsLoosely = (section: number, wanted: string): boolean => {
    fingerprints[section] ??= fingerprint(kept[section]!);
    return fingerprints[section].includes(wanted);
  };
  return stretches.flatMap(({ from, to }, section) => {
    let position = 0;
    const isKept = (text: string): boolean => {
      // Nearly every line is there as it stands, soon after the one before, but for its bullet and its hyphen.
      const inner = text.length > 4 ? text.slice(2, -1) : text;
      const at = kept[section]!.indexOf(inner, Math.max(0, position - LOOK_BACK_CHARS));
      if (at >= 0) position = at;
      // A caption is repeated on each page of its table.
      if (at >= 0 || parseCaption(text)) return true;
      // A footnote has moved to the section of its mark, and a list's "o" has become a bullet.
      const wanted = fingerprint(text.replace(/^o(?: |$)/, ""));
      for (let earlier = section; earlier >= 0; earlier--) if (holdsLoosely(earlier, wanted)) return true;
      return false;
    };
    const lost = flow.items
      .slice(from, to)
      .filter((item) => item.kind === "grid" || !flow.isListed(item))
      .flatMap((item) => linesOf(item).flatMap((text) => (isKept(text) ? [] : { text, page: item.page })));
    return [...groupBy(lost, ({ page }) => [page])].map(([page, lines]): ReadingProblem => {
      sections[section]!.blocks.push({ kind: "paragraph", text: lines.map(({ text }) => text).join(" "), page });
      const message = `Some text of page ${page} could not be placed, and stands at the end of its section.`;
      return { kind: "lost-text", message, section, page };
    });
  });
}

function textsOf(block: Block): string[] {
  if (block.kind === "figure") return [block.text, block.caption];
  if (block.kind !== "table") return [block.text];
  const { caption, header, rows, notes } = block;
  return [caption, ...header, ...rows.map(({ cells }) => cells.join(" ")), ...notes.map(({ text }) => text)];
}

function linesOf(item: Item): string[] {
  if (item.kind === "line") return [item.text];
  const lines: string[] = [];
  item.slots.forEach((cells, row) => {
    for (const [column, cell] of cells.entries())
      if (cell.row === row && cell.column === column) lines.push(...cell.lines);
  });
  return lines;
}

export function unreadPages(pages: Page[]): ReadingProblem[] {
  const isGarbled = (page: Page): boolean => page.unknownGlyphs >= MIN_UNKNOWN_GLYPHS;
  return [
    ...problemsOn(pages, "unread-page", (page) => page.scanned, "only an image, whose text was not read"),
    ...problemsOn(pages, "ocr", (page) => page.recognised === true, "read by OCR, so digits and letters can be wrong"),
    ...problemsOn(pages, "unread-page", (page) => page.damaged === true, "damaged, and not read"),
    ...problemsOn(pages, "lost-text", isGarbled, "some characters are unknown, since their font does not name them"),
  ];
}

/** One for each run of such pages. */
function problemsOn(
  pages: Page[],
  kind: ReadingProblem["kind"],
  test: (page: Page) => boolean,
  what: string,
): ReadingProblem[] {
  const runs: { page: number; lastPage: number }[] = [];
  for (const { number } of pages.filter(test)) {
    const last = runs.at(-1);
    if (last?.lastPage === number - 1) last.lastPage = number;
    else runs.push({ page: number, lastPage: number });
  }
  return runs.map(({ page, lastPage }) =>
    lastPage > page
      ? { kind, message: `Pages ${page} to ${lastPage}: ${what}.`, page, lastPage }
      : { kind, message: `Page ${page}: ${what}.`, page },
  );
}
