/** Turns text into the terms of the keyword index. Documents and queries go through the same function. */
import { stemmer } from "stemmer";
import { asTyped } from "../model/marks.ts";

const TOKEN = new RegExp(
  [
    String.raw`(?<uuid>[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})`,
    String.raw`(?<label>[a-z][a-z\d]{0,15}(?:/[a-z\d_-]{1,24}){0,8}/b[vi]-\d+(?:-[a-z])?|[a-z]{2,8}-\d+(?:\.\d+)+-\d+)\b`,
    String.raw`(?<command>at\+[a-z]+)`,
    String.raw`0x(?<hex>[\da-f]+)\b`,
    String.raw`(?<dotted>\d+(?:\.\d+)+)`,
    String.raw`[\p{L}\p{N}_]+`,
  ].join("|"),
  "giu",
);
const BLUETOOTH_BASE_UUID = /^([\da-f]{8})-0000-1000-8000-00805f9b34fb$/i;
const WORD_PARTS = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}]+\d*|\p{N}+/gu;
const MAX_TERM_LENGTH = 80;

export const STOP_WORDS = new Set(
  `a about also am an and any are as at be been being but by can could did do does doing for from had has have how i
  if in into is it its me my of on or our ours s so such t than that the their them then there these they this those to
  us was we were what when where which who whom why will with would you your`.split(/\s+/),
);

export interface Token {
  text: string;
  /** The token as a whole, if it names one exact thing: a value, command, identifier or label. */
  exact?: string;
  /** Its words, stemmed. */
  words: string[];
}

const MAX_MEMOIZED = 100_000;

const tokenOf = memoized(toToken);
export const stem = memoized((word) => stemmer(word.toLowerCase().slice(0, MAX_TERM_LENGTH)));

export function tokensOf(text: string): Token[] {
  return (asTyped(text).match(TOKEN) ?? []).map(tokenOf);
}

export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const { exact, words } of tokensOf(text)) {
    if (exact) terms.push(exact);
    for (const word of words) terms.push(word);
  }
  return terms;
}

/** 0x0B, 0x000b and 0xB are one value. */
export function hexTerm(digits: string): string {
  return `0x${digits.toLowerCase().replace(/^0+(?=.)/, "")}`.slice(0, MAX_TERM_LENGTH);
}

const ONE_TOKEN = new RegExp(TOKEN.source, "iu");

function toToken(text: string): Token {
  const { uuid, label, command, hex, dotted } = ONE_TOKEN.exec(text)!.groups!;
  if (uuid) return { text, exact: hexTerm(BLUETOOTH_BASE_UUID.exec(uuid)?.[1] ?? uuid.replaceAll("-", "")), words: [] };
  if (hex) return { text, exact: hexTerm(hex), words: [] };
  if (dotted) return { text, words: [dotted.replaceAll(".", "_").slice(0, MAX_TERM_LENGTH)] };
  if (command) return { text, exact: `at_${command.slice(3).toLowerCase()}`, words: stems([command.slice(3)]) };
  // A test case is the same with its "-C" left off.
  if (label)
    return {
      text,
      exact: label
        .toLowerCase()
        .replace(/-[a-z]$/, "")
        .replace(/\W/g, "_"),
      words: [],
    };
  const isCompound = /[^_]_+[^_]|\p{Ll}{2}\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u.test(text);
  if (!isCompound) return { text, words: stems([text.replaceAll("_", "")]) };
  return { text, exact: stem(text.replaceAll("_", "")), words: stems(text.match(WORD_PARTS) ?? []) };
}

function stems(words: string[]): string[] {
  // With its capital, "Will" is a term of MQTT's.
  return words.filter((word) => word === "Will" || (word && !STOP_WORDS.has(word.toLowerCase()))).map(stem);
}

/** It forgets all when it is full: an LRU's upkeep would take as long as the look-up. */
function memoized<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let result = known.get(text);
    if (result === undefined) {
      if (known.size === MAX_MEMOIZED) known.clear();
      result = compute(text);
      known.set(text, result);
    }
    return result;
  };
}
