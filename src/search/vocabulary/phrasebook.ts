import { stem } from "../../library/terms.ts";

interface Entry {
  said: string;
  written: string;
  /** The words said, stemmed, function words included, with a space on both sides of each. */
  stems?: string;
  firstStem?: string;
}

const WORD = /[\p{L}\p{N}]+/gu;

/** A table whose lines are "said, said: written, written". It is stemmed only as far as queries need. */
export class Phrasebook {
  private byInitials?: Map<string, Entry[]>;

  constructor(private readonly table: string) {}

  /** What is written, for each line that has a phrase among these `stemsOf` a text. */
  writtenFor(stems: string[]): string[] {
    this.byInitials ??= entriesOf(this.table);
    const text = spaced(stems);
    const found = new Set<string>();
    for (const first of new Set(stems)) {
      for (const entry of this.byInitials.get(initialsOf(first)) ?? []) {
        entry.firstStem ??= stem(entry.said.match(WORD)![0]);
        if (entry.firstStem !== first) continue;
        entry.stems ??= spaced(stemsOf(entry.said));
        if (text.includes(entry.stems)) found.add(entry.written);
      }
    }
    return [...found];
  }
}

export function stemsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map(stem);
}

export function spaced(stems: string[]): string {
  return ` ${stems.join(" ")} `;
}

/** Stemming leaves a word's first two letters as they are. */
function initialsOf(text: string): string {
  return text.slice(0, 2).replace(/\W$/, "").toLowerCase();
}

function entriesOf(table: string): Map<string, Entry[]> {
  const byInitials = new Map<string, Entry[]>();
  for (const line of table.trim().split("\n")) {
    const [phrases, written] = line.trim().split(": ") as [string, string];
    for (const said of phrases.split(", ")) {
      const entries = byInitials.get(initialsOf(said)) ?? [];
      byInitials.set(initialsOf(said), entries);
      entries.push({ said, written });
    }
  }
  return byInitials;
}
