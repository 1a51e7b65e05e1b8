/** Lays out an answer for a terminal. It reads no Markdown but our tables, so quoted text keeps every character. */
import { headerLines, rowText } from "../../model/pieces.ts";
import { HEADING_MARK } from "../audience.ts";
import { printable } from "../terminal.ts";
import { Marker, type Marks } from "./marks.ts";
import { type Style, styleOf } from "./style.ts";
import { type Table, tableLines } from "./table.ts";
import { widthOf, wrap } from "./wrap.ts";

export type Layout = (text: string, marks?: Marks) => string;

/** For a window that tells no size, and the least that is laid out for. */
const COLUMNS = { usual: 80, least: 20 };
const TAB_WIDTH = 8;
/** The mark of a page or of a cut, which may stand between a table's rows. */
const ASIDE = /^\[(?:…|pp?\. [\d–]+)\]$/;
/** What a line's continuation stands clear of: a quotation's bar, short columns, a list's mark, or an indent. */
const LEAD = /^ *> |^.{1,22} {2}(?=\S)|^ *(?:[-•*–]|\w{1,3}[.)]) (?=\S)|^ */;

export function screenLayout(stream: { columns?: number }, env = process.env): Layout {
  const style = styleOf(env);
  return (text, marks = {}) => {
    const width = Math.max(COLUMNS.least, stream.columns || COLUMNS.usual);
    const marker = new Marker(marks, style);
    const lines = text.split("\n");
    const laidOut: string[][] = [];
    for (let at = 0; at < lines.length; ) {
      const found = tableAt(lines, at, (cell) => marker.line(cell));
      laidOut.push(found ? tableLines(found.table, width, style) : textLines(lines[at]!, width, marker, style));
      at = found?.end ?? at + 1;
    }
    return laidOut.flat().join("\n");
  };
}

function textLines(given: string, width: number, marker: Marker, style: Style): string[] {
  if (given.startsWith(HEADING_MARK)) return wrap(marker.heading(shown(given.slice(1))), width);
  const line = shown(given);
  if (ASIDE.test(line)) return [style.dim(line)];
  if (widthOf(line) <= width) return [marker.line(line)];
  // An address that is cut can be neither copied nor clicked, so it gets a line that the terminal itself continues.
  const [, address, rest = ""] = /^((?:file|https?):\/\/\S+)(?: (.*))?$/.exec(line) ?? [];
  if (address) {
    // The line break takes the place of our own separator, but a document's stays.
    const below = marker.isCited(address) ? rest.replace(/^· /, "") : rest;
    return [marker.line(address), ...(below ? textLines(below, width, marker, style) : [])];
  }
  const [found] = LEAD.exec(line)!;
  const lead = widthOf(found) <= width / 2 ? found : "";
  const hanging = lead.endsWith("> ") ? lead : " ".repeat(widthOf(lead) + (/^ +$/.test(lead) ? 2 : 0));
  const body = wrap(marker.line(line.slice(lead.length)), width - hanging.length);
  return body.map((part, index) => (index === 0 ? marker.line(lead) : hanging) + part);
}

/** Without what a terminal would obey, and with the spaces that it would show for a tab. */
function shown(line: string): string {
  return printable(line)
    .split("\t")
    .reduce((before, part) => before + " ".repeat(TAB_WIDTH - (widthOf(before) % TAB_WIDTH)) + part);
}

/** A table has our header, or else several rows alike. A listing's own bars and padding stay as they are. */
function tableAt(
  lines: string[],
  start: number,
  mark: (cell: string) => string,
): { table: Table; end: number } | undefined {
  const first = cellsOf(lines[start]);
  if (!first) return undefined;
  const hasHeader = lines[start + 1] === headerLines(first)[1];
  const rows: Table["rows"] = [];
  let end = hasHeader ? start + 2 : start;
  for (let at = end; at < lines.length; at++) {
    if (ASIDE.test(lines[at]!)) continue;
    const cells = cellsOf(lines[at]);
    if (!cells || lines[at + 1] === headerLines(cells)[1] || (!hasHeader && cells.length !== first.length)) break;
    rows.push(
      ...lines.slice(end, at),
      cells.map((cell) => mark(shown(cell))),
    );
    end = at + 1;
  }
  if (!hasHeader && (rows.length < 2 || /^\s*\+[-=]/.test(lines[start - 1] ?? ""))) return undefined;
  return { table: { header: hasHeader ? first.map(shown) : undefined, rows }, end };
}

function cellsOf(line = ""): string[] | undefined {
  if (!line.startsWith("| ")) return undefined;
  const cells = line
    .slice(2, -2)
    .split(" | ")
    .map((cell) => cell.replaceAll("\\|", "|"));
  return rowText(cells) === line && cells.every((cell) => cell === cell.trim()) ? cells : undefined;
}
