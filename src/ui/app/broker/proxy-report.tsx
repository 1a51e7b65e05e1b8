import type { VNode } from "preact";
import { quoted } from "../../../protocols/field.ts";
import type { CitedRecovery, ProxyReport } from "../../../services/broker/proxy-report.ts";
import { count, joined, someOf } from "../../../services/wording.ts";
import { Clauses, SeverityBadge } from "../captures/parts.tsx";
import { CopyButton } from "../components/controls.tsx";
import { Notes } from "../components/states.tsx";
import { clock, VerdictBadge } from "./broker-parts.tsx";

const MAX_CLIENTS = 5;
const CLIENT_CHARS = 40;

export function ProxyReportView({ report }: { report: ProxyReport }): VNode {
  const { isRunning, url, packets, connectionCount, openConnections, faults, findings, connections } = report;
  const occurrences = Object.entries(report.totals).filter(([, amount]) => amount > 0);
  return (
    <div class="scrolls">
      <div class="sheet stack">
        <div class="row">
          <span class={isRunning ? "badge success" : "badge"}>{isRunning ? "listening" : "stopped"}</span>
          <code>{url}</code>
          <CopyButton text={url} label="Copy the address" iconOnly />
          <span class="muted">
            {count(packets, "packet")} · {count(connectionCount, "connection")}, {openConnections} open
          </span>
        </div>
        {faults.map(({ text, count: times }) => (
          <p key={text}>
            Fault <code>{text}</code> <span class="muted">caused {count(times, "time")}</span>
          </p>
        ))}
        <Notes notes={report.notes} tone="info" />
        <div class="row">
          <h2>Findings</h2>
          <span class="muted" role="status">
            {occurrences.map(([severity, amount]) => count(amount, severity)).join(" · ") ||
              (report.isJudged ? "None" : "No MQTT packet has been judged. Point the device at the address above.")}
          </span>
        </div>
        {findings.map((finding) => (
          <Finding key={`${finding.frames[0]} ${finding.text}`} {...finding} />
        ))}
        {report.recoveries.length > 0 && <h2>After the faults</h2>}
        {report.recoveries.map((recovery) => (
          <Recovery key={recovery.client} {...recovery} />
        ))}
        {connections.length > 0 && <h2>Connections</h2>}
        {connections.map(({ id, label, story }) => (
          <div key={id} class="proxy-connection">
            <h3>
              #{id} {label}
            </h3>
            <p class="muted">{story.join("; ")}</p>
          </div>
        ))}
        {connections.length < connectionCount && (
          <p class="muted">{connectionCount - connections.length} more are not listed.</p>
        )}
      </div>
    </div>
  );
}

function Finding({
  severity,
  text,
  time,
  count: times,
  clients = [],
  clauses,
}: ProxyReport["findings"][number]): VNode {
  const names = clients.map((client) => quoted(client, CLIENT_CHARS));
  return (
    <article class="card broker-card">
      <div class="row">
        <SeverityBadge severity={severity} />
        <span class="muted small">
          {joined([clock(time), someOf(names, MAX_CLIENTS), times > 1 && `${times} times`], " · ")}
        </span>
      </div>
      <p>{text}</p>
      <Clauses clauses={clauses} />
    </article>
  );
}

function Recovery({ client, faults, checks }: CitedRecovery): VNode {
  return (
    <article class="card broker-card">
      <h3>Device {quoted(client, CLIENT_CHARS)}</h3>
      <p class="muted">
        The proxy {faults.map(({ text, count: times }) => (times > 1 ? `${text} (${times} times)` : text)).join(", ")}.
      </p>
      <dl class="facts">
        {checks.map(({ aspect, verdict, text, clause }) => [
          <dt key={aspect} class="sentence">
            {aspect}
          </dt>,
          <dd key={`${aspect} verdict`}>
            <VerdictBadge verdict={verdict} /> {text}
            {clause && <Clauses clauses={[clause]} />}
          </dd>,
        ])}
      </dl>
    </article>
  );
}
