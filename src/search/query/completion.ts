/** Completes the word that someone is still typing, which would otherwise match nothing. */
import { commonest, groupBy } from "../../documents/grouping.ts";
import type { Spec } from "../../library/spec.ts";
import { termsOf } from "../../library/terms.ts";

const LAST_WORD = /(?<=^|\s)\p{L}{2,}$/u;

/** Only if no document has the last word as it is: the commonest word of the headings that begins so takes its place. */
export function completed(query: string, specs: Spec[]): string {
  const typed = LAST_WORD.exec(query)?.[0] ?? "";
  const terms = termsOf(typed);
  if (terms.length === 0 || isHeld(terms, specs)) return query;
  const start = typed.toLowerCase();
  const fitting = specs.flatMap((spec) => spec.derived(headingWords).filter(([word]) => word.startsWith(start)));
  const word = commonest(
    fitting,
    ([own]) => own,
    ([, uses]) => uses,
  );
  return word ? query + word.slice(start.length) : query;
}

function isHeld(terms: string[], specs: Spec[]): boolean {
  return [...groupBy(specs, ({ stored }) => [stored.index])].some(([index, members]) => {
    const ids = new Set(members.map(({ stored }) => stored.id));
    return [...index.postings(terms).values()].flat().some(({ document }) => ids.has(document));
  });
}

function headingWords({ headings }: Spec): [word: string, uses: number][] {
  const words = headings.flatMap(({ title }) => title.toLowerCase().match(/\p{L}{3,}/gu) ?? []);
  return [...groupBy(words, (word) => [word])].map(([word, { length }]) => [word, length]);
}
