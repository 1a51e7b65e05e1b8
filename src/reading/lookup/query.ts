/** Reads a lookup's query into the keys to try. */
import { AT_COMMAND, HEX, KEYS } from "../../documents/keys.ts";
import type { TextReference } from "../../documents/references.ts";
import { stem, termsOf } from "../../library/terms.ts";
import { parseLabel } from "../../protocols/mqtt/labels.ts";
import { captionNamed } from "../captions.ts";
import type { LookupKind } from "./kinds.ts";

/** One way to understand the query. */
export interface Interpretation {
  key: string;
  /** The words of the query that the key stands for. */
  text: string;
  /** Of a value that is small enough to be in a range or a table of assigned numbers. */
  value?: number;
  /** How many hex digits were typed, which hints at the field's width. */
  digits?: number;
  caption?: TextReference;
  /** The query's other words, which say which meaning is wanted: "ATT error 0x0E". Each as stems that stand for it. */
  hints: string[][];
}

const TEST_CASE = /\b[a-z][a-z\d]*(?:\/[\w-]+)*\/b[vi]-\d+(?:-[a-z])?\b/i;
const PLAIN_UUID = /\b([\da-f]{8})([\da-f]{4})([\da-f]{4})([\da-f]{4})([\da-f]{12})\b/i;
const BARE_NUMBER = /(?<![\w.+/-])(?:(?=[a-f]*\d)[\da-f]{1,8}h?|[a-f]{4})(?![\w./-])/i;
const SYNONYMS: Partial<Record<LookupKind, string>> = {
  uuid: "identifier",
  opcode: "op OCF operation PDU",
  error: "reason status result fault",
};
/** Longer values, such as UUIDs, are only matched as text. */
const MAX_VALUE_DIGITS = 8;
const EMPTY_WORDS = "code value number mean";

/** The likeliest first. Later ones are tried only if those before find nothing. */
export function interpretationsOf(query: string, kind?: LookupKind): Interpretation[] {
  const text = query
    .replace(/^["'“«[<{]+|["'”»\]>}?]+$/g, "")
    .trim()
    .replace(PLAIN_UUID, "$1-$2-$3-$4-$5");
  const allows = (...kinds: LookupKind[]): boolean => !kind || kinds.includes(kind);
  const interpretation = (key: string, typed: string): Interpretation => {
    const words = [...termsOf(text.replace(typed, " ")), ...(kind && SYNONYMS[kind] ? [stem(kind)] : [])];
    const stemsOf = (word: string): string[] =>
      termsOf(Object.entries(SYNONYMS).find(([name]) => stem(name) === word)?.[1] ?? "");
    const hints = [...new Set(words)]
      .filter((word) => !termsOf(EMPTY_WORDS).includes(word))
      .map((word) => [word, ...stemsOf(word)]);
    return { key, text: typed, hints };
  };
  const asValue = (typed: string, hex: string, digits?: number): Interpretation => {
    const key = KEYS.value(hex);
    const short = key.slice(key.indexOf(":") + 1);
    return {
      ...interpretation(key, typed),
      digits,
      ...(short.length <= MAX_VALUE_DIGITS ? { value: Number.parseInt(short, 16) } : {}),
    };
  };

  const interpretations: Interpretation[] = [];
  const caption =
    captionNamed(text) ?? (kind === "table" || kind === "figure" ? captionNamed(`${kind} ${text}`) : undefined);
  if (caption && allows("table", "figure")) {
    interpretations.push({
      key: KEYS.caption(caption.kind === "table" ? "table" : "figure", caption.number),
      text,
      caption,
      hints: [],
    });
  }
  const [testCase] = TEST_CASE.exec(text) ?? [];
  if (testCase && allows("test_case")) interpretations.push(interpretation(KEYS.testCase(testCase), text));
  const label = parseLabel(text);
  if (label && allows("requirement")) interpretations.push(interpretation(KEYS.label(label), text));
  const spelled = kind === "command" && /^(?!AT)\w+$/i.test(text) ? `+${text}` : text;
  const [command] =
    spelled
      .toUpperCase()
      .replace(/^AT +\+ ?/, "AT+")
      .match(AT_COMMAND) ?? [];
  // "ATT" is an acronym before it is a command.
  const commands =
    command && allows("command") ? [{ ...interpretation(KEYS.command(command), text), text: command }] : [];
  if (command?.includes("+") && !/ERROR:? *\d/i.test(text)) interpretations.push(...commands);

  const isValueKind = allows("value", "uuid", "opcode", "error");
  const [hex] = text.match(HEX) ?? [];
  if (hex && isValueKind)
    interpretations.push(asValue(hex, hex, hex.includes("-") ? 4 : hex.replace(/0x| /gi, "").length));
  const [bare] = (!hex && isValueKind && !caption && BARE_NUMBER.exec(text)) || [];
  const numbers = bare ? numberInterpretations(bare, kind, asValue) : [];
  if (bare === text) interpretations.push(...numbers);
  if ((!hex && !caption) || kind === "term") interpretations.push(interpretation(KEYS.name(text), text));
  if (bare !== text) interpretations.push(...numbers);
  if (!command?.includes("+")) interpretations.push(...commands);
  if (!kind && /^[A-Z]{3,6}$/i.test(text)) interpretations.push(interpretation(KEYS.command(`+${text}`), text));
  return interpretations;
}

/** "180D", "0Eh" and "2902" are hex; "135" is decimal, as tools print MQTT's and CME's codes. */
function numberInterpretations(
  typed: string,
  kind: LookupKind | undefined,
  asValue: (typed: string, hex: string, digits?: number) => Interpretation,
): Interpretation[] {
  const hex = asValue(typed, typed, typed.replace(/h$/i, "").length);
  if (/\D|^0./.test(typed) || kind === "uuid") return [hex];
  const decimal = asValue(typed, Number(typed).toString(16));
  return typed.length === 4 ? [hex, decimal] : [decimal];
}
