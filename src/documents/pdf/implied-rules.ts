import { type Box, contains } from "./geometry.ts";
import type { Line } from "./lines.ts";
import type { Rule } from "./ruling.ts";

const EDGE_TOLERANCE = 1.6;
const VALUE = /^(?:0[xb][\dA-Fa-f]+|\d+(?: \d{3})*)(?: ?[-–] ?\w+)?$/;

/** Striped tables part their rows by tint alone. Tint behind some words only is not as wide as a cell. */
export function stripeEdges(shades: Box[], columnEdges: number[], table: Box): Rule[] {
  const onEdge = (x: number): boolean => columnEdges.some((edge) => Math.abs(edge - x) <= EDGE_TOLERANCE);
  const inTable = shades.filter((shade) => contains(table, shade.left + 2, shade.top + 2));
  return inTable
    .filter((shade) => onEdge(shade.left) && onEdge(shade.right))
    .flatMap(({ left, top, right, bottom }) => {
      const isBare = (y: number): boolean => !inTable.some((other) => contains(other, (left + right) / 2, y));
      const edges = [...(isBare(top - 2) ? [top] : []), ...(isBare(bottom + 2) ? [bottom] : [])];
      return edges.filter((at) => at > table.top && at < table.bottom).map((at) => ({ at, from: left, to: right }));
    });
}

/** A list of codes is often ruled as one tall row: a value on each line, and its meaning beside it. */
export function valueListRules(row: Line[][], table: Box): Rule[] {
  const [values = [], meanings = []] = row;
  const hasMeaning = (value: Line): boolean => meanings.some((line) => Math.abs(line.baseline - value.baseline) < 2);
  if (values.length < 3 || !values.every((value) => VALUE.test(value.text) && hasMeaning(value))) return [];
  return values
    .slice(1)
    .map((value) => ({ at: value.baseline - 0.85 * value.size, from: table.left, to: table.right }));
}
