import type { Section } from "../model/document.ts";

const ACRONYM = /^[A-Za-z]?[A-Z][A-Za-z\d]{0,5}[A-Z\d]$/;
/** Looking back from the bracket spares a try at every letter. */
const IN_BRACKETS = /\((?<=((?:[A-Za-z][\w-]* ){1,6})\()([A-Z][A-Za-z\d]{0,5}[A-Z\d])\)/g;
const LIST_TITLE = /acronym|abbreviation/i;
const MAX_WORDS = 7;

/** The document's own acronyms and what they stand for: from its list of them, and from "Audio Gateway (AG)". */
export function acronymsOf(sections: Section[]): Record<string, string> {
  const found = new Map<string, string>();
  for (const { title, blocks } of sections) {
    const isList = LIST_TITLE.test(title);
    for (const block of blocks) {
      const entries = block.kind === "table" ? block.rows.map((row) => row.cells) : [block.text.split(/:? (.*)/)];
      for (const [short = "", long = ""] of isList ? entries : []) {
        if (ACRONYM.test(short) && long && long.split(" ").length <= MAX_WORDS) found.set(short, long);
      }
      if (block.kind !== "paragraph") continue;
      for (const [short, long] of acronymsInBrackets(block.text)) if (!found.has(short)) found.set(short, long);
    }
  }
  return Object.fromEntries(found);
}

export function acronymsInBrackets(text: string): [short: string, long: string][] {
  if (!text.includes(" (")) return [];
  return [...text.matchAll(IN_BRACKETS)].flatMap(([, before = "", short = ""]): [string, string][] => {
    const words = before.trim().split(/[ -]/).slice(-short.length);
    const initials = words.map((word) => word[0]).join("");
    return initials.toLowerCase() === short.toLowerCase() ? [[short, words.join(" ")]] : [];
  });
}
