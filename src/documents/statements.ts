/** Parts a section into statements: its sentences and table cells, each with its level and what it depends on. */
import type { Located, Table } from "../model/document.ts";
import type { Piece } from "../model/pieces.ts";
import { labelsIn } from "../protocols/mqtt/labels.ts";
import { fingerprint } from "./clean-text.ts";
import { STATUS } from "./conventions.ts";
import { type KeywordStyle, keywordsIn, type Level, levelOf } from "./requirements.ts";

/** A table's "C.1" is mandatory, optional or excluded as its note says. */
export type StatementLevel = Level | "conditional";

export interface Statement extends Located {
  /** Verbatim, but for a table row, whose cells are named by their headers. */
  text: string;
  /** In the order of the keywords; none if it is not normative. */
  levels: StatementLevel[];
  /** As in "MQTT-3.1.2-4". */
  label?: string;
  /** Its own "if" or "unless" clause, the sentence that it continues, or a table's note. */
  condition?: string;
  /** What introduces its list, or its table's caption. */
  leadIn?: string;
  /** What it introduces in turn, as after "shall be one of:". */
  items?: string[];
  /** Of such an item: the levels of what introduces it. */
  inherited?: StatementLevel[];
  /** Of a row: its cells, without running numbers and references, and with a status replaced by its header. */
  cells?: string[];
}

