/** Changes of arithmetic and of values, where the words alone take them for punctuation or numbering. */
import type { UnitPair } from "./match-units.ts";
import type { Unit } from "./version-text.ts";

/** "size - len" and "len-1". The hyphen after an acronym, as in "UTF-8", is spelling. */
const SUBTRACTION = /\b(\w+) [-–] (?=(\w+))|\b(?![A-Z]+-)(\w+)[-–](?=(\d+))/g;
/** In "a table 16 entries long", the number is no table's. */
const COUNT =
  /(?<=\b(?:table|section|figure)s? )\d+(?= (?:entries|rows|columns|elements|items|slots|bits|bytes|octets|words|characters|times)\b)/g;
const LIST_NUMBER = /^\s*\(?(\d+)[.)] /;

export function changesHiddenNumber([old, unit]: UnitPair): boolean {
  // A caption has a dash after its number in one version, and none in the next.
  if (unit.form === "heading") return false;
  const [before, after] = [old.statement.text, unit.statement.text];
  return (
    losesMinus(before, after) || losesMinus(after, before) || changesCount(before, after) || changesListValue(old, unit)
  );
}

/** A dash that gives way to a comma or a colon was punctuation. One that leaves nothing may have been a sign. */
function losesMinus(text: string, other: string): boolean {
  return [...text.matchAll(SUBTRACTION)].some((match) => {
    const [left, right] = match.slice(1).filter(Boolean);
    const unsigned = new RegExp(`\\b${left} ?${right}\\b`);
    return unsigned.test(other) && !unsigned.test(text);
  });
}

function changesCount(before: string, after: string): boolean {
  return String(before.match(COUNT)) !== String(after.match(COUNT));
}

/** Renumbering keeps a list counting by ones. A number that jumps otherwise after the same item stands for a value. */
function changesListValue(old: Unit, unit: Unit): boolean {
  const [before, after] = [numberOf(old), numberOf(unit)];
  if (before === undefined || after === undefined || before === after) return false;
  const [oldPrevious, previous] = [itemBefore(old), itemBefore(unit)];
  const [oldStep, step] = [before - (numberOf(oldPrevious) ?? 0), after - (numberOf(previous) ?? 0)];
  const jumps = (oldStep !== 1 && before !== 1) || (step !== 1 && after !== 1);
  return jumps && oldStep !== step && oldPrevious?.key === previous?.key;
}

function numberOf(unit: Unit | undefined): number | undefined {
  const digits = unit?.form === "sentence" ? LIST_NUMBER.exec(unit.statement.text)?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}

function itemBefore({ section, position }: Unit): Unit | undefined {
  let at = position - 1;
  while (at >= 0 && numberOf(section.units[at]) === undefined) at--;
  return section.units[at];
}
