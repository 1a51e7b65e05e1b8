/** Plain text: as RFCs are set, with headings at the margin and perhaps pages, or as an editor or a converter leaves it. */
import type { SpecDocument } from "../../model/document.ts";
import { assemble, type Part } from "../assemble.ts";
import { type CorePage, readCorePages } from "../core-text.ts";
import { rfcIdentity, weighIdentity } from "../identity.ts";
import { blocksOf, chunksOf } from "./blocks.ts";
import { headingsIn, MAX_TITLE_CHARS, UNDERLINE } from "./headings.ts";
import { joinLines } from "./join-lines.ts";
import { layoutOf } from "./layout.ts";
import { linesOf, type PlainLine, textOf, toLine } from "./pages.ts";

const COVER_CHUNKS = 3;
const ENDS_IN_YEAR = / {3}[A-Z][a-z]+ \d{4}\s*$/m;

export function readText(source: string, fileName?: string): SpecDocument {
  const core = readCorePages(source, partsOfPages);
  if (core) return core;
  const lines = linesOf(source);
  const chunks = chunksOf(lines);
  const opening = chunks.slice(0, COVER_CHUNKS);
  const coverEnd = opening.findIndex((chunk) => /^Request for Comments|^RFC: /im.test(textOf(chunk)));
  const rfc = /^(?:Request for Comments|RFC):? +(\d+)/im.exec(textOf(chunks[coverEnd] ?? []))?.[1];

  const titleLines =
    (rfc ? rfcTitleIn(chunks.slice(coverEnd)) : chunks[0])?.filter(({ text }) => !UNDERLINE.test(text)) ?? [];
  const title = joinLines(titleLines.slice(0, rfc ? 3 : 1).map(({ text }) => text)).slice(0, MAX_TITLE_CHARS);
  const cover = opening.flatMap((chunk) => chunk.slice(0, 10).map(({ text }) => text.trim().slice(0, MAX_TITLE_CHARS)));
  const parts = partsOfLines(lines, rfc ? lines.indexOf(titleLines.at(-1)!) + 1 : 0);
  const { identity, problems } = rfcIdentity(rfc, title) ?? weighIdentity(title, cover, { fileName });
  return { ...assemble(parts, identity, lines.at(-1)?.page), problems };
}

/** The header ends with the date, and a blank line among its authors may cut it in two. */
function rfcTitleIn([header = [], second = [], third]: PlainLine[][]): PlainLine[] | undefined {
  return !ENDS_IN_YEAR.test(textOf(header)) && ENDS_IN_YEAR.test(textOf(second)) ? third : second;
}

export function partsOfPages(pages: CorePage[]): Part[] {
  return partsOfLines(
    pages.flatMap(({ page, lines }) => lines.map((line) => toLine(line, page))),
    0,
  );
}

/** @param coverLines how many lines at the start hold no heading */
function partsOfLines(lines: PlainLine[], coverLines: number): Part[] {
  const layout = layoutOf(lines);
  const headings = headingsIn(lines, layout).filter(({ at }) => at >= coverLines);
  const sections = headings.flatMap(({ mark, at, lineCount }, index) => [
    mark,
    ...blocksOf(lines.slice(at + lineCount, headings[index + 1]?.at), layout),
  ]);
  return [...blocksOf(lines.slice(0, headings[0]?.at), layout), ...sections];
}