const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|cf|vs|Fig|Vol|No|Rev|approx|resp|incl|Sec)|^\s*\w{1,2})(?:[.!?]["”’)]?(?: ?\[[A-Z]+-[\d.-]+\]\.?)*)\s+(?=["“«(<]?\p{Lu})/gu;
const IF =
  "if|when|whenever|unless|once|upon|while|until|after|before|where|in (?:the )?(?:case|event)|on receipt|on receiving";
const OPENING_CONDITION = new RegExp(
  String.raw`^(?:[^\w\s]+ |\w{1,2}[.)] )?(?:(?:However|Additionally|Also|Note)[,:] )?((?:${IF})\b.*)`,
  "i",
);
/** An opening clause ends where the keyword's subject begins. Too long is harmless, so the last likely place counts. */
const CLAUSE_ENDS = [
  /^(.*?),? then\b/,
  /^(.*), (?:the|an?|it|they|this|all|any|each|no)\b/,
  /^(.*),/,
  /^(.*) (?:the|an?|it)\b/,
];
const CLOSING_CONDITION =
  /\b(?:(?:only |even )?(?:if|when)|whenever|unless|except|provided that|as long as)\b.*?(?=\.?$)/;
const CONTINUES =
  /^(?:Otherwise|Else|Instead|Then|If so|If not|In (?:this|that|such a|either|both|these|which) cases?|It|They)\b/;
/** "No device shall send it." */
const FORBIDS = /^(?:No|Neither|None of) (?:(?!(?:is|are|so|and|but) )[\w/-]+ ){1,6}(?:shall|must|should)\b/i;
const DEFINES_KEYWORD = /^The (?:use of the )?word \w+ is /;
const STATUS_NOTE = /^(?:[CO]\.? ?\d+[a-z]?\b(?:, ?C\.? ?\d+)*|[MOXC]\d?\**(?=:))/;
const REFERENCE_COLUMN = /^(?:ref(?:erences?)?|sections?)\b/i;

export function statementsIn(pieces: Piece[], style: KeywordStyle): Statement[] {
  const statements: Statement[] = [];
  /** The last sentence before the list, then that of the last item at each depth. */
  const above: Statement[] = [];
  for (const piece of mended(pieces)) {
    const { kind, table, page, lastPage } = piece;
    if (kind === "figure" || kind === "code") continue;
    const text = piece.text.trim();
    const depth = kind === "item" ? 1 + (piece.text.length - piece.text.trimStart().length) / 2 : 0;
    const own = piece.cells
      ? rowStatements(withSpannedStatuses(piece), table!, style)
      : sentenceStatements(text, style);
    if (kind === "note" && STATUS_NOTE.test(text)) for (const statement of own) statement.levels = [];
    const leadIns = above.slice(0, depth).filter((lead, level) => level > 0 || introducesList(lead.text));
    const leadIn = table?.caption ?? leadIns.map((lead) => lead.text).join(" ");
    const located = own.map((statement) => ({ ...statement, page, lastPage, ...(leadIn ? { leadIn } : {}) }));
    const binding = leadIns.findLast(({ levels }) => levels.length > 0);
    if (binding && located.every(({ levels }) => levels.length === 0)) {
      binding.items ??= [];
      binding.items.push(text);
      for (const statement of located) statement.inherited = binding.levels;
    }
    for (const statement of located) if (!passLabelBack(statement, statements, style)) statements.push(statement);
    above.length = Math.min(above.length, depth);
    if (!table && located.length > 0) above[depth] = located.at(-1)!;
  }
  return statements;
}

/** A forced line break makes two paragraphs of one sentence. */
function mended(pieces: Piece[]): Piece[] {
  const whole: Piece[] = [];
  for (const piece of pieces) {
    const last = whole.at(-1);
    if (last?.kind === "paragraph" && piece.kind === "paragraph" && goesOn(last.text.slice(-30), piece.text)) {
      whole[whole.length - 1] = { ...last, text: `${last.text} ${piece.text}`, lastPage: piece.lastPage ?? piece.page };
    } else whole.push(piece);
  }
  return whole;
}

function goesOn(end: string, next: string): boolean {
  return / (?:of|the|an?)$/.test(end) || (/ \p{Ll}+,?$/u.test(end) && /^\p{Ll}[\p{Ll}-]* /u.test(next));
}

/** A label may stand alone after its list, or after the example that ends its rule. */
function passLabelBack(statement: Statement, earlier: Statement[], style: KeywordStyle): boolean {
  const { label, text } = statement;
  if (!label || keywordsIn(text, style).length > 0) return false;
  const rest = withoutLabels(text);
  const last = earlier.at(-1);
  if (!last || last.label || / \w+ /.test(rest)) return false;
  const start = last.leadIn ? earlier.findLastIndex(({ leadIn }) => !leadIn) : earlier.length - 1;
  const rules = earlier.slice(Math.max(0, start)).filter(({ levels, label: own }) => levels.length > 0 && !own);
  for (const rule of rules) rule.label = label;
  if (rules.length > 0 && /\w/.test(rest)) last.items = [text];
  return rules.length > 0;
}

export function withoutLabels(text: string): string {
  return labelsIn(text).reduce((rest, { printed }) => rest.replace(printed, ""), text);
}

function sentencesIn(text: string): string[] {
  const ends = [...text.matchAll(SENTENCE_END)].map((match) => match.index + match[0].length);
  return [0, ...ends].map((start, index) => text.slice(start, ends[index]).trim()).filter(Boolean);
}

function introducesList(text: string): boolean {
  return !/[.\]]$/.test(text) || /\b(?:following|follows|below)\b/.test(text);
}

type Unlocated = Omit<Statement, keyof Located>;

function sentenceStatements(text: string, style: KeywordStyle): Unlocated[] {
  const sentences = sentencesIn(text);
  return sentences.map((sentence, index) => {
    const keywords = DEFINES_KEYWORD.test(sentence) ? [] : keywordsIn(sentence, style);
    const label = /\b(?:[Ss]ee|[Rr]efer to|in) \[/.test(sentence) ? undefined : labelsIn(sentence).at(-1)?.id;
    if (keywords.length === 0 && !label) return { text: sentence, levels: [] };
    const before = CONTINUES.test(sentence) ? sentences[index - 1] : undefined;
    const condition = [before, keywords[0] && conditionOf(sentence, keywords[0])].filter(Boolean).join(" … ");
    const meant = keywords.map((word, at) => (at === 0 && FORBIDS.test(sentence) ? `${word} not` : word));
    return {
      text: sentence,
      levels: keywords.length > 0 ? meant.map(levelOf) : ["shall"],
      ...(label ? { label } : {}),
      ...(condition ? { condition } : {}),
    };
  });
}

function conditionOf(sentence: string, keyword: string): string | undefined {
  const at = sentence.search(new RegExp(`\\b${keyword}\\b`, "i"));
  const opening = OPENING_CONDITION.exec(sentence.slice(0, at))?.[1];
  const clause = opening && CLAUSE_ENDS.map((end) => end.exec(opening)?.[1]).find(Boolean);
  const closing = CLOSING_CONDITION.exec(sentence.slice(at))?.[0].replace(/ ?\[[^\]]*-\d+\]$|(?<=^[^(]*)\)$/, "");
  return [clause, closing].filter(Boolean).join(" … ");
}

