import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Placed } from "../flow.ts";
import { widthOf } from "../measure.ts";
import { BLOCK_GAP, FONTS, type Font, PAGE, TEXT_WIDTH } from "../style.ts";
import type { CoreEntry } from "./structure.ts";

const CAPTION = /^(Table|Figure) [A-Z\d]+\.\d+: /;
const OPENS_BLOCK = /^(• |\d+\. |Note: |C\.?\d+: )/;

/** The real lines of the pages that the *_raw.md files cover, without header and footer, by PDF page. */
export async function readExcerpts(structureDir: string): Promise<Map<number, string[]>> {
  const pages = new Map<number, string[]>();
  for (const name of (await readdir(structureDir)).filter((file) => file.endsWith("_raw.md"))) {
    const text = await readFile(join(structureDir, name), "utf8");
    for (const [, page, body] of text.matchAll(
      /\| Vol .* Page (\d+)\r?\n.*\r?\n([\s\S]*?)Bluetooth SIG Proprietary/g,
    )) {
      pages.set(Number(page), body!.trim().split(/\r?\n/));
    }
  }
  return pages;
}

/** The lines before the first of a page's headings, then those after each. */
export function splitAtHeadings(lines: string[], sections: CoreEntry[]): string[][] {
  const squeeze = (text: string): string => text.toLowerCase().replace(/[^a-z\d.]/g, "");
  const runs: string[][] = [];
  let from = 0;
  for (const section of sections) {
    const wanted = squeeze(section.number + section.name);
    const lengthAt = (at: number): number | undefined =>
      [1, 2, 3].find((count) => squeeze(lines.slice(at, at + count).join("")) === wanted);
    const start = lines.findIndex((_, at) => at >= from && lengthAt(at) !== undefined);
    if (start < 0) throw new Error(`The excerpt of page ${section.page} lacks the heading "${section.title}".`);
    runs.push(lines.slice(from, start));
    from = start + lengthAt(start)!;
  }
  return [...runs, lines.slice(from)];
}

/** Keeps the real line breaks. Flattened tables take more room than ruled ones, so a run may be squeezed. */
export function placeLines(lines: string[], page: number, top: number, bottom: number): Placed[] {
  const gaps = lines.map((line, index) =>
    (index === 0 ? top > PAGE.top : startsBlock(line, lines[index - 1]!)) ? BLOCK_GAP : 0,
  );
  const natural = gaps.reduce<number>((total, gap) => total + gap + FONTS.body.leading, 0);
  const scale = Math.min(1, (bottom - top) / natural);
  let y = top;
  return lines.map((line, index) => {
    const base = CAPTION.test(line) ? FONTS.caption : FONTS.body;
    const leading = FONTS.body.leading * scale;
    const size = Math.min(base.size, leading, (base.size * (TEXT_WIDTH + 10)) / widthOf(line, base));
    const font: Font = { face: base.face, size, leading };
    y += gaps[index]! * scale + leading;
    return { page, y: y - leading, strip: { height: leading, draw: (pen, at) => pen.text(line, font, PAGE.left, at) } };
  });
}

/** The excerpts have no blank lines, but a sentence that left room for the next word ended its paragraph. */
function startsBlock(line: string, previous: string): boolean {
  if (OPENS_BLOCK.test(line) || CAPTION.test(line) || CAPTION.test(previous)) return true;
  const hadRoom = widthOf(`${previous} ${line.split(" ")[0]}`, FONTS.body) < TEXT_WIDTH;
  return hadRoom && (/[.:]$/.test(previous) || (previous.startsWith("• ") && /^[A-Z]/.test(line)));
}
