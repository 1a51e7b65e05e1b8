import { Fragment, type VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { visibleLine } from "../../../protocols/field.ts";
import type { LiveTopicDetail } from "../../../services/broker/live-topics.ts";
import { count } from "../../../services/wording.ts";
import { Plot } from "../charts/plot.tsx";
import { CopyButton, Select } from "../components/controls.tsx";
import { Answered, Notes } from "../components/states.tsx";
import { VirtualList } from "../components/virtual-list.tsx";
import { setParams, useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { clock, POLL_MS } from "./broker-parts.tsx";
import { indented } from "./indent.ts";

const ROW_HEIGHT = 26;
const STRUCTURED = ["json", "cbor", "sparkplug"];

export function TopicDetail(watched: { broker: string; filter: string; topic: string }): VNode {
  const { number } = useRoute().params;
  const [chosen, choose] = useState<number>();
  // The history holds still while one of its messages is read.
  const againAfterMs = (): number | undefined => (chosen === undefined ? POLL_MS : undefined);
  const detail = useCall("watch_topic", { ...watched, number, message: chosen }, { againAfterMs });
  return (
    <>
      <div class="topic-head">
        <h2 class="mono">{visibleLine(watched.topic)}</h2>
        <CopyButton text={watched.topic} label="Copy the topic" iconOnly />
      </div>
      <Answered call={detail} keepsLast>
        {(data) => (
          <div class="scrolls stack topic-detail">
            {!data.facts && <p class="muted">No message has come on this very topic.</p>}
            <Numbers {...data} />
            <Notes notes={data.notes} tone="info" />
            {data.message ? (
              <MessageView
                message={data.message}
                onResume={chosen === undefined ? undefined : () => choose(undefined)}
              />
            ) : (
              data.facts && <pre class="topic-payload">{data.facts.last.text}</pre>
            )}
            {data.history.length > 0 && <History history={data.history} chosen={chosen} choose={choose} />}
          </div>
        )}
      </Answered>
    </>
  );
}

function Numbers({ numbers, series }: LiveTopicDetail): VNode | null {
  const plotted = useMemo(() => (series ? [{ ...series, name: visibleLine(series.name) }] : []), [series]);
  if (!series) return null;
  return (
    <>
      {numbers.length > 1 && (
        <Select
          label="Plot"
          value={series.name}
          choices={numbers.map((name) => ({ value: name, label: visibleLine(name) }))}
          onChange={(name) => setParams({ number: name }, { replace: true })}
        />
      )}
      {series.values.length > 1 ? (
        <Plot key={series.name} title={plotted[0]!.name} series={plotted} clock />
      ) : (
        <p class="muted small">A plot begins with the second new value.</p>
      )}
    </>
  );
}

function MessageView({
  message,
  onResume,
}: {
  message: NonNullable<LiveTopicDetail["message"]>;
  onResume?(): void;
}): VNode {
  const { time, size, isRetained, payload, properties = {} } = message;
  const text = STRUCTURED.includes(payload.format) ? indented(payload.text) : payload.text;
  return (
    <>
      <div class="row">
        <h3>{onResume ? "Paused at a message" : "Latest message"}</h3>
        <span class="muted small grow">{[clock(time), count(size, "byte"), payload.format].join(" · ")}</span>
        {isRetained && <span class="badge">retained</span>}
        {onResume && (
          <button type="button" class="button small" onClick={onResume}>
            Resume
          </button>
        )}
        <CopyButton text={text} label="Copy the payload" iconOnly />
      </div>
      <Notes notes={payload.problem ? [`It is ${payload.problem}.`] : []} />
      <pre class="topic-payload" tabIndex={0}>
        {text}
      </pre>
      {Object.keys(properties).length > 0 && (
        <dl class="facts small">
          {Object.entries(properties).map(([name, value]) => (
            <Fragment key={name}>
              <dt class="sentence">{name.replaceAll("_", " ")}</dt>
              {[value].flat().map((each) => (
                <dd key={each}>{visibleLine(String(each))}</dd>
              ))}
            </Fragment>
          ))}
        </dl>
      )}
    </>
  );
}

interface HistoryProps extends Pick<LiveTopicDetail, "history"> {
  chosen?: number;
  choose(id: number): void;
}

function History({ history, chosen, choose }: HistoryProps): VNode {
  const found = history.findIndex(({ id }) => id === chosen);
  return (
    <>
      <h3>
        History <span class="count">{history.length}</span>
      </h3>
      <VirtualList
        label="History"
        class="topic-history"
        count={history.length}
        rowHeight={ROW_HEIGHT}
        selected={found < 0 ? undefined : found}
        onSelect={(index) => choose(history[index]!.id)}
        renderRow={(index) => {
          const { time, text, isRetained } = history[index]!;
          return (
            <>
              <span class="muted small number">{clock(time)}</span>
              <code class="ellipsis grow">{text}</code>
              {isRetained && <span class="badge">retained</span>}
            </>
          );
        }}
      />
    </>
  );
}
