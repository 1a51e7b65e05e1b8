import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { OutlineView } from "../../../services/section-view.ts";
import { SearchField } from "../components/controls.tsx";
import { Icon } from "../components/icon.tsx";
import { VirtualList } from "../components/virtual-list.tsx";

type Rows = OutlineView["rows"];

interface OutlineTreeProps {
  rows: Rows;
  /** A place in `rows`. */
  current?: number;
  onChoose(position: number, by: "pointer" | "key"): void;
}

const ROW_HEIGHT = 28;

export function OutlineTree({ rows, current = -1, onChoose }: OutlineTreeProps): VNode {
  const [filter, setFilter] = useState("");
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  useLayoutEffect(() => setOpened((before) => new Set([...before, ...ancestorsOf(rows, current)])), [current]);

  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const shown = useMemo(
    () => (words.length > 0 ? matching(rows, words) : unfolded(rows, opened)),
    [rows, filter, opened],
  );
  const isBranch = (position: number): boolean => words.length === 0 && rows[position + 1]?.parent === position;
  const levelOf = (position: number): number => (words.length > 0 ? 1 : ancestorsOf(rows, position).length + 1);
  const setOpen = (position: number, isOpen: boolean): void =>
    setOpened(new Set(isOpen ? [...opened, position] : [...opened].filter((other) => other !== position)));

  const onSelect = (index: number, by: "pointer" | "key"): void => {
    if (by === "pointer") setOpen(shown[index]!, true);
    onChoose(shown[index]!, by);
  };
  const onKeyDown = ({ key, altKey }: KeyboardEvent): void => {
    const row = rows[current];
    if (!row || altKey) return;
    const isOpen = isBranch(current) && opened.has(current);
    if (key === "Enter") onChoose(current, "pointer");
    else if (key === "ArrowRight" && isOpen) onChoose(current + 1, "key");
    else if (key === "ArrowRight" || (key === "ArrowLeft" && isOpen)) setOpen(current, !isOpen);
    else if (key === "ArrowLeft" && row.parent >= 0) onChoose(row.parent, "key");
  };

  const renderRow = (index: number): VNode => {
    const position = shown[index]!;
    const { name, number, title, page } = rows[position]!;
    const toggles = {
      onClick(event: Event): void {
        event.stopPropagation();
        setOpen(position, !opened.has(position));
      },
    };
    return (
      <>
        <span class="outline-toggle" style={{ "--level": levelOf(position) }} {...(isBranch(position) && toggles)}>
          {isBranch(position) && <Icon name={opened.has(position) ? "down" : "right"} />}
        </span>
        <span class="ellipsis grow" title={`${number && name} ${title}`.trim()}>
          <span class="muted">{number && words.length > 0 ? name.replace(title, "") : number}</span> {title}
        </span>
        {page > 0 && <span class="small muted number">{page}</span>}
      </>
    );
  };

  return (
    <>
      <div class="toolbar">
        <SearchField label="Filter the outline" value={filter} onChange={setFilter} />
      </div>
      {shown.length === 0 ? (
        <p class="outline-none muted">No heading has these words.</p>
      ) : (
        <VirtualList
          key={filter}
          label="Outline"
          class="outline-tree"
          count={shown.length}
          rowHeight={ROW_HEIGHT}
          selected={shown.includes(current) ? shown.indexOf(current) : undefined}
          onSelect={onSelect}
          onKeyDown={onKeyDown}
          renderRow={renderRow}
          treeItem={(index) => ({
            "aria-level": levelOf(shown[index]!),
            "aria-expanded": isBranch(shown[index]!) ? opened.has(shown[index]!) : undefined,
          })}
        />
      )}
    </>
  );
}

function ancestorsOf(rows: Rows, position: number): number[] {
  const parent = rows[position]?.parent ?? -1;
  return parent < 0 ? [] : [...ancestorsOf(rows, parent), parent];
}

function unfolded(rows: Rows, opened: ReadonlySet<number>): number[] {
  const shown = new Set<number>();
  for (const [position, { parent }] of rows.entries()) {
    if (parent < 0 || (opened.has(parent) && shown.has(parent))) shown.add(position);
  }
  return [...shown];
}

function matching(rows: Rows, words: string[]): number[] {
  return rows.flatMap(({ name, title }, position) => {
    const text = `${name} ${title}`.toLowerCase();
    return words.every((word) => text.includes(word)) ? position : [];
  });
}
