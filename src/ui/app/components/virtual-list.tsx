import type { AriaAttributes, ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "./use-size.ts";

interface VirtualListProps {
  label: string;
  count: number;
  rowHeight: number;
  /** A row's content, which holds no link or button: the list is one stop for the Tab key. */
  renderRow(index: number): ComponentChildren;
  /** It is scrolled into view when it changes. */
  selected?: number;
  onSelect(index: number, by: "pointer" | "key"): void;
  /** For keys other than those that move the selection, such as a tree's Left and Right. */
  onKeyDown?(event: KeyboardEvent): void;
  /** Reports the rows that are drawn, for a list that loads them on demand. `end` is not among them. */
  onRange?(start: number, end: number): void;
  /** Makes the list a tree, and gives each row's level and whether it is expanded. */
  treeItem?(index: number): Pick<AriaAttributes, "aria-level" | "aria-expanded">;
  class?: string;
}

/** Browsers lay out nothing much taller. A longer list is scrolled to scale. */
const MAX_HEIGHT = 8_000_000;

/** Rows of one height, of which only those in view exist. It fills the height that its parent gives it. */
export function VirtualList(props: VirtualListProps): VNode {
  const { label, count, rowHeight, renderRow, selected, onSelect, onRange, treeItem } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const viewHeight = useSize(scroller, "clientHeight");
  const [wantedOffset, setOffset] = useState(0);

  const fullHeight = count * rowHeight;
  const height = Math.min(fullHeight, MAX_HEIGHT);
  const maxOffset = Math.max(0, fullHeight - viewHeight);
  const scale = fullHeight > height ? maxOffset / (height - viewHeight) : 1;
  const offset = Math.min(wantedOffset, maxOffset);
  const start = Math.floor(offset / rowHeight);
  const end = Math.min(count, Math.ceil((offset + viewHeight) / rowHeight));

  const scrollTo = (target: number): void => {
    const bounded = Math.max(0, Math.min(target, maxOffset));
    setOffset(bounded);
    scroller.current!.scrollTop = bounded / scale;
  };

  useLayoutEffect(() => {
    if (selected === undefined || selected < 0 || selected >= count || viewHeight === 0) return;
    const top = selected * rowHeight;
    const isFar = top < offset - viewHeight || top > offset + 2 * viewHeight;
    if (isFar) scrollTo(top - viewHeight / 3);
    else if (top < offset) scrollTo(top);
    else if (top + rowHeight > offset + viewHeight) scrollTo(top + rowHeight - viewHeight);
  }, [selected, viewHeight, selected !== undefined && selected < count]);

  useLayoutEffect(() => onRange?.(start, end), [start, end]);

  const onScroll = (): void => {
    const { scrollTop } = scroller.current!;
    // A scroll of our own is more exact than the whole pixels that come back.
    if (scale === 1 || Math.abs(scrollTop - offset / scale) > 1) setOffset(scrollTop * scale);
  };

  // To scale, a turn of the wheel would skip rows.
  const onWheel = (event: WheelEvent): void => {
    if (event.ctrlKey || event.deltaY === 0) return;
    event.preventDefault();
    scrollTo(offset + event.deltaY);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const page = Math.max(1, end - start - 2);
    const steps: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page };
    const step = { ...steps, Home: -Infinity, End: Infinity }[event.key];
    if (step === undefined || count === 0 || event.altKey) {
      props.onKeyDown?.(event);
      return;
    }
    event.preventDefault();
    onSelect(Math.max(0, Math.min((selected ?? start - 1) + step, count - 1)), "key");
  };

  const indices = Array.from({ length: Math.max(0, end - start) }, (_, row) => start + row);
  const listRole = {
    role: treeItem ? "tree" : "listbox",
    "aria-label": label,
    "aria-activedescendant": indices.includes(selected ?? -1) ? `${id}-${selected}` : undefined,
    tabIndex: 0,
    onKeyDown,
  } as const;
  const rowRole = (index: number) =>
    ({
      role: treeItem ? "treeitem" : "option",
      "aria-selected": index === selected,
      ...(treeItem?.(index) ?? { "aria-setsize": count, "aria-posinset": index + 1 }),
      onClick: () => onSelect(index, "pointer"),
    }) as const;
  return (
    <div
      ref={scroller}
      class={`virtual-list ${props.class ?? ""}`}
      {...listRole}
      onScroll={onScroll}
      onWheel={scale > 1 ? onWheel : undefined}
    >
      <div style={{ height: `${height}px` }}>
        <div class="virtual-window" style={{ height: `${Math.min(viewHeight, height)}px` }}>
          <div style={{ translate: `0 ${start * rowHeight - offset}px` }}>
            {indices.map((index) => (
              <div
                key={index}
                id={`${id}-${index}`}
                class="virtual-row"
                style={{ height: `${rowHeight}px` }}
                {...rowRole(index)}
              >
                {renderRow(index)}
              </div>
            ))}
          </div>
        </div>
      </div>
    </div>
  );
}
