/** The filters that follow each key. A screen and its export share them, so that both list the same rows. */
import { type Citation, formatCitation } from "../../model/citation.ts";
import type { CitedChange } from "../../services/compare.ts";
import type { ListedRequirement } from "../../services/requirements.ts";
import type { ListedTest } from "../../services/test-wording.ts";

/** Kept from one key to the next. */
const searchedTexts = new WeakMap<object, string>();

export function filterChanges(changes: CitedChange[], kinds: string[], text = ""): CitedChange[] {
  const ofKinds = changes.filter(({ kind }) => kinds.length === 0 || kinds.includes(kind));
  return holding(ofKinds, text, ({ before, after }) =>
    [before, after].flatMap((side) => (side ? [side.text, placeText(side.citation)] : [])),
  );
}

export function filterRequirements(requirements: ListedRequirement[], text = ""): ListedRequirement[] {
  return holding(requirements, text, (own) => [
    own.id,
    own.text,
    ...(own.items ?? []),
    own.condition,
    own.leadIn,
    placeText(own.citation),
  ]);
}

export function filterTests(tests: ListedTest[], text = ""): ListedTest[] {
  return holding(tests, text, ({ id, title, sections, selectedBy }) => [
    id,
    title,
    ...sections.map(({ citation, reference }) => (citation ? placeText(citation) : reference)),
    ...selectedBy.flatMap(({ items, feature }) => [items, feature]),
  ]);
}

/** The same for all that stands in one section. */
export function sectionKey({ path }: Citation): string {
  return path.join("\n");
}

function placeText(citation: Citation): string {
  return `${formatCitation(citation)} ${citation.path.at(-1)}`;
}

/** The rows that hold every word, in any case and order. */
function holding<Row extends object>(rows: Row[], text: string, textsOf: (row: Row) => (string | undefined)[]): Row[] {
  const words = text.toLowerCase().match(/\S+/g);
  if (!words) return rows;
  return rows.filter((row) => {
    if (!searchedTexts.has(row)) searchedTexts.set(row, textsOf(row).join(" ").toLowerCase());
    const all = searchedTexts.get(row)!;
    return words.every((word) => all.includes(word));
  });
}
