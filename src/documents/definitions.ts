/** How specifications define a value, command, term or label. */
import type { Piece } from "../model/pieces.ts";
import { labelsIn } from "../protocols/mqtt/labels.ts";
import { acronymsInBrackets } from "./acronyms.ts";
import { TEST_CASE_ID } from "./conventions.ts";
import { AT_COMMAND, HEX, KEYS, RANKS } from "./keys.ts";

export type AddEntry = (key: string, rank: number, ...bounds: [] | [low: number, high: number]) => void;

const RANGE = /^(0x[\da-f]{1,8}) ?(?:[-–—]|to|\.{2,3}) ?(0x[\da-f]{1,8})$/i;
const SUFFIXED_HEX = /^[\dA-F]{2,8}h$/;
const VALUE_COLUMN = /\b(?:values?|codes?|opcodes?|id|identifier|type|dec(?:imal)?)$/i;
/** "30 no network service", "+CME ERROR: 30 – No network service", "2 = busy". */
const LISTED_CODE = /^(?:\+[A-Z]+ ERROR: ?)?(\d{1,4})(?: ?[=:–-] | (?!to |or |and |octet|byte|bit)(?=[a-z]))/;
/** As RFCs number their requirements: "(MUST-15)". */
const NUMBERED_RULE = /(?<=[([])(?:MUST|SHLD|MAY|REC|REQ)-\d+(?=[)\]])/g;
const LIST_MARKER = /^\s*(?:[^\w\s+<[]|\w{1,2}[.)]) /;
const HEADWORD = /^([\p{L}\d][^\s.,:;]*(?: [^\s.,:;]+){0,4}?)(?::|$| [-–—] | {2})/u;
const QUOTED_TERM = /[“"]([^“”"]{2,60})[”"],? (?:is (?:said|stated|defined)|means|refers to|denotes)/g;
const TEST_CASES = new RegExp(TEST_CASE_ID, "g");
const MAX_NAME_LENGTH = 80;

export function addTitleEntries(title: string, add: AddEntry): void {
  const bare = title.replace(/\s*\([^)]*\)$/, "");
  for (const name of [title, bare, bare.replace(/ (?:command|event)$/i, "")]) add(KEYS.name(name), RANKS.row);
  for (const value of title.match(HEX) ?? []) add(KEYS.value(value), RANKS.definition);
  for (const command of title.match(AT_COMMAND) ?? []) add(KEYS.command(command), RANKS.definition);
  for (const id of title.match(TEST_CASES) ?? []) add(KEYS.testCase(id), RANKS.definition);
  for (const [short] of acronymsInBrackets(title)) add(KEYS.name(short), RANKS.row);
}

/** What a piece begins with, it defines; the rest it only mentions. */
export function addPieceEntries(piece: Piece, inGlossary: boolean, add: AddEntry): void {
  const { kind, cells, table } = piece;
  if (kind === "code" || kind === "figure") return;
  const text = piece.text.replace(LIST_MARKER, "");
  for (const { 0: value, index } of matchesIn(text, HEX)) {
    const leads = index < 10 && /^(?:\d+ \()?$/.test(text.slice(0, index));
    add(KEYS.value(value), leads ? RANKS.row : RANKS.mention);
  }
  for (const { 0: command, index } of matchesIn(text, AT_COMMAND)) {
    const leading = kind === "item" ? RANKS.definition : kind === "row" ? RANKS.weak : RANKS.mention;
    add(KEYS.command(command), index === 0 ? leading : RANKS.mention);
  }
  for (const { 0: id, index } of text.includes("/B") ? matchesIn(text, TEST_CASES) : []) {
    add(KEYS.testCase(id), index === 0 ? RANKS.row : RANKS.weak);
  }
  // An appendix repeats each labelled statement in a table.
  for (const { id } of labelsIn(text)) add(KEYS.label(id), cells && text[0] === "[" ? RANKS.weak : RANKS.definition);
  for (const [label] of matchesIn(text, NUMBERED_RULE)) add(KEYS.name(label), RANKS.definition);
  if (cells) addRowEntries(cells, table!.header, inGlossary, add);
  else addProseEntries(text, inGlossary, kind === "item", add);
}

/** "Session:", "Session: A stateful …", or a few words alone above their definition. */
export function headwordOf(text: string): string | undefined {
  return /^(?:Note|NOTE|EXAMPLE)\b/.test(text) ? undefined : HEADWORD.exec(text)?.[1];
}

function addProseEntries(text: string, inGlossary: boolean, isItem: boolean, add: AddEntry): void {
  const code = LISTED_CODE.exec(text)?.[1];
  if (code) add(KEYS.value(Number(code).toString(16)), RANKS.weak);
  // Outside a glossary, an item of a few words defines nothing.
  const headword = inGlossary || (isItem && /: \S| [-–—] /.test(text)) ? headwordOf(text) : undefined;
  if (headword) addName(headword, inGlossary ? RANKS.definition : RANKS.weak, add);
  for (const [, term] of matchesIn(text, QUOTED_TERM)) add(KEYS.name(term!), RANKS.definition);
  for (const [short, long] of acronymsInBrackets(text)) {
    for (const name of [short, long]) add(KEYS.name(name), RANKS.mention);
  }
}

function addRowEntries(cells: string[], header: string[], inGlossary: boolean, add: AddEntry): void {
  const names: string[] = [];
  let hasValue = false;
  for (const [column, cell] of cells.entries()) {
    const range = RANGE.exec(cell);
    const values = valuesOf(cell);
    if (range) add(KEYS.ranges, RANKS.weak, Number(range[1]), Number(range[2]));
    else if (values.length > 0) for (const value of values) add(KEYS.value(value), RANKS.row);
    else if (cell.length <= MAX_NAME_LENGTH && /\p{L}.*[\p{L}\d]/u.test(cell)) names.push(cell);
    else if (/^\d{1,9}$/.test(cell) && VALUE_COLUMN.test(header[column] ?? "")) {
      add(KEYS.value(Number(cell).toString(16)), RANKS.weak);
    }
    hasValue ||= values.length > 0;
  }
  // A glossary's row is found by its acronym and by the words that it stands for.
  const rank = inGlossary ? RANKS.definition : hasValue ? RANKS.row : RANKS.weak;
  for (const name of names.slice(0, inGlossary ? 2 : 1)) addName(name, rank, add);
}

/** Those of a cell that holds nothing else, but for a remark in brackets. */
function valuesOf(cell: string): string[] {
  if (SUFFIXED_HEX.test(cell)) return [cell];
  const values = cell.match(HEX) ?? [];
  return values.length === 0 || /\p{L}/u.test(cell.replace(/\(.*\)/, "").replace(HEX, "")) ? [] : values;
}

/** "Audio Stream Endpoint (ASE)" is found by either part. */
function addName(name: string, rank: number, add: AddEntry): void {
  add(KEYS.name(name), rank);
  const [, words, remark = ""] = /^(.+) \(([^)]+)\)$/.exec(name) ?? [];
  if (words) add(KEYS.name(words), rank);
  if (/^\w*[A-Z]\w*[A-Z]\w*$/.test(remark)) add(KEYS.name(remark), rank);
}

/** `matchAll` copies its pattern, which takes longer than to see that most texts have no match. */
function matchesIn(text: string, pattern: RegExp): Iterable<RegExpExecArray> {
  return text.search(pattern) < 0 ? [] : text.matchAll(pattern);
}
