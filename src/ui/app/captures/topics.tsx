import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { visibleLine } from "../../../protocols/field.ts";
import type { TopicNode } from "../../../protocols/mqtt/topic-tree.ts";
import { count } from "../../../services/wording.ts";
import { lastText, trafficText } from "../../../tools/wire/topic-text.ts";
import { Icon } from "../components/icon.tsx";
import { Answered, Empty, Notes } from "../components/states.tsx";
import { TextFilter } from "../components/text-filter.tsx";
import { useGrowing } from "../components/use-growing.ts";
import { useCall } from "../use-call.ts";
import { grouped, tabHref, useCapture } from "./capture.ts";
import { ConnectionSelect, Scroller } from "./parts.tsx";
import { useFilter } from "./use-filter.ts";

const MAX_NAME_CHARS = 200;
const MAX_INDENT = 8;
const ROWS_IN_VIEW = 60;

export function Topics(): VNode {
  const topics = useCall("get_capture_topics", { ...useCapture().source, filter: useFilter() });
  return (
    <>
      <div class="toolbar capture-toolbar">
        <TextFilter placeholder="Topic filter, such as home/+/temperature or home/#" />
        <ConnectionSelect />
      </div>
      <Scroller>
        <Answered call={topics} keepsLast>
          {({ rows, more, notes }) => (
            <>
              <Notes
                notes={
                  more ? [...notes, `The first ${grouped(rows.length)} are listed. Filter for the others.`] : notes
                }
              />
              {rows.length > 0 ? <TopicTable nodes={rows} /> : <Empty title="No topic" icon="search" />}
            </>
          )}
        </Answered>
      </Scroller>
    </>
  );
}

function TopicTable({ nodes }: { nodes: TopicNode[] }): VNode {
  const [folded, setFolded] = useState<string[]>([]);
  const unfolded = useMemo(
    () => nodes.filter(({ topic }) => !folded.some((branch) => topic.startsWith(`${branch}/`))),
    [nodes, folded],
  );
  // Folding must not take away the rows above the one that was clicked.
  const [lastToggled, setLastToggled] = useState(0);
  const { shown, end } = useGrowing(unfolded, lastToggled + ROWS_IN_VIEW);
  const toggle = (topic: string, row: number): void => {
    setFolded(folded.includes(topic) ? folded.filter((each) => each !== topic) : [...folded, topic]);
    setLastToggled(row);
  };
  return (
    <>
      <table class="table capture-table capture-topics">
        <thead>
          <tr>
            <th>Topic</th>
            <th>Traffic</th>
            <th>Last payload</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((node, row) => (
            <TopicRow
              key={node.topic}
              node={node}
              isOpen={!folded.includes(node.topic)}
              onToggle={() => toggle(node.topic, row)}
            />
          ))}
        </tbody>
      </table>
      <div ref={end} class="capture-end" />
    </>
  );
}

function TopicRow({ node, isOpen, onToggle }: { node: TopicNode; isOpen: boolean; onToggle(): void }): VNode {
  const { topic, depth, total, own } = node;
  const name = visibleLine(node.name, MAX_NAME_CHARS) || "(empty level)";
  return (
    <tr>
      <td style={{ "--depth": Math.min(depth, MAX_INDENT) }}>
        {total.topics > 1 && (
          <button
            type="button"
            class="button quiet small"
            aria-label={`Topics below ${name}`}
            aria-expanded={isOpen}
            onClick={onToggle}
          >
            <Icon name={isOpen ? "down" : "right"} />
          </button>
        )}
        <a href={tabHref("values", { q: own ? topic : `${topic}/#` })}>{name}</a>
      </td>
      <td class="muted">
        {own ? trafficText(own) : `${count(total.topics, "topic")}, ${count(total.messages, "message")}`}
      </td>
      <td class="mono">{own && lastText(own)}</td>
    </tr>
  );
}
