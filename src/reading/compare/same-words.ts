/** Finds the changes between units whose words are equal: a value in another column, an index, a reference's target. */
import { fingerprint } from "../../documents/clean-text.ts";
import { referencesIn } from "../../documents/references.ts";
import type { Spec } from "../../library/spec.ts";
import { bibliographyEntry } from "../cited-documents.ts";
import { targetIn } from "../cited-places.ts";
import { changesHiddenNumber } from "./hidden-numbers.ts";
import type { UnitPair } from "./match-units.ts";
import type { Unit } from "./version-text.ts";
import { wordsOf } from "./wording.ts";

/** After these words it is surely a citation, even where the list of references could not be read. */
const BRACKETED_NUMBER = /(?<!\b(?:in|of|[Ss]ee) ?)\[\d+\]/g;

/** @param successors the position in `to` of each section of `from` */
export function differsAnyway(pair: UnitPair, from: Spec, to: Spec, successors: Map<number, number>): boolean {
  if (pair[0].statement.text === pair[1].statement.text) return false;
  return (
    changesColumn(pair) ||
    changesHiddenNumber(pair) ||
    changesBracketedNumber(pair, from, to) ||
    pointsElsewhere(pair, from, to, successors)
  );
}

/** A row's text names the column of each cell. If no column was renamed, other names mean that a cell has moved. */
function changesColumn([old, unit]: UnitPair): boolean {
  const names = ({ statement }: Unit): string => wordsOf(statement.text).join("").replace(/\P{L}/gu, "");
  const heads = ({ section }: Unit): string =>
    section.units.flatMap(({ form, key }) => (form === "heading" ? key : [])).join();
  const [before, after] = [old.statement.cells, unit.statement.cells];
  return (
    before !== undefined && before.length === after?.length && names(old) !== names(unit) && heads(old) === heads(unit)
  );
}

/** "[2]" may become "[3]" because the list of references was renumbered. If neither entry changed, that is not why. */
function changesBracketedNumber([old, unit]: UnitPair, from: Spec, to: Spec): boolean {
  const labels = ({ statement }: Unit): string[] => statement.text.match(BRACKETED_NUMBER) ?? [];
  const entry = (spec: Spec, { section }: Unit, label: string): string =>
    fingerprint(bibliographyEntry(spec, label, spec.heading(section.position).part) ?? "");
  const keepsEntry = (label: string): boolean => entry(from, old, label) === entry(to, unit, label);
  const [before, after] = [labels(old), labels(unit)];
  return (
    before.length === after.length &&
    before.some((label, index) => label !== after[index] && keepsEntry(label) && keepsEntry(after[index]!))
  );
}

/** Whether a reference's number changed, and not because its section was renumbered. */
function pointsElsewhere([old, unit]: UnitPair, from: Spec, to: Spec, successors: Map<number, number>): boolean {
  const targets = (spec: Spec, { statement, section }: Unit): { number: string; target?: number }[] =>
    referencesIn(statement.text)
      .filter(({ kind, source }) => kind === "section" && !source)
      .map((reference) => ({ ...reference, target: targetIn(spec, reference, spec.heading(section.position).part) }));
  const [before, after] = [targets(from, old), targets(to, unit)];
  return (
    before.length === after.length &&
    before.some(({ number, target = -1 }, index) => {
      const [expected, found] = [successors.get(target), after[index]!.target];
      if (number === after[index]!.number || expected === undefined || found === undefined) return false;
      return !to.contains(expected, found) && !to.contains(found, expected);
    })
  );
}
