/** A capture's packets and views as CSV. */
import type { ConnectionSummary } from "../../captures/summary.ts";
import type { GattPage } from "../../captures/views/gatt.ts";
import type { ValueRow } from "../../captures/views/values.ts";
import { hex, visibleLine } from "../../protocols/field.ts";
import type { TopicNode } from "../../protocols/mqtt/topic-tree.ts";
import type { CitedPacket } from "../../services/captures/reports.ts";
import { csvTable, type ExportedCell } from "../table-export.ts";
import { clockText } from "./analysis-text.ts";
import { linkLines } from "./link-text.ts";
import type { PacketList } from "./packet-text.ts";
import { OPERATIONS, type ViewList } from "./view-text.ts";

type Column<Row> = [name: string, cell: (row: Row) => ExportedCell];

/** Further numbers stay in the value's text. */
const MAX_NUMBER_COLUMNS = 200;

export function listCsv(list: PacketList | ViewList): string {
  if (!("view" in list)) return packetsCsv(list.packets);
  if (list.view === "gatt") return tableOf(list.rows, gattColumns(list));
  if (list.view === "values") return valuesCsv(list.rows, list.start, addNumberColumns(new Set(), list.rows));
  if (list.view === "connections") return tableOf(list.rows, CONNECTION_COLUMNS);
  const topics = list.rows.filter(({ own }) => own);
  return tableOf(topics, topicColumns(list.start));
}

export function packetsCsv(packets: CitedPacket[]): string {
  return tableOf(packets, PACKET_COLUMNS);
}

function tableOf<Row>(rows: Row[], columns: Column<Row>[]): string {
  const oneLine = (cell: ExportedCell): ExportedCell => (typeof cell === "string" ? visibleLine(cell) : cell);
  return csvTable(
    columns.map(([name]) => visibleLine(name)),
    rows.map((row) => columns.map(([, cell]) => oneLine(cell(row)))),
  );
}

const seconds = (time: number): number => Number(time.toFixed(6));
const handleText = (handle: number | undefined): ExportedCell => (handle === undefined ? undefined : hex(handle, 2));
/** Without 0x, a spreadsheet takes 1800 or 12e4 for a number. */
const digitsText = (digits: string | undefined): ExportedCell =>
  digits && !digits.includes("-") ? `0x${digits}` : digits;

const PACKET_COLUMNS: Column<CitedPacket>[] = [
  ["frame", ({ frame }) => frame],
  ["seconds", ({ time }) => seconds(time)],
  ...(["connection", "from", "to", "protocol", "summary"] as const).map(
    (key): Column<CitedPacket> => [key, (row) => row[key]],
  ),
  ["findings", ({ findings }) => findings.map(({ severity, text }) => `${severity}: ${text}`).join(" ")],
];

const CONNECTION_COLUMNS: Column<ConnectionSummary>[] = [
  ["connection", ({ id }) => id],
  ["between", ({ label }) => label],
  ["first frame", ({ firstFrame }) => firstFrame],
  ["last frame", ({ lastFrame }) => lastFrame],
  ["story", ({ story }) => story.join("; ")],
  ["link", ({ link }) => link && linkLines(link, "full").join(" ")],
];

function gattColumns({ tables }: GattPage): Column<GattPage["rows"][number]>[] {
  type Row = GattPage["rows"][number];
  return [
    ["device", ({ table }) => tables[table]!.device],
    ["kind", ({ kind }) => kind],
    ["handle", ({ handle }) => handleText(handle)],
    ["end handle", ({ endHandle }) => handleText(endHandle)],
    ["service", ({ service }) => handleText(service)],
    ["uuid", ({ uuid }) => digitsText(uuid)],
    ["name", ({ name }) => name],
    ["properties", ({ properties }) => properties?.join(", ")],
    ...OPERATIONS.flatMap((operation): Column<Row>[] => [
      [operation, (row) => row[operation]?.count ?? 0],
      [`last ${operation}`, (row) => row[operation]?.last.text],
    ]),
  ];
}

function topicColumns(start: number): Column<TopicNode>[] {
  return [
    ["topic", ({ topic }) => topic],
    ["messages", ({ own }) => own!.messages],
    ["from the broker", ({ own }) => own!.deliveries],
    ["retained", ({ own }) => own!.retained],
    ["bytes", ({ own }) => own!.bytes],
    ["min size", ({ own }) => own!.minSize],
    ["max size", ({ own }) => own!.maxSize],
    ["qos", ({ own }) => own!.qos.join(" ")],
    ["last time (UTC)", ({ own }) => clockText(start + own!.lastTime)],
    ["last payload", ({ own }) => own!.last.text],
  ];
}

/** Each number gets a column, named with its unit. */
export function addNumberColumns(names: Set<string>, values: ValueRow[]): Set<string> {
  for (const row of values) {
    for (const name of numberCells(row).keys()) if (names.size < MAX_NUMBER_COLUMNS) names.add(name);
  }
  return names;
}

export function valuesCsv(values: ValueRow[], start: number, numberColumns: Set<string>): string {
  const rows = values.map((row) => ({ ...row, cells: numberCells(row) }));
  return tableOf(rows, [
    ["frame", ({ frame }) => frame],
    ["time (UTC)", ({ time }) => clockText(start + time)],
    ["seconds", ({ time }) => seconds(time)],
    ["connection", ({ connection }) => connection],
    ["device", ({ device }) => device],
    ["operation", ({ operation }) => operation],
    ["subject", ({ topic, handle }) => topic ?? handleText(handle)],
    ["uuid", ({ uuid }) => digitsText(uuid)],
    ["name", ({ name }) => name],
    ["decoded", ({ text }) => text],
    ["bytes", ({ hex: digits }) => digitsText(digits)],
    ...[...numberColumns].map((name): Column<(typeof rows)[number]> => [name, ({ cells }) => cells.get(name)]),
  ]);
}

function numberCells({ numbers }: ValueRow): Map<string, number> {
  const cells = new Map<string, number>();
  const seen = new Map<string, number>();
  for (const { name, value, unit } of numbers) {
    const times = (seen.get(name) ?? 0) + 1;
    seen.set(name, times);
    cells.set(`${name}${times > 1 ? ` ${times}` : ""}${unit ? ` (${unit})` : ""}`, value);
  }
  return cells;
}
