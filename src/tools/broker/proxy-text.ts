/** A proxy's report in words, within a size that does not depend on its traffic. */
import { quoted } from "../../protocols/field.ts";
import type { Audience } from "../../services/audience.ts";
import type { CitedRecovery, ProxyReport } from "../../services/broker/proxy-report.ts";
import { count, joined, noteLines, someOf } from "../../services/wording.ts";
import { connectionsText, findingHead, fitting, tally } from "../wire/analysis-text.ts";
import { citations, quotation } from "../wire/packet-text.ts";

const ROOM = { findings: 8000, recoveries: 4000 };
const CLIENT_CHARS = 40;
const MAX_LISTED = 5;

export function listeningText({ url, broker, faults, saved }: ProxyReport): string {
  return joined([
    `The proxy listens at ${url}, and forwards to ${broker}. Point the device there.`,
    faults.length > 0 && `Faults: ${faults.map(({ text }) => text).join("; ")}.`,
    saved && `It saves to ${saved}.`,
  ]);
}

export function startedText(report: ProxyReport): string {
  return joined([listeningText(report), noteLines(report.notes), "mqtt_proxy_status gives its findings so far."]);
}

/** @param withFindings false where they have been printed as they came */
export function proxyText(report: ProxyReport, audience: Audience, withFindings = true): string {
  const { url, broker, seconds, packets, openConnections, compared, faults, saved, start, isRunning } = report;
  const state = isRunning ? `runs, with ${count(openConnections, "open connection")}` : "has stopped";
  const head = joined([
    `The proxy at ${url} to ${broker} ${state}: ${count(packets, "packet")} in ${seconds.toFixed(1)} s.`,
    !report.isJudged && "No MQTT packet has been judged.",
    compared > 0 && `Forwarded messages held against their publication: ${compared}.`,
    ...faults.map(({ text, count: times }) => `Fault ${quoted(text)}: caused ${count(times, "time")}.`),
    saved && `${isRunning ? "Saving" : "Saved"} as ${saved}.`,
    noteLines(report.notes),
  ]);
  const findings = withFindings ? report.findings.map((finding) => findingText(finding, start)) : [];
  return joined(
    [
      head,
      connectionsText(report, audience, { links: "", connections: "a saved capture holds all" }),
      `Findings: ${tally(report)}.`,
      ...bounded(findings, audience.most(ROOM.findings), "finding"),
      ...bounded(report.recoveries.map(recoveryText), audience.most(ROOM.recoveries), "device"),
    ],
    "\n\n",
  );
}

export function findingText(finding: ProxyReport["findings"][number], start: number): string {
  const clients = (finding.clients ?? []).map((client) => quoted(client, CLIENT_CHARS));
  return joined([
    `${findingHead(finding, start)}${clients.length > 0 ? ` (${someOf(clients, MAX_LISTED)})` : ""}: ${finding.text}`,
    citations(finding.clauses),
    quotation(finding.clauses),
  ]);
}

function recoveryText({ client, faults, checks }: CitedRecovery): string {
  const deeds = faults.map(({ text, count: times }) => (times > 1 ? `${text} (${times} times)` : text));
  return joined([
    `Device ${quoted(client, CLIENT_CHARS)}, after the proxy ${someOf(deeds, MAX_LISTED)}:`,
    ...checks.map(
      ({ aspect, verdict, text, clause }) => `  ${aspect}: ${verdict}. ${text}${clause ? ` (${clause.text})` : ""}`,
    ),
  ]);
}

function bounded(texts: string[], room: number, noun: string): string[] {
  const shown = fitting(texts, room);
  const rest = texts.length - shown.length;
  return rest > 0
    ? [...shown, `${count(rest, `more ${noun}`)} did not fit; \`specwire mqtt proxy --json\` gives all.`]
    : shown;
}
