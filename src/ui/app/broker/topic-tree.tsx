import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { LiveTree } from "../../../services/broker/live-topics.ts";
import { Icon } from "../components/icon.tsx";
import { counted } from "../components/list-parts.tsx";
import { VirtualList } from "../components/virtual-list.tsx";
import { setParams, useRoute } from "../router.ts";

type Row = LiveTree["rows"][number];

const ROW_HEIGHT = 28;
const INDENT = { pixels: 16, levels: 12 };

interface TopicTreeProps {
  tree: LiveTree;
  onToggle(topic: string): void;
  onScroll(firstRow: number): void;
}

export function TopicTree({ tree: { rows, offset, rowCount }, onToggle, onScroll }: TopicTreeProps): VNode {
  const { topic } = useRoute().params;
  const rowAt = (index: number): Row | undefined => rows[index - offset];
  // A key can move the selection to a row that has yet to arrive.
  const [wanted, setWanted] = useState<number>();
  const wantedRow = wanted === undefined ? undefined : rowAt(wanted);
  useLayoutEffect(() => {
    if (!wantedRow) return;
    setParams({ topic: wantedRow.topic, number: undefined }, { replace: true });
    setWanted(undefined);
  }, [wantedRow]);
  const found = rows.findIndex((row) => row.topic === topic);
  const selected = wanted ?? (found < 0 ? undefined : offset + found);

  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const row = rows[found];
    if (!row) return;
    const togglingKeys = ["Enter", row.isOpen ? "ArrowLeft" : "ArrowRight"];
    if (isBranch(row) && togglingKeys.includes(key)) onToggle(row.topic);
    else if (isBranch(row) && key === "ArrowRight") setWanted(offset + found + 1);
    else if (key === "ArrowLeft") {
      const parent = rows.findLastIndex(({ depth }, index) => index < found && depth < row.depth);
      if (parent >= 0) setWanted(offset + parent);
    }
  };
  const onSelect = (index: number, by: "pointer" | "key"): void => {
    const row = rowAt(index);
    setWanted(index);
    if (by === "pointer" && row && !row.own) onToggle(row.topic);
  };
  return (
    <VirtualList
      label="Topics"
      count={rowCount}
      rowHeight={ROW_HEIGHT}
      selected={selected}
      onSelect={onSelect}
      onKeyDown={onKeyDown}
      onRange={onScroll}
      treeItem={(index) => {
        const row = rowAt(index);
        return { "aria-level": (row?.depth ?? 0) + 1, "aria-expanded": row && isBranch(row) ? row.isOpen : undefined };
      }}
      renderRow={(index) => {
        const row = rowAt(index);
        return row ? <TopicRow row={row} onToggle={onToggle} /> : <span class="muted">…</span>;
      }}
    />
  );
}

function isBranch({ total }: Row): boolean {
  return total.topics > 1;
}

function TopicRow({ row, onToggle }: { row: Row; onToggle(topic: string): void }): VNode {
  const { topic, name, depth, total, own, isOpen } = row;
  const toggle = (event: Event): void => {
    event.stopPropagation();
    onToggle(topic);
  };
  return (
    <>
      <span
        class="topic-twisty"
        aria-hidden="true"
        style={{ marginLeft: `${Math.min(depth, INDENT.levels) * INDENT.pixels}px` }}
        onClick={isBranch(row) ? toggle : undefined}
      >
        {isBranch(row) && <Icon name={isOpen ? "down" : "right"} />}
      </span>
      <span class="topic-name ellipsis">{name || <i class="muted">empty level</i>}</span>
      {isBranch(row) && <span class="muted small">{counted(total.topics, "topic")}</span>}
      <code class="muted ellipsis grow">{own?.last.text}</code>
      {own && own.retained > 0 && (
        <span class="badge" title="The broker had a stored message when the subscription began">
          retained
        </span>
      )}
      <span class="topic-count muted small number" title="Messages">
        {total.messages.toLocaleString("en")}
      </span>
    </>
  );
}
