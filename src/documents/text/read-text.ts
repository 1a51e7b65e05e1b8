/** Plain text as RFCs are set: headings at the margin, indented paragraphs, drawings, and perhaps pages. */
import type { Identity, SpecDocument } from "../../model/document.ts";
import { assemble, type HeadingMark, type Part } from "../assemble.ts";
import { parseHeading } from "../conventions.ts";
import { identify } from "../identity.ts";
import { addBlocks, DRAWN, dedented } from "./blocks.ts";
import { joinLines } from "./join-lines.ts";
import { indentOf, type Line, linesOf, textOf } from "./pages.ts";

const UNDERLINE = /^(?:={3,}|-{3,})$/;
const CONTENTS_ENTRY = /(?:\. ?){4}\s*\d+$/;
const MAX_TITLE_CHARS = 130;

export function readText(source: string): SpecDocument {
  const lines = linesOf(source);
  const chunks = chunksOf(lines);
  const indented =
    lines.filter(({ text }) => /^\s/.test(text)).length > lines.filter(({ text }) => /^\S/.test(text)).length;
  const coverEnd = chunks.findIndex((chunk) => /^Request for Comments|^RFC: /im.test(textOf(chunk)));
  const rfc =
    coverEnd >= 0 && coverEnd < 3
      ? /^(?:Request for Comments|RFC):? +(\d+)/im.exec(textOf(chunks[coverEnd]!))?.[1]
      : undefined;

  const parts: Part[] = [];
  const indents: number[] = [];
  let lastNumber = "";
  chunks.forEach((chunk, index) => {
    const heading = rfc && index <= coverEnd + 1 ? undefined : headingOf(chunk, indented, lastNumber);
    if (heading) {
      parts.push(heading.mark);
      lastNumber = parseHeading(heading.mark.text).number || lastNumber;
    }
    const rest = chunk.slice(heading?.lineCount ?? 0);
    if (rest.length > 0) addBlocks(parts, rest, indents);
  });

  const titleLines = chunks[rfc ? coverEnd + 1 : 0]?.filter(({ text }) => !UNDERLINE.test(text)) ?? [];
  const title = joinLines(titleLines.slice(0, rfc ? 3 : 1).map(({ text }) => text)).slice(0, MAX_TITLE_CHARS);
  const cover = chunks
    .slice(0, 3)
    .flatMap((chunk) => chunk.slice(0, 10).map(({ text }) => text.trim().slice(0, MAX_TITLE_CHARS)));
  return assemble(parts.map(dedented), rfcIdentity(rfc, title) ?? identify(title, cover), lines.at(-1)?.page);
}

/** An RFC has no versions: a revision gets a new number. */
export function rfcIdentity(number: string | undefined, title: string): Identity | undefined {
  if (!number) return undefined;
  return { title: title.replace(/^RFC ?\d+\W+/, ""), shortName: `RFC ${Number(number)}`, version: "", date: "" };
}

/** The runs of lines between blank ones. */
function chunksOf(lines: Line[]): Line[][] {
  const chunks: Line[][] = [];
  lines.forEach((line, index) => {
    if (line.text && !lines[index - 1]?.text) chunks.push([]);
    if (line.text) chunks.at(-1)!.push(line);
  });
  return chunks;
}

function headingOf(
  chunk: Line[],
  indented: boolean,
  lastNumber: string,
): { mark: HeadingMark; lineCount: number } | undefined {
  const [first, second] = [chunk[0]!, chunk[1]?.text ?? ""];
  if (first.text.length > MAX_TITLE_CHARS || !/\p{L}/u.test(first.text) || CONTENTS_ENTRY.test(first.text))
    return undefined;
  const { number, title } = parseHeading(first.text.trim());
  const underlined = UNDERLINE.test(second);
  // A long title wraps to under its own beginning.
  const wraps = number !== "" && first.text.length > 50 && chunk.length <= 3 && indentOf(second) >= 4;
  const standsAlone = chunk.length === 1 || wraps || (number !== "" && indented && indentOf(second) > 0);
  const atMargin = indentOf(first.text) === 0;
  const isTitle = number
    ? (atMargin && indented) ||
      (follows(number, lastNumber) &&
        !/[.,;:]$/.test(title) &&
        (atMargin || (number.includes(".") && chunk.length === 1)))
    : atMargin && indented && /^\p{Lu}[^=]*[\p{L}\d)]$/u.test(title) && !DRAWN.test(title);
  if (!underlined && !(standsAlone && isTitle)) return undefined;
  const text = joinLines((wraps ? chunk : [first]).map((line) => line.text));
  const level = number ? number.split(".").length : second.startsWith("-") ? 2 : 1;
  return {
    mark: { kind: "heading", level, text, page: first.page },
    lineCount: underlined ? 2 : wraps ? chunk.length : 1,
  };
}

/** Where the layout does not mark a heading, its number must be the next one. */
function follows(number: string, last: string): boolean {
  const steps = last ? last.split(".") : [];
  const next = steps.map((step, depth) => [...steps.slice(0, depth), Number(step) + 1].join("."));
  return [...next, [...steps, 1].join(".")].includes(number);
}
