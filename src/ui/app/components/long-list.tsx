import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

const CHUNK_ROWS = 25;
/** A guess, for the scroll bar, until a row is drawn. */
const ROW_HEIGHT = 80;

interface LongListProps<Row> {
  rows: Row[];
  /** Rows are drawn again only when `rows` is another array. */
  children: (row: Row, index: number) => ComponentChildren;
}

/** The link by which a list was left: its chunk's first row, its place among that chunk's links, and in the window. */
interface Departure {
  start: number;
  link: number;
  top: number;
}

/**
 * Rows of any height, which may hold links. The scroll bar spans them all, and each is drawn when it first comes near.
 * Back returns to the link that was followed.
 */
export function LongList<Row>({ rows, children: renderRow }: LongListProps<Row>): VNode {
  return useMemo(() => {
    const starts = Array.from({ length: Math.ceil(rows.length / CHUNK_ROWS) }, (_, chunk) => chunk * CHUNK_ROWS);
    const version = Symbol();
    return (
      <div key={version}>
        {starts.map((start) => (
          <Chunk key={start} rows={rows} start={start}>
            {renderRow}
          </Chunk>
        ))}
      </div>
    );
  }, [rows]);
}

function Chunk<Row>({ rows, start, children: renderRow }: LongListProps<Row> & { start: number }): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [departure] = useState<Departure | undefined>(history.state?.departure);
  // These need their true heights at once, or the link would move after it was put in place.
  const isReturnedTo = departure && Math.abs(departure.start - start) <= CHUNK_ROWS;
  const [isDrawn, setDrawn] = useState(start === 0 || isReturnedTo);
  const own = rows.slice(start, start + CHUNK_ROWS);
  useLayoutEffect(() => {
    element.current!.addEventListener("contentvisibilityautostatechange", (event) => {
      if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) setDrawn(true);
    });
  }, []);

  const links = (): HTMLAnchorElement[] => [...element.current!.querySelectorAll("a")];
  useLayoutEffect(() => {
    const link = departure?.start === start ? links()[departure.link] : undefined;
    link?.closest(".scrolls")?.scrollBy(0, link.getBoundingClientRect().top - departure!.top);
    link?.focus({ preventScroll: true });
  }, []);
  const onClickCapture = ({ target }: Event): void => {
    const link = (target as Element).closest("a");
    if (!link) return;
    const left: Departure = { start, link: links().indexOf(link), top: link.getBoundingClientRect().top };
    history.replaceState({ departure: left }, "");
  };

  const height = `${own.length * ROW_HEIGHT}px`;
  return (
    <div
      ref={element}
      class={isReturnedTo ? undefined : "long-list-chunk"}
      onClickCapture={onClickCapture}
      style={isDrawn ? { containIntrinsicHeight: `auto ${height}` } : { height }}
    >
      {isDrawn && own.map((row, at) => renderRow(row, start + at))}
    </div>
  );
}
