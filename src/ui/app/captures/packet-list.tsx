import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { call } from "../api.ts";
import { Select } from "../components/controls.tsx";
import { Empty, ErrorNote, Loading } from "../components/states.tsx";
import { TextFilter } from "../components/text-filter.tsx";
import { VirtualList } from "../components/virtual-list.tsx";
import { setParams, useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { grouped, type Packet, useCapture, wholeNumber } from "./capture.ts";
import { ConnectionSelect } from "./parts.tsx";
import { useFilter } from "./use-filter.ts";
import { type PacketPages, usePacketPages } from "./use-packet-pages.ts";

const RECOUNT_MS = 250;
/** As many as one call gives. */
const MAX_PARTS = 1000;
/** While an arrow key is held, the frames that it passes are not opened. */
const KEY_REPEAT_MS = 60;

export interface PacketRows extends PacketPages {
  filter: string;
  total: number;
  isCounted: boolean;
  isLoading: boolean;
  onRange(start: number, end: number): void;
}

/** The packets that the place's filters let through, and this term. */
export function usePacketRows(term?: string): PacketRows {
  const { source } = useCapture();
  const { protocol } = useRoute().params;
  const filter = useFilter(protocol && `protocol:${protocol}`, term);
  const [range, setRange] = useState<[number, number]>([0, 0]);
  const counting = useCall(
    "get_capture_packets",
    { ...source, filter, limit: 0 },
    { againAfterMs: ({ isCounted }) => (isCounted ? undefined : RECOUNT_MS) },
  );
  const { total = 0, isCounted = false } = (!counting.loading && counting.data) || {};
  const pages = usePacketPages(filter, range, total);
  const error = counting.error?.message ?? pages.error;
  const onRange = (start: number, end: number): void => setRange([start, end]);
  return { ...pages, error, filter, total, isCounted, isLoading: counting.loading, onRange };
}

interface PacketListProps {
  label: string;
  rows: PacketRows;
  rowHeight: number;
  head: ComponentChildren;
  /** Follows the count. */
  remark?: string;
  renderPacket(packet: Packet): ComponentChildren;
}

/** A list of any length with its filters. Its selection and the open frame follow each other. */
export function PacketList({ label, rows, rowHeight, head, remark, renderPacket }: PacketListProps): VNode {
  const { filter, total, isCounted, error, at } = rows;
  const { selected, isElsewhere, select } = useSelection(rows);
  const renderRow = (row: number): ComponentChildren => {
    const packet = at(row);
    return packet ? renderPacket(packet) : <span class="capture-placeholder" role="img" aria-label="Loading" />;
  };
  return (
    <>
      <Filters />
      {error && <ErrorNote message={error} />}
      {total === 0 && !error && (isCounted ? <Empty title="No packet matches" icon="search" /> : <Loading />)}
      {total > 0 && (
        <>
          <div class="capture-list-head small muted">{head}</div>
          <VirtualList
            key={filter}
            class="capture-list"
            {...{ label, rowHeight, renderRow, selected }}
            count={total}
            onSelect={select}
            onRange={rows.onRange}
          />
          <p class="capture-list-foot small muted" role="status">
            {grouped(total)} {total === 1 ? "packet" : "packets"}
            {isCounted ? "" : " so far"}
            {remark}.{isElsewhere && " The open frame is not among them."}
          </p>
        </>
      )}
    </>
  );
}

function useSelection({ filter, at }: PacketRows): {
  selected?: number;
  /** The open frame does not pass the filter, and the row nearest to it is selected. */
  isElsewhere: boolean;
  select(row: number, by: "pointer" | "key"): void;
} {
  const { source } = useCapture();
  const { params } = useRoute();
  const [frame, part] = [wholeNumber(params.frame), wholeNumber(params.part)];
  /** With `by`, the user has chosen the row, and its frame is still to be opened. */
  const [cursor, setCursor] = useState<{
    row: number;
    filter: string;
    by?: "pointer" | "key";
    isElsewhere?: boolean;
  }>();
  const selected = cursor?.filter === filter ? cursor.row : undefined;
  const packet = selected === undefined ? undefined : at(selected);

  useEffect(() => {
    if (!cursor?.by || !packet) return;
    const open = (): void => {
      setCursor({ row: cursor.row, filter });
      setParams({ frame: packet.frame, part: packet.part }, { replace: frame !== undefined });
    };
    const timer = setTimeout(open, cursor.by === "key" ? KEY_REPEAT_MS : 0);
    return () => clearTimeout(timer);
  }, [cursor, packet]);

  useLayoutEffect(() => {
    if (!frame || (packet?.frame === frame && packet.part === (part ?? 0))) return;
    const cancel = new AbortController();
    const args = { ...source, filter, at_frame: frame, limit: Math.min((part ?? 0) + 1, MAX_PARTS) };
    call("get_capture_packets", args, { signal: cancel.signal }).then(
      ({ offset, total, packets }) => {
        const within = packets.findIndex((each) => each.frame === frame && each.part === part);
        setCursor({
          row: Math.min(offset + Math.max(0, within), total - 1),
          filter,
          isElsewhere: packets[0]?.frame !== frame,
        });
      },
      // The list's own calls report what is wrong.
      () => {},
    );
    return () => cancel.abort();
  }, [frame, part, filter]);

  return {
    selected,
    isElsewhere: Boolean(frame && cursor?.isElsewhere),
    select: (row, by) => setCursor({ row, filter, by }),
  };
}

function Filters(): VNode {
  const { protocols } = useCapture().report;
  const { protocol = "" } = useRoute().params;
  const choices = [...new Set([...Object.keys(protocols), protocol])]
    .filter(Boolean)
    .sort()
    .map((id) => ({ value: id, label: id }));
  // No form: a host's frame may forbid them.
  const goToFrame = ({ key, currentTarget }: KeyboardEvent & { currentTarget: HTMLInputElement }): void => {
    const frame = currentTarget.value.replace(/\D/g, "");
    if (key === "Enter" && frame) setParams({ frame, part: undefined });
  };
  return (
    <div class="toolbar capture-toolbar">
      <TextFilter placeholder="Text, att|smp, findings, 10-40, -term" />
      <ConnectionSelect />
      <Select
        label="Protocol"
        value={protocol}
        choices={[{ value: "", label: "All" }, ...choices]}
        onChange={(value) => setParams({ protocol: value })}
      />

      <input
        class="capture-go"
        aria-label="Go to frame"
        placeholder="Go to frame"
        inputMode="numeric"
        autocomplete="off"
        onKeyDown={goToFrame}
      />
    </div>
  );
}
