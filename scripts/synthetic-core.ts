/**
 * Generates a page-for-page stand-in for the Core Specification 6.2 from its real bookmarks.
 * The output holds excerpts of the real text, so it must never be committed.
 */
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { placeSections } from "./pdf/core/body.ts";
import { readExcerpts } from "./pdf/core/excerpts.ts";
import { CORE, contentsPages, coverPages, partTitlePage, volumeTitlePage } from "./pdf/core/front-pages.ts";
import { type CoreEntry, partLabel, readStructure } from "./pdf/core/structure.ts";
import type { Placed } from "./pdf/flow.ts";
import { drawFooter, drawHeader } from "./pdf/furniture.ts";
import { type Bookmark, Pen } from "./pdf/pen.ts";

export { openingSentence } from "./pdf/core/filler.ts";
export { type CoreEntry, readStructure } from "./pdf/core/structure.ts";

export interface CoreOptions {
  /** Only the cover pages and these Volumes. Printed page numbers stay real, so they then differ from the PDF's. */
  volumes?: number[];
  /** Stop after this printed page. */
  lastPage?: number;
}

export async function syntheticCore(structureDir: string, options: CoreOptions = {}): Promise<Buffer> {
  const { volumes, lastPage = Number.POSITIVE_INFINITY } = options;
  const all = await readStructure(structureDir);
  // A few real bookmarks have a number but no title, and no heading on their page.
  const printed = all.filter((entry) => entry.name.trim() !== "");
  const excerpts = await readExcerpts(structureDir);
  const wanted = all.filter(
    ({ volume, page }) => page <= lastPage && (volume === undefined || (volumes?.includes(volume) ?? true)),
  );
  const pen = new Pen(CORE.title);
  const bookmarks: Bookmark[] = [];
  let pageCount = 0;
  for (const division of wanted.filter((entry) => entry.kind !== "section")) {
    const sections = sectionsOf(division, all);
    const placed = layOut(division, sectionsOf(division, printed), printed, excerpts);
    const skipped = division.page - pageCount - 1;
    for (const entry of [division, ...sections]) {
      if (entry.page <= lastPage) bookmarks.push({ ...entry, page: entry.page - skipped });
    }
    const end = Math.min(lastPage, (sections.at(-1) ?? division).lastPage);
    for (let page = division.page; page <= end; page++, pageCount++) drawPage(pen, division, page, placed);
  }
  return pen.finish(bookmarks);
}

function sectionsOf({ volume, part }: CoreEntry, all: CoreEntry[]): CoreEntry[] {
  return all.filter((entry) => entry.kind === "section" && entry.volume === volume && entry.part === part);
}

function layOut(
  division: CoreEntry,
  sections: CoreEntry[],
  all: CoreEntry[],
  excerpts: Map<number, string[]>,
): Placed[] {
  if (division.kind === "cover") return coverPages();
  if (division.kind === "volume") return volumeTitlePage(division);
  const titlePage = partTitlePage(division, all.find((entry) => entry.volume === division.volume)!);
  // The only unnumbered section is the consolidated table of contents.
  const consolidated = sections.find((section) => !section.number);
  if (consolidated) {
    const { name, page, lastPage } = consolidated;
    const entries = all.filter((entry) => entry.page > lastPage);
    return [...titlePage, ...contentsPages(name.toUpperCase(), entries, page, lastPage)];
  }
  return [
    ...titlePage,
    ...contentsPages("CONTENTS", sections, division.page + 1, division.lastPage),
    ...placeSections(sections, excerpts),
  ];
}

function drawPage(pen: Pen, division: CoreEntry, page: number, placed: Placed[]): void {
  const name = `${CORE.title.toUpperCase()} Version ${CORE.version}`;
  pen.newPage();
  if (division.kind === "part") drawHeader(pen, [[`${name} | ${partLabel(division)}`, `Page ${page}`], division.name]);
  else if (page > division.page) drawHeader(pen, [[name, `Page ${page}`]]);
  for (const item of placed) if (item.page === page) item.strip.draw(pen, item.y);
  drawFooter(pen, [["Bluetooth SIG Proprietary", `Version Date: ${CORE.date}`]]);
}

if (process.argv[1] && import.meta.url === pathToFileURL(process.argv[1]).href) {
  await new Command("synthetic-core")
    .argument("<structure-dir>", "the folder with the bookmarks (.xml) and the excerpts (*_raw.md)")
    .argument("<out.pdf>")
    .option("--volumes <list>", "only these Volumes, such as 1,3", (text) => text.split(",").map(Number))
    .option("--last-page <page>", "stop after this printed page", Number)
    .action(async (structureDir: string, out: string, options: CoreOptions) => {
      const pdf = await syntheticCore(structureDir, options);
      await mkdir(dirname(out), { recursive: true });
      await writeFile(out, pdf);
    })
    .parseAsync();
}
