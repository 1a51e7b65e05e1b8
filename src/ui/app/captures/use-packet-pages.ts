import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { call } from "../api.ts";
import { type Packet, useCapture } from "./capture.ts";

const PAGE_ROWS = 100;
/** Rows beyond those in view that are loaded before they are needed. */
const AHEAD_ROWS = 50;
const MAX_PAGES = 50;

export interface PacketPages {
  at(row: number): Packet | undefined;
  /** The loaded rows of the pages in view. */
  near: Packet[];
  error?: string;
}

/** Loads the rows of a filtered list that are in view, and forgets those loaded longest ago. */
export function usePacketPages(filter: string, [start, end]: [number, number], total: number): PacketPages {
  const { source } = useCapture();
  const pages = useMemo(() => new Map<number, Packet[]>(), [filter]);
  const [loads, setLoads] = useState(0);
  const [error, setError] = useState<string>();
  const pageOf = (row: number): number => Math.floor(Math.max(0, Math.min(row, total - 1)) / PAGE_ROWS);
  const between = (first: number, last: number): number[] =>
    Array.from({ length: pageOf(last) - pageOf(first) + 1 }, (_, index) => pageOf(first) + index);
  // A page that was loaded while the list still grew may be short.
  const isLacking = (page: number): boolean =>
    (pages.get(page)?.length ?? 0) < Math.min(PAGE_ROWS, total - page * PAGE_ROWS);
  const inView = between(start, end);
  const lacking = between(start - AHEAD_ROWS, end + AHEAD_ROWS).filter(isLacking);
  const offset = (lacking[0] ?? 0) * PAGE_ROWS;
  const limit = lacking.length > 0 ? Math.min(total, (lacking.at(-1)! + 1) * PAGE_ROWS) - offset : 0;

  // One call at a time, which is cancelled when the view has moved on.
  useLayoutEffect(() => {
    if (limit === 0) return;
    const cancel = new AbortController();
    call("get_capture_packets", { ...source, filter, offset, limit }, { signal: cancel.signal }).then(
      ({ packets }) => {
        for (let row = 0; row < packets.length; row += PAGE_ROWS) {
          if (pages.size >= MAX_PAGES) pages.delete(pages.keys().next().value!);
          pages.set((offset + row) / PAGE_ROWS, packets.slice(row, row + PAGE_ROWS));
        }
        setError(undefined);
        setLoads((last) => last + 1);
      },
      ({ message }: Error) => cancel.signal.aborted || setError(message),
    );
    return () => cancel.abort();
  }, [pages, offset, limit]);

  const near = useMemo(() => inView.flatMap((page) => pages.get(page) ?? []), [pages, loads, inView.join()]);
  return { at: (row) => pages.get(Math.floor(row / PAGE_ROWS))?.[row % PAGE_ROWS], near, error };
}
