import type { SpecDocument } from "../../model/document.ts";
import { SpecwireError } from "../../model/errors.ts";
import type { Part } from "../assemble.ts";
import { type CorePage, readCorePages } from "../core-text.ts";
import { documentOf } from "../html/cover.ts";
import { parseHtml } from "../html/dom.ts";
import { partsOfPage } from "../html/read-html.ts";
import { partsOfPages } from "../text/read-text.ts";
import { parserFor } from "./dialect.ts";
import { stretchesOf } from "./stretches.ts";

const FRONT_MATTER = /^---[ \t]*\n(\w[^\n]*:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
const NAMING_FIELD = /^(?:title|version|date):/i;
/** Some converters write only each page's lines, with no markup. */
const NUMBERED_HEADING = /^#+ [*_]*\d+(?:\.\d+)*[*_.]* /m;
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:.*$/gm;

/** By way of HTML, which a Markdown file may hold anyway. */
export function readMarkdown(source: string, fileName?: string): SpecDocument {
  const text = source.replace(/\r\n?/g, "\n");
  const core = readCorePages(text, (pages) =>
    NUMBERED_HEADING.test(text) || !pages[0]!.part ? partsOfMarkdownPages(pages) : partsOfPages(pages),
  );
  if (core) return core;
  const [frontMatter = "", fields = ""] = FRONT_MATTER.exec(text) ?? [];
  const title = /^title:\s*["']?(.*?)["']?\s*$/im.exec(fields)?.[1];
  const saysMore = fields.split("\n").some((line) => line && !NAMING_FIELD.test(line));
  const parts = markdownParts((saysMore ? `~~~\n${fields}\n~~~\n` : "") + text.slice(frontMatter.length));
  return documentOf(parts, { title, fileName, cover: fields.replace(/["']/g, "").split("\n") });
}

/** A sentence that a page break cut in two is joined again. */
function partsOfMarkdownPages(pages: CorePage[]): Part[] {
  const parts: Part[] = [];
  for (const { page, lines } of pages) {
    const own = markdownParts(lines.join("\n")).map((part) => onPage(part, page));
    const [last, first] = [parts.at(-1), own[0]];
    const isCut = (last?.kind === "paragraph" || last?.kind === "item") && /[\p{L},]$/u.test(last.text);
    if (isCut && first?.kind === "paragraph" && /^\p{Ll}/u.test(first.text)) {
      Object.assign(last, { text: `${last.text} ${first.text}`, lastPage: page });
      own.shift();
    }
    for (const part of own) parts.push(part);
  }
  return parts;
}

function onPage(part: Part, page: number): Part {
  return part.kind === "table"
    ? { ...part, page, rows: part.rows.map((row) => ({ ...row, page })) }
    : { ...part, page };
}

function markdownParts(markdown: string): Part[] {
  const parser = parserFor(markdown);
  try {
    // A link may be defined in another stretch than the one that uses it.
    const { links } = parser.lexer(markdown.match(DEFINITION)?.join("\n\n") ?? "");
    const parts: Part[] = [];
    for (const { text, continuesTable } of stretchesOf(markdown)) {
      const lexer = new parser.Lexer(parser.defaults);
      lexer.tokens.links = links;
      for (const [position, part] of partsOfPage(parseHtml(parser.parser(lexer.lex(text)))).entries()) {
        const last = parts.at(-1);
        if (continuesTable && position === 0 && part.kind === "table" && last?.kind === "table")
          last.rows = last.rows.concat(part.rows);
        else parts.push(part);
      }
    }
    return parts;
  } catch (cause) {
    if (!(cause instanceof RangeError && /call stack/.test(cause.message))) throw cause;
    throw new SpecwireError("unreadable", "Its lists or quotes are nested too deeply.", "Flatten them.", { cause });
  }
}
