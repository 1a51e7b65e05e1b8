/** A capture's views in words. */
import type { ConnectionSummary } from "../../captures/summary.ts";
import type { Operation } from "../../captures/views/att-accesses.ts";
import type { GattPage } from "../../captures/views/gatt.ts";
import type { GattAttribute } from "../../captures/views/gatt-table.ts";
import type { ValueRow } from "../../captures/views/values.ts";
import { tableText } from "../../model/pieces.ts";
import { hex, quoted } from "../../protocols/field.ts";
import { AGENT, type Audience } from "../../services/audience.ts";
import type { CaptureView } from "../../services/captures/views.ts";
import { joined, noteLines, shortened } from "../../services/wording.ts";
import { clockText, connectionHead, timeText } from "./analysis-text.ts";
import { linkLines } from "./link-text.ts";
import { fittingCount } from "./packet-text.ts";
import { topicLine } from "./topic-text.ts";

export type ViewList = CaptureView & {
  /** The `offset` of the next page, if there is one. */
  nextOffset?: number;
};

export const OPERATIONS: Operation[] = ["read", "written", "notified", "indicated", "refused"];
const MAX_CHARS = { value: 300, lastValue: 120, topic: 120 };

/** @param isBounded it must fit in an agent's answer */
export function viewList(page: CaptureView, offset: number, isBounded: boolean): ViewList {
  const rows = page.rows.slice(0, isBounded ? fittingCount(linesOf(page, AGENT)) : undefined);
  const more = page.more || rows.length < page.rows.length;
  const isPastEnd = rows.length === 0 && offset > 0;
  const notes = isPastEnd ? [...page.notes, `There is no row at offset ${offset}.`] : page.notes;
  return { ...page, rows, more, notes, nextOffset: more ? offset + rows.length : undefined } as ViewList;
}

export function renderView(list: ViewList, audience: Audience): string {
  const { view, rows, start, notes, nextOffset } = list;
  return joined([
    noteLines(notes),
    view === "values" && rows.length > 0 ? valueLines(rows, start, audience) : linesOf(list, audience).join("\n"),
    nextOffset !== undefined && audience.hint(`More rows follow: call again with offset ${nextOffset}.`),
  ]);
}

/** @param isFirst no part of the list has come before */
export function valueLines(rows: ValueRow[], start: number, audience: Audience, isFirst = true): string {
  const day = clockText(start + rows[0]!.time)?.slice(0, 10);
  const columns = ["frame", `time${day ? ` (UTC, from ${day})` : ""}`, "device", "subject", "operation", "value"];
  const cells = rows.map((row) => valueCells(row, start, audience));
  if (audience.isLaidOut) return tableText(columns, cells);
  return (isFirst ? [columns, ...cells] : cells).map(valueLine).join("\n");
}

/** One text for each row. */
function linesOf(page: CaptureView, audience: Audience): string[] {
  if (page.view === "values") return page.rows.map((row) => valueLine(valueCells(row, page.start, audience)));
  if (page.view === "connections") return page.rows.map(connectionText);
  if (page.view === "topics") {
    let shallowest = Infinity;
    return page.rows.map((node) => {
      shallowest = Math.min(shallowest, node.depth);
      return topicLine(node, node.depth === shallowest);
    });
  }
  return page.rows.map((row, index) =>
    joined([
      page.rows[index - 1]?.table !== row.table && tableHead(page.tables[row.table]!),
      attributeLine(row, audience),
    ]),
  );
}

function connectionText(connection: ConnectionSummary): string {
  const { story, link } = connection;
  return [connectionHead(connection), `${story.join("; ")}.`, ...(link ? linkLines(link, "full") : [])].join("\n   ");
}

function valueLine(cells: string[]): string {
  return `${joined(cells.slice(0, -1), " ")}: ${cells.at(-1)}`;
}

function valueCells(row: ValueRow, start: number, { most }: Audience): string[] {
  const { frame, time, device, handle, uuid, name, topic, operation, isRetained, text } = row;
  const subject =
    topic === undefined ? joined([hex(handle!, 2), name ?? uuid], " ") : quoted(topic, most(MAX_CHARS.topic));
  const deed = isRetained ? `${operation} (retained)` : operation;
  return [`${frame}`, timeText(start + time, start), device, subject, deed, shortened(text, most(MAX_CHARS.value))];
}

function tableHead(table: GattPage["tables"][number]): string {
  return `Attributes of ${table.device} (${tableFacts(table)}):`;
}

export function tableFacts({ connections, firstFrame, hasAllServices }: GattPage["tables"][number]): string {
  const whose = `${connections.length > 1 ? "connections" : "connection"} ${shortened(connections.join(", "), 60)}`;
  const caveat = hasAllServices ? "" : "; the capture holds no full discovery of its services";
  return `${whose}, from frame ${firstFrame}${caveat}`;
}

function attributeLine(attribute: GattAttribute, { most }: Audience): string {
  const { kind, uuid, name, properties, service, characteristic } = attribute;
  const indent = "  ".repeat(1 + Number(service !== undefined) + Number(characteristic !== undefined));
  const head = [
    handlesText(attribute),
    kind,
    uuid,
    name,
    attributeCaveat(attribute),
    properties && `[${properties.join(", ")}]`,
  ];
  const traffic = OPERATIONS.map((operation) => {
    const { count, last } = attribute[operation] ?? {};
    return (
      last &&
      `${indent}    ${operation} ${count}×, last in frame ${last.frame}: ${shortened(last.text, most(MAX_CHARS.lastValue))}`
    );
  });
  return joined([indent + joined(head, " "), ...traffic]);
}

export function handlesText({ handle, endHandle }: GattAttribute): string {
  return `${hex(handle, 2)}${endHandle === undefined ? "" : `–${hex(endHandle, 2)}`}`;
}

export function attributeCaveat({ kind, isComplete }: GattAttribute): string {
  return kind.endsWith("service") && !isComplete ? "(not fully discovered)" : "";
}
