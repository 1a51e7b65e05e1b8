import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { BrokerReport, BrokerResult } from "../../../services/broker/check-broker.ts";
import { download } from "../api.ts";
import { Clauses } from "../captures/parts.tsx";
import { Icon } from "../components/icon.tsx";
import { ExportButtons } from "../components/list-controls.tsx";
import { Empty, Notes } from "../components/states.tsx";
import { setParams, useRoute } from "../router.ts";
import { VerdictBadge } from "./broker-parts.tsx";

const FORMATS = [
  { format: "markdown", label: "Markdown", extension: "md" },
  { format: "json", label: "JSON", extension: "json" },
  { format: "junit", label: "JUnit", extension: "xml" },
];

export function ConformanceReport({ broker, report }: { broker: string; report: BrokerReport }): VNode {
  const { verdict: chosen } = useRoute().params;
  const { version, seconds, counts, results, notes } = report;
  // The counts have the worst verdict first.
  const verdicts = chosen ? [chosen] : Object.keys(counts);
  const shown = verdicts.flatMap((wanted) => results.filter(({ verdict }) => verdict === wanted));
  return (
    <div class="scrolls">
      <div class="row list-summary list-toggles">
        <strong role="status">
          MQTT {version}, checked in {seconds} s
        </strong>
        {Object.entries(counts).map(([verdict, amount]) => (
          <button
            key={verdict}
            type="button"
            class="button small"
            aria-pressed={verdict === chosen}
            onClick={() => setParams({ verdict: verdict !== chosen && verdict })}
          >
            {verdict} <span class="muted">{amount}</span>
          </button>
        ))}
        <ExportButtons
          fileName={`conformance-mqtt-${version}`}
          formats={FORMATS}
          save={(format, name) => download("get_last_broker_check", { broker }, format, name)}
        />
      </div>
      <Notes notes={notes} />
      {shown.length === 0 && <Empty title="No result has this verdict" />}
      {shown.map((result) => (
        <Result key={`${result.label} ${result.check}`} {...result} />
      ))}
    </div>
  );
}

function Result({ label, verdict, check, detail, clause, packets }: BrokerResult): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="check-result" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name={isOpen ? "down" : "right"} />
        <span>
          <VerdictBadge verdict={verdict} />
        </span>
        <code>{label}</code>
        <span>
          {check && `${check}. `}
          <span class="muted">{detail}</span>
        </span>
      </summary>
      {isOpen && (
        <div class="stack">
          <Clauses clauses={[clause]} />
          {packets.length > 0 && <Packets packets={packets} />}
        </div>
      )}
    </details>
  );
}

function Packets({ packets }: Pick<BrokerResult, "packets">): VNode {
  return (
    <table class="table small">
      <thead>
        <tr>
          <th class="number">ms</th>
          <th>Sender</th>
          <th>Packet</th>
        </tr>
      </thead>
      <tbody>
        {packets.map(({ ms, connection, from, text }, index) => (
          <tr key={index}>
            <td class="number">{ms}</td>
            <td>
              {from} #{connection}
            </td>
            <td class="mono">{text}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
