/** A conformance run in words: the bounded answer, and the whole of it as Markdown and JUnit XML. */
import type { Verdict } from "../../broker/conformance/check.ts";
import type { Exchanged } from "../../broker/conformance/transcript.ts";
import { groupBy } from "../../documents/grouping.ts";
import type { Audience } from "../../services/audience.ts";
import type { BrokerReport, BrokerResult } from "../../services/broker/check-broker.ts";
import { count, joined, noteLines, someOf } from "../../services/wording.ts";
import { type JunitCase, junitXml } from "../junit.ts";
import { markdownTable, markdownText } from "../table-export.ts";

const MAX_EVIDENCE_CHARS = 9000;
const MAX_PACKETS = 8;
const MAX_SELECTED_PACKETS = 40;
const MAX_LISTED_LABELS = 40;
const MAX_REASONS = 12;

const JUNIT_OUTCOMES: Record<Verdict, JunitCase["outcome"]> = {
  fail: "failed",
  late: "passed",
  pass: "passed",
  "not applicable": "skipped",
  "not tested": "skipped",
};

export function checkText(report: BrokerReport, { most, hint }: Audience): string {
  const { results, isSelection } = report;
  const having = (...verdicts: Verdict[]): BrokerResult[] =>
    verdicts.flatMap((wanted) => results.filter(({ verdict }) => verdict === wanted));
  const wanted = isSelection ? results : having("fail", "late");
  const blocks: string[] = [];
  const leftOut: BrokerResult[] = [];
  // Labels that one check decided share its packets.
  for (const group of groupedBy(wanted, ({ verdict, check, detail }) => `${verdict} ${check} ${detail}`)) {
    const block = evidence(group, isSelection ? most(MAX_SELECTED_PACKETS) : MAX_PACKETS);
    if (blocks.length === 0 || blocks.join("").length + block.length <= most(MAX_EVIDENCE_CHARS)) blocks.push(block);
    else leftOut.push(...group);
  }
  const unjudged = isSelection ? [] : having("not applicable", "not tested");
  const overlooked = unjudged.filter(({ undetected }) => undetected);
  return joined(
    [
      joined([summary(report), noteLines(report.notes)]),
      ...blocks,
      ...groupedBy(leftOut, ({ verdict }) => verdict).map(
        (group) => `Also ${group[0]!.verdict}, with no room here: ${labelList(group, Number.POSITIVE_INFINITY)}.`,
      ),
      overlooked.length > 0 &&
        joined([
          hint("Errors of a client that the broker let pass. §4.13.1 allows that, and `strict` fails them:"),
          ...groupedBy(overlooked, ({ check }) => check!).map((group) => `- ${labelList(group)}: ${group[0]!.check}`),
        ]),
      reasons(
        unjudged.filter(({ undetected }) => !undetected),
        most,
      ),
      !isSelection &&
        hint(
          "Give `labels` for the clause and packets of any result. `specwire mqtt check --format` exports them all.",
        ),
    ],
    "\n\n",
  );
}

export function checkMarkdown(report: BrokerReport): string {
  const rows = report.results.map(({ label, verdict, check = "", detail = "" }) => [label, verdict, check, detail]);
  const sections = report.results.flatMap(({ label, verdict, check, detail, clause, packets }) => [
    `## ${label}: ${verdict}`,
    markdownText(joined([check && `${check}.`, detail], " ")),
    `> ${markdownText(joined([clause.quote, `(${clause.text})`], " "))}`,
    packets.map((packet) => `    ${packetLine(packet)}`).join("\n"),
  ]);
  return joined(
    [
      `# Conformance to MQTT ${report.version}`,
      ...[summary(report), ...report.notes].map(markdownText),
      markdownTable(["Label", "Verdict", "Check", "Detail"], rows),
      ...sections,
    ],
    "\n\n",
  );
}

export function checkJunit({ version, broker, results }: BrokerReport): string {
  const cases = results.map(
    (result): JunitCase => ({
      suite: `MQTT ${version}`,
      // A label's name must not change with the check that decided it, since CI follows tests by name.
      name: result.label.startsWith("§") ? `${result.label} ${result.check}` : result.label,
      outcome: JUNIT_OUTCOMES[result.verdict],
      message: joined([`${result.verdict}:`, result.detail], " "),
      detail: evidence([result], Number.POSITIVE_INFINITY),
    }),
  );
  return junitXml(broker, cases);
}

function summary({ broker, version, counts, results, seconds }: BrokerReport): string {
  const tallies = Object.entries(counts).map(([verdict, amount]) => `${amount} ${verdict}`);
  const judged = results.filter(({ verdict }) => JUNIT_OUTCOMES[verdict] !== "skipped");
  const labels = judged.filter(({ clause }) => clause.label).length;
  const unlabelled = judged.length > labels && ` and ${count(judged.length - labels, "unlabelled rule")}`;
  return `${broker}, MQTT ${version}: ${tallies.join(", ")}. Judged ${count(labels, "label")}${unlabelled || ""} in ${seconds} s.`;
}

function evidence(group: BrokerResult[], maxPackets: number): string {
  const { verdict, check, detail, packets } = group[0]!;
  const earlier = Math.max(0, packets.length - maxPackets);
  return joined([
    joined([`${verdict.toUpperCase()} ${labelList(group)}:`, check && `${check}.`, detail], " "),
    ...group.flatMap(({ clause }) => [clause.text, clause.quote?.replace(/^/gm, "> ")]),
    earlier > 0 && `  [${earlier} earlier]`,
    ...packets.slice(earlier).map((packet) => `  ${packetLine(packet)}`),
  ]);
}

function packetLine({ ms, connection, from, text }: Exchanged): string {
  return `${ms} ms #${connection} ${from}: ${text}`;
}

function reasons(unjudged: BrokerResult[], most: Audience["most"]): string {
  const groups = groupedBy(unjudged, ({ verdict, detail }) => `${verdict} ${detail}`).sort(
    (a, b) => b.length - a.length,
  );
  const others = groups.slice(most(MAX_REASONS)).flat();
  return joined([
    ...groups
      .slice(0, most(MAX_REASONS))
      .map((group) => `- ${group[0]!.verdict}: ${group[0]!.detail} ${labelList(group, most(MAX_LISTED_LABELS))}`),
    others.length > 0 && `- Not judged for other reasons: ${labelList(others)}`,
  ]);
}

function labelList(results: BrokerResult[], limit = MAX_LISTED_LABELS): string {
  return someOf([...new Set(results.map(({ label }) => label))], limit);
}

function groupedBy(results: BrokerResult[], keyOf: (result: BrokerResult) => string): BrokerResult[][] {
  return [...groupBy(results, (result) => [keyOf(result)]).values()];
}
