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

/** Rows of any height, which may hold links. The scroll bar spans them all, and each is drawn when it first comes near. */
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
  const [isDrawn, setDrawn] = useState(start === 0);
  const own = rows.slice(start, start + CHUNK_ROWS);
  useLayoutEffect(() => {
    element.current!.addEventListener("contentvisibilityautostatechange", (event) => {
      if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) setDrawn(true);
    });
  }, []);
  const height = `${own.length * ROW_HEIGHT}px`;
  return (
    <div
      ref={element}
      class="long-list-chunk"
      style={isDrawn ? { containIntrinsicHeight: `auto ${height}` } : { height }}
    >
      {isDrawn && own.map((row, at) => renderRow(row, start + at))}
    </div>
  );
}
