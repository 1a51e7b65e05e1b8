/** A journal's connections and findings, as plain data. */
import { type Finding, type Journal, SEVERITIES, type Severity, type Story } from "./journal.ts";
import type { LinkSummary } from "./link-metrics.ts";

export interface ConnectionSummary {
  id: number;
  label: string;
  firstFrame: number;
  lastFrame: number;
  /** What happened, in order. */
  story: string[];
  link?: LinkSummary;
}

export interface JournalSummary {
  connectionCount: number;
  connections: ConnectionSummary[];
  /** Worst first. */
  findings: Finding[];
  /** Occurrences of each severity, also of findings for which there was no room. */
  totals: Record<Severity, number>;
}

/** @param stillOpen ends the story of a connection that has not ended */
export function summaryOf(journal: Journal, stillOpen: string): JournalSummary {
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  const findings = [...journal.findings.values()].sort((a, b) => rank(a) - rank(b) || a.frames[0]! - b.frames[0]!);
  const totals = { ...journal.unlisted };
  for (const { severity, count } of findings) totals[severity] += count;
  const connections = [...journal.stories].sort((a, b) => a.id - b.id).map((story) => connectionOf(story, stillOpen));
  return { connectionCount: journal.connections, connections, findings, totals };
}

function connectionOf(course: Story, stillOpen: string): ConnectionSummary {
  const { id, label, firstFrame, lastFrame, steps, stepsLeftOut, ending, metrics } = course;
  const traffic = [...course.tallies()]
    .map(({ kind, count }) => `${count} ${count === 1 ? kind.replace(/s$/, "") : kind}`)
    .join(", ");
  const story = [...steps, stepsLeftOut > 0 && `${stepsLeftOut} more steps`, traffic, ending ?? stillOpen];
  return {
    id,
    label,
    firstFrame,
    lastFrame,
    story: story.filter((step): step is string => Boolean(step)),
    link: metrics?.summary(),
  };
}
