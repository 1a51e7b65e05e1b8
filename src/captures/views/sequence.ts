/**
 * Lays out a sequence diagram, for the viewer and the HTML page alike. A row is cut into cells at the lifelines, and its
 * label lies in one cell, so it can cross neither a line nor another label.
 */

export interface Message {
  from: string;
  to: string;
  findings: unknown[];
}

/** The space between two lifelines, or beside an outer one. */
export interface Cell {
  /** Of the style sheet: `line` where the arrow passes, `to-left` or `to-right` at its head, `stop` for one with no way to go. */
  classes: string;
  holdsLabel: boolean;
}

export interface Row {
  /** One more than there are lanes. */
  cells: Cell[];
  /** The lanes do not show who sent it to whom, so that has to be said in words. */
  needsRoute: boolean;
}

/** More leave no room for labels. The last is then shared. */
const MAX_LANES = 5;
export const OTHERS = "others";

/** The parties from left to right. The one with the most partners is in the middle, so that most arrows are short. */
export function lanesOf(messages: Message[]): string[] {
  const parties = new Map<string, { weight: number; partners: Set<string> }>();
  const meet = (name: string, partner: string, weight: number): void => {
    const party = parties.get(name) ?? { weight: 0, partners: new Set() };
    party.weight += weight;
    party.partners.add(partner);
    parties.set(name, party);
  };
  for (const { from, to, findings } of messages) {
    // Whoever has a finding gets a lane before the merely talkative, and those who only broadcast come last.
    const weight = findings.length > 0 ? messages.length : to ? 1 : 1 / messages.length;
    if (from) meet(from, to, weight);
    if (to) meet(to, from, weight);
  }
  const heaviest = [...parties].sort(([, a], [, b]) => b.weight - a.weight).map(([name]) => name);
  const isCrowded = parties.size > MAX_LANES;
  const lanes = [...parties.keys()].filter((name) => !isCrowded || heaviest.indexOf(name) < MAX_LANES - 1);
  if (lanes.length > 2) {
    const hub = lanes.reduce((a, b) => (parties.get(b)!.partners.size > parties.get(a)!.partners.size ? b : a));
    lanes.splice(lanes.indexOf(hub), 1);
    lanes.splice(Math.floor(lanes.length / 2), 0, hub);
  }
  if (isCrowded) lanes.push(OTHERS);
  // A label needs two lifelines to lie between.
  while (lanes.length < 2) lanes.push("");
  return lanes;
}

export function rowOf({ from, to }: Message, lanes: string[]): Row {
  const laneOf = (name: string): number => (lanes.includes(name) ? lanes.indexOf(name) : lanes.length - 1);
  const start = from ? laneOf(from) : 0;
  const end = from && to ? laneOf(to) : start;
  // Cell n lies left of lane n. The label is beside the sender.
  const labelAt = end < start || start === lanes.length - 1 ? start : start + 1;
  const cells = Array.from({ length: lanes.length + 1 }, (_, cell) => {
    const classes = [
      cell > Math.min(start, end) && cell <= Math.max(start, end) && "line",
      end > start && cell === end && "to-right",
      end < start && cell === end + 1 && "to-left",
      from && end === start && cell === start && "stop",
    ];
    return { classes: classes.filter(Boolean).join(" "), holdsLabel: cell === labelAt };
  });
  return { cells, needsRoute: [from, to].some((name) => name !== "" && !lanes.includes(name)) };
}

/** Goes beside the lanes: what a packet's summary says beyond its name, which is the label. */
export function commentOf({ name, summary }: { name: string; summary: string }, route: string | false): string {
  const details = summary.startsWith(name) ? summary.slice(name.length).replace(/^(?: – |; )/, "") : summary;
  if (route && details.includes(route)) return details;
  return route && details ? `${route}: ${details}` : route || details;
}
