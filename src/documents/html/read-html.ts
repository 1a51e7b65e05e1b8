import type { SpecDocument } from "../../model/document.ts";
import { assemble, type Part } from "../assemble.ts";
import { cleanLine } from "../clean-text.ts";
import { parseHeading, sectionRole } from "../conventions.ts";
import { identify } from "../identity.ts";
import { readText, rfcIdentity } from "../text/read-text.ts";
import { attribute, type Element, findAll, parseHtml, rawText } from "./dom.ts";
import { partsOf } from "./parts.ts";

const COVER_LINES = 12;
const MAX_COVER_LINE = 120;

/** @param stated what the source says of itself outside the HTML */
export function readHtml(html: string, stated: { title?: string; cover?: string[] } = {}): SpecDocument {
  const page = parseHtml(html);
  const elements = findAll(page, () => true);
  const linked = new Set(elements.flatMap((element) => /^#(.+)/.exec(attribute(element, "href") ?? "")?.[1] ?? []));
  const main = elements.find((element) => element.tagName === "main" || attribute(element, "role") === "main");
  const parts = partsOf(main ?? page, linked);
  if (isTypescript(parts))
    return readText(
      elements
        .filter(({ tagName }) => tagName === "pre")
        .map(rawText)
        .join("\n"),
    );

  const heading = takeTitle(parts);
  const textOf = (test: (element: Element) => boolean): string =>
    cleanLine(elements.filter(test).slice(0, 1).map(rawText).join());
  const tabTitle = textOf(({ tagName }) => tagName === "title");
  const title =
    stated.title ||
    textOf((element) => attribute(element, "class") === "MsoTitle") ||
    heading ||
    tabTitle ||
    parts.find((part) => part.kind === "heading")?.text ||
    "Untitled";
  const firstNumbered = parts.findIndex((part) => part.kind === "heading" && parseHeading(part.text).number);
  const front = parts.slice(0, Math.max(0, firstNumbered));
  const firstHeading = parts.findIndex((part) => part.kind === "heading");
  const cover = parts.slice(0, firstHeading < 0 ? COVER_LINES : Math.min(firstHeading, COVER_LINES)).flatMap(linesOf);
  const identity =
    rfcIdentity(/^RFC ?(\d+)\b/.exec(tabTitle)?.[1], title) ??
    identify(title.slice(0, 200), [...(stated.cover ?? []), ...cover.filter((line) => line.length <= MAX_COVER_LINE)]);
  return assemble([...front.map(frontHeading), ...parts.slice(front.length)], identity);
}

/** An older RFC as a web page is its plain text, in `pre`. */
function isTypescript(parts: Part[]): boolean {
  const first = parts.find((part) => part.kind === "code");
  return (
    first?.kind === "code" &&
    !parts.some(({ kind }) => kind === "heading") &&
    /^Request for Comments/im.test(first.text)
  );
}

/** Removes the heading that stands above all others, since it names the document and no section of it. */
function takeTitle(parts: Part[]): string | undefined {
  const [first, ...others] = parts.filter((part) => part.kind === "heading");
  if (!first || parseHeading(first.text).number || others.some(({ level }) => level <= first.level)) return undefined;
  if (parts.length > 1) parts.splice(parts.indexOf(first), 1);
  return first.text;
}

/** Before chapter 1, "Notices" and "Table of Contents" are often set apart by their looks alone. */
function frontHeading(part: Part): Part {
  if (part.kind !== "paragraph" || part.text.length > 40 || !/^(?:front|contents)$/.test(sectionRole(part.text)))
    return part;
  return { kind: "heading", level: 6, text: part.text, page: 0 };
}

function linesOf(part: Part): string[] {
  return part.kind === "table" ? part.rows.map((row) => row.cells.join(" ")) : part.text.split("\n");
}
