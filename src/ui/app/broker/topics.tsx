import type { SubmitEventHandler, VNode } from "preact";
import { useState } from "preact/hooks";
import type { GapReport } from "../../../services/broker/messages.ts";
import { counted } from "../components/list-parts.tsx";
import { Answered, Empty, Notes } from "../components/states.tsx";
import { TextFilter } from "../components/text-filter.tsx";
import { setParams, useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { clock, POLL_MS } from "./broker-parts.tsx";
import { TopicDetail } from "./topic-detail.tsx";
import { TopicTree } from "./topic-tree.tsx";

/** Rows are asked for in three blocks around the first in view, so that most scrolling needs no call. */
const BLOCK_ROWS = 100;

export function Topics({ broker }: { broker: string }): VNode {
  const { filter = "#", q: text, topic } = useRoute().params;
  const [folding, setFolding] = useState({ collapsed: false, toggled: [] as string[] });
  const [block, setBlock] = useState(0);
  const rows = { offset: Math.max(0, block - 1) * BLOCK_ROWS, limit: 3 * BLOCK_ROWS };
  const tree = useCall("watch_topics", { broker, filter, text, ...folding, ...rows }, { againAfterMs: () => POLL_MS });

  const toggle = (name: string): void => {
    const others = folding.toggled.filter((each) => each !== name);
    setFolding({ ...folding, toggled: others.length < folding.toggled.length ? others : [...others, name] });
  };
  const subscribe: SubmitEventHandler<HTMLFormElement> = (event) => {
    event.preventDefault();
    setParams({ filter: String(new FormData(event.currentTarget).get("filter")), topic: undefined });
  };
  return (
    <>
      <div class="toolbar">
        <TextFilter label="Filter topics" />
        <button type="button" class="button" onClick={() => setFolding({ collapsed: !folding.collapsed, toggled: [] })}>
          {folding.collapsed ? "Expand all" : "Collapse all"}
        </button>
        <form class="field" onSubmit={subscribe}>
          <input
            name="filter"
            class="mono"
            aria-label="Subscription"
            defaultValue={filter}
            size={16}
            spellcheck={false}
          />
          <button type="submit" class="button">
            Subscribe
          </button>
        </form>
      </div>
      <Answered call={tree} keepsLast>
        {(data) => (
          <div class="split topic-split">
            <div class="pane">
              <Notes notes={[...(data.latestGap ? [gapText(data.latestGap)] : []), ...data.notes]} />
              {data.rowCount > 0 ? (
                <TopicTree
                  tree={data}
                  onToggle={toggle}
                  onScroll={(first) => setBlock(Math.floor(first / BLOCK_ROWS))}
                />
              ) : (
                <div class="scrolls">
                  <Empty title={data.topicCount > 0 ? "No topic fits the filter" : "Listening"} icon="wave">
                    A topic shows once it has a retained message, or is published to.
                  </Empty>
                </div>
              )}
              <p class="topic-status muted small">
                {counted(data.topicCount, "topic")} · {counted(data.messageCount, "message")} since{" "}
                {clock(data.startedAt)} · MQTT {data.version}
              </p>
            </div>
            <div class="pane">
              {topic === undefined ? (
                <Empty title="Choose a topic">See its latest messages, decoded, and a plot of their numbers.</Empty>
              ) : (
                <TopicDetail key={topic} broker={broker} filter={filter} topic={topic} />
              )}
            </div>
          </div>
        )}
      </Answered>
    </>
  );
}

function gapText({ from, until, cause }: GapReport): string {
  const at = (time: string): string => clock(Date.parse(time) / 1000);
  const span = until ? `from ${at(from)} to ${at(until)}` : `since ${at(from)}`;
  return `Not connected ${span}, so messages may be missing. ${cause}`;
}
