import { STATUS } from "../conventions.ts";
import { type Box, contains } from "./geometry.ts";
import type { Line } from "./lines.ts";
import { type Rule, type Ruling, SNAP } from "./ruling.ts";

const EDGE_TOLERANCE = 1.6;
const VALUE = /^(?:0[xb][\dA-Fa-f]+|\d+(?: \d{3})*)(?: ?[-–] ?\w+|\.)?$/;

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

/** A list of codes or features is often ruled as one tall row: a value or status on each line, its meaning beside it. */
export function valueListRules(row: Line[][], table: Box): Rule[] {
  const [first = [], second = []] = row;
  const standsBeside = (lines: Line[], others: Line[]): boolean =>
    lines.every((line) => others.some((other) => Math.abs(other.baseline - line.baseline) < 2));
  const isValueList = first.length >= 3 && first.every(({ text }) => VALUE.test(text)) && standsBeside(first, second);
  const statuses = row.slice(1).filter((lines) => lines.length >= 2 && lines.every(({ text }) => STATUS.test(text)));
  // Two conditions in one cell may both be meant of one feature.
  const areSeveral = statuses.length > 1 || statuses.flat().some(({ text }) => !text.startsWith("C"));
  const names = row
    .filter((lines) => !statuses.includes(lines))
    .slice(0, 2)
    .flat();
  const isFeatureList =
    areSeveral && statuses.every((lines) => lines.length === statuses[0]!.length && standsBeside(lines, names));
  const starts = isValueList ? first : isFeatureList ? statuses[0]! : [];
  return starts.slice(1).map((line) => ({ at: line.baseline - 0.85 * line.size, from: table.left, to: table.right }));
}

/** A heading over several columns may have no line under it: only their dividers begin there. */
export function subheadingRules({ horizontal, vertical, top, right }: Ruling): Rule[] {
  const headerEnd = Math.min(...horizontal.filter(({ at }) => at > top + 2 * SNAP).map(({ at }) => at));
  const uprights = vertical
    .filter(({ from, to }) => from < headerEnd - 2 * SNAP && to > headerEnd)
    .sort((a, b) => a.at - b.at);
  const isFull = ({ from }: Rule): boolean => from <= top + 2 * SNAP;
  return uprights
    .filter((upright) => !isFull(upright))
    .flatMap(({ at, from }) => {
      const before = uprights.findLast((other) => isFull(other) && other.at < at);
      const after = uprights.find((other) => isFull(other) && other.at > at);
      return before ? { at: from, from: before.at, to: after?.at ?? right } : [];
    });
}
