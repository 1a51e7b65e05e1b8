/** Marks citations, hits and verdicts in a line. It adds escape sequences, and changes no character. */
import { termsOf } from "../../library/terms.ts";
import { type Citation, documentName, formatCitation } from "../../model/citation.ts";
import type { Style } from "./style.ts";

export interface Marks {
  /** The answer's data, whose citations become links. */
  data?: unknown;
  /** The tool's arguments. A `query` is highlighted word by word, and a `text` as it stands. */
  args?: { query?: unknown; text?: unknown };
}

const WORD = /[\p{L}\p{N}]+/gu;
const URL_PATTERN = String.raw`\b(?:file|https?)://\S*[^\s.,;)]`;
/** Such words open a line of ours. */
const VERDICT =
  /^\s*(?:(?<bad>VIOLATION|ERROR|FAIL|GAP|Failed(?=:)|fail(?= ))|(?<doubtful>WARNING|LATE|(?:Note|Check|Not read|Fix)(?=:)|note(?= {1,2}\w+ {2}))|(?<good>PASS|(?:ok|pass)(?= {2})))\b/;

export class Marker {
  /** From a citation's text. */
  private readonly links = new Map<string, string>();
  private readonly urls = new Set<string>();
  private readonly linkLengths: number[];
  private readonly linkStarts: RegExp;
  private readonly hits: (text: string) => string;

  constructor(
    { data, args = {} }: Marks,
    private readonly style: Style,
  ) {
    const documents = new Set<string>();
    for (const citation of citationsIn(data)) {
      documents.add(documentName({ ...citation, shortName: citation.document }));
      this.urls.add(citation.link);
      // A heading above many requirements names the section alone.
      for (const text of [citation, { ...citation, page: 0, unnumbered: "" }].map(formatCitation))
        if (!this.links.has(text)) this.links.set(text, citation.link);
    }
    this.linkLengths = [...new Set([...this.links.keys()].map(({ length }) => length))].sort((a, b) => b - a);
    this.linkStarts = new RegExp([URL_PATTERN, ...[...documents].filter(Boolean).map(literally)].join("|"), "g");
    this.hits = highlighter(args, (hit) => style.bold(style.yellow(hit)));
  }

  line(text: string): string {
    const { 0: verdict = "", groups } = VERDICT.exec(text) ?? {};
    const { red, yellow, green } = this.style;
    const colour = groups?.bad ? red : groups?.doubtful ? yellow : green;
    const word = verdict.trimStart();
    return verdict.replace(/\S.*/, () => colour(word)) + this.linked(text.slice(verdict.length), this.hits);
  }

  heading(text: string): string {
    return this.style.bold(this.linked(text, (plain) => plain));
  }

  isCited(url: string): boolean {
    return this.urls.has(url);
  }

  private linked(text: string, between: (plain: string) => string): string {
    const { link, cyan, dim } = this.style;
    let [marked, done] = ["", 0];
    for (const { 0: start, index } of text.matchAll(this.linkStarts)) {
      if (index < done) continue;
      const isUrl = start.includes("://");
      const found = isUrl ? start : this.citationAt(text, index);
      if (!found) continue;
      // Only an address that the library gave is ours to link.
      const shown = isUrl
        ? dim(this.isCited(found) ? link(found, found) : found)
        : link(cyan(found), this.links.get(found)!);
      marked += between(text.slice(done, index)) + shown;
      done = index + found.length;
    }
    return marked + between(text.slice(done));
  }

  /** The longest, and never the start of another: §3.1 is no link in §3.1.2. */
  private citationAt(text: string, index: number): string | undefined {
    return this.linkLengths
      .map((length) => text.slice(index, index + length))
      .find(
        (found) => this.links.has(found) && !/^(?:[\w–]|\.\w|, (?:§|pp?\.|Vol))/.test(text.slice(index + found.length)),
      );
  }
}

function* citationsIn(value: unknown): Generator<Citation> {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return;
  if ("link" in value && "document" in value && "section" in value) yield value as Citation;
  else for (const inner of Object.values(value)) yield* citationsIn(inner);
}

function highlighter(
  { query, text }: NonNullable<Marks["args"]>,
  mark: (hit: string) => string,
): (text: string) => string {
  if (typeof text === "string" && text.trim()) {
    const literal = new RegExp(text.trim().split(/\s+/).map(literally).join(String.raw`\s*`), "gi");
    return (line) => line.replace(literal, mark);
  }
  if (typeof query !== "string") return (line) => line;
  const wanted = new Set((query.match(WORD) ?? []).flatMap(termsOf));
  return (line) => line.replace(WORD, (word) => (termsOf(word).some((term) => wanted.has(term)) ? mark(word) : word));
}

function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