/** One M across the columns of two roles binds both. */
function withSpannedStatuses({ cells, spanned = [] }: Piece): string[] {
  const filled = [...cells!];
  for (const column of spanned)
    if (column > 1 && STATUS.test(filled[column - 1]!)) filled[column] = filled[column - 1]!;
  return filled;
}

/** A row with M, O or C.1 gives a statement for each such cell; any other row is one, and so is each rule in it. */
function rowStatements(cells: string[], table: Table, style: KeywordStyle): Unlocated[] {
  const named = (column: number): string => [table.header[column], cells[column]].filter(Boolean).join(": ");
  const columns = [...cells.keys()].filter((column) => cells[column]);
  const statuses = columns.filter(
    (column) => column > 0 && STATUS.test(cells[column]!) && isStatusColumn(table, column),
  );
  const isRule = (column: number): boolean =>
    /\s\S+\s/.test(cells[column]!) && keywordsIn(cells[column]!, style).length > 0;
  const subject = columns.filter((column) => !statuses.includes(column) && !isRule(column));
  const meant = subject.filter((column) => !REFERENCE_COLUMN.test(table.header[column] ?? ""));
  const content = meant.map((column) => cells[column]!).filter((cell, at) => at > 0 || !/^\d+[a-z]?\.$/.test(cell));
  const described = subject.map(named).join("; ");
  const ofRules = columns.filter(isRule).flatMap((column) =>
    sentenceStatements(cells[column]!, style).map((statement) => {
      const condition = [subject.slice(0, 2).map(named).join("; "), statement.condition].filter(Boolean).join(" … ");
      return condition ? { ...statement, condition } : statement;
    }),
  );
  const ofStatuses = statuses.map((column): Unlocated => {
    const [, mandatory, optional, excluded] = STATUS.exec(cells[column]!)!;
    const marksOf = (text: string): string[] => text.split(/[,/]/).map(fingerprint);
    const used = marksOf(cells[column]!);
    const notes = table.notes.filter(({ text }) =>
      marksOf(STATUS_NOTE.exec(text)?.[0] ?? "").some((mark) => used.includes(mark)),
    );
    return {
      text: `${described} → ${named(column)}`,
      cells: [...content, fingerprint(table.header[column] ?? "")],
      levels: [mandatory ? "shall" : optional ? "may" : excluded ? "shall not" : "conditional"],
      ...(notes.length > 0 ? { condition: notes.map(({ text }) => text).join(" ") } : {}),
    };
  });
  return [
    ...(statuses.length > 0 || !described ? ofStatuses : [{ text: described, cells: content, levels: [] }]),
    ...ofRules,
  ];
}

const statusColumns = new WeakMap<Table, boolean[]>();

/** An X alone may as well be a tick or a bit that does not matter. */
function isStatusColumn(table: Table, column: number): boolean {
  if (!statusColumns.has(table)) {
    const cellsOf = (at: number): string[] => table.rows.map(({ cells }) => cells[at] ?? "").filter(Boolean);
    const isSure = (cell: string): boolean => STATUS.test(cell) && (/^[MO]|^C\./.test(cell) || table.notes.length > 0);
    const hasOthers = table.rows.some(({ cells }) => cells.some((cell) => cell !== "X" && isSure(cell)));
    const isMostly = (cells: string[]): boolean => 3 * cells.filter((cell) => STATUS.test(cell)).length >= cells.length;
    statusColumns.set(
      table,
      table.rows[0]!.cells.map((_, at) => hasOthers && isMostly(cellsOf(at))),
    );
  }
  return statusColumns.get(table)![column] ?? false;
}
