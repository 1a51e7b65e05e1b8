/** A capture's packets or another view of it: a page for an agent, and for a command all, printed as they are read. */
import type { ValueOptions, ValueRow } from "../../captures/views/values.ts";
import { SpecwireError } from "../../model/errors.ts";
import { audienceOf } from "../../services/audience.ts";
import {
  type CaptureRequest,
  type CitedPacket,
  type PacketSelection,
  selectPackets,
} from "../../services/captures/reports.ts";
import { type CaptureView, viewCapture } from "../../services/captures/views.ts";
import type { Context } from "../tool.ts";
import { type PacketList, packetLines, packetList } from "./packet-text.ts";
import { addNumberColumns, packetsCsv, valuesCsv } from "./view-csv.ts";
import { type ViewList, valueLines, viewList } from "./view-text.ts";

type Values = CaptureView & { view: "values" };
type Selection = Omit<PacketSelection, "limit"> & { view?: "packets" | CaptureView["view"]; limit?: number };

/** By default, at most in an agent's answer, and at most in an export that is held in memory. */
const ROWS = { usual: 50, answer: 500, held: 500_000 };
/** Printed at once, so that a pager shows the first of them soon. */
const PART_ROWS = 500;

export async function listRows(
  request: CaptureRequest,
  { view = "packets", ...asked }: Selection,
  context: Context,
): Promise<PacketList | ViewList> {
  const isBounded = !context.printRows && !context.format;
  const most = context.printRows ? Number.POSITIVE_INFINITY : isBounded ? ROWS.answer : ROWS.held;
  const usual = isBounded && view !== "gatt" && view !== "topics" ? ROWS.usual : most;
  const selection = { ...asked, limit: Math.min(asked.limit ?? usual, most) };
  if (view === "packets") return listPackets(request, selection, isBounded, context);
  const { filter, offset, limit, frame, showSecrets } = selection;
  if (frame || showSecrets)
    throw new SpecwireError("bad_input", "`frame` and show_secrets go with the view of packets.", "Leave out `view`.");
  if (view === "values" && context.printRows) return printValues(request, { filter, offset, limit }, context);
  return viewList(await viewCapture(request, view, { filter, offset, limit }, context), offset, isBounded);
}

async function listPackets(
  request: CaptureRequest,
  selection: PacketSelection,
  isBounded: boolean,
  context: Context,
): Promise<PacketList> {
  const printer = new RowPrinter<CitedPacket>("packets", context, packetsCsv, (packets, isFirst) =>
    packetLines(packets, audienceOf(context), isFirst),
  );
  const page = await selectPackets(request, { ...selection, onRows: context.printRows && printer.print }, context);
  if (printer.count === 0) return packetList(page, selection.offset, isBounded);
  await printer.print(page.packets);
  return { packets: [], nextOffset: page.more ? selection.offset + printer.count : undefined, notes: page.notes };
}

async function printValues(request: CaptureRequest, selection: PacketSelection, context: Context): Promise<ViewList> {
  const read = async (onRows: ValueOptions["onRows"]): Promise<Values> =>
    (await viewCapture(request, "values", { ...selection, onRows }, context)) as Values;
  const columns = new Set<string>();
  // A CSV file begins with its columns, which only a first reading tells.
  if (context.format === "csv")
    addNumberColumns(columns, (await read(async (rows) => void addNumberColumns(columns, rows))).rows);
  let start = 0;
  const printer = new RowPrinter<ValueRow>(
    "rows",
    context,
    (rows) => valuesCsv(rows, start, columns),
    (rows, isFirst) => valueLines(rows, start, audienceOf(context), isFirst),
  );
  const page = await read((rows, firstTime) => {
    start = firstTime;
    return printer.print(rows);
  });
  if (printer.count === 0) return viewList(page, selection.offset, false);
  await printer.print(page.rows);
  return { ...page, rows: [], nextOffset: page.more ? selection.offset + printer.count : undefined };
}

class RowPrinter<Row> {
  count = 0;

  constructor(
    private readonly field: string,
    private readonly context: Context,
    private readonly csvOf: (rows: Row[]) => string,
    private readonly linesOf: (rows: Row[], isFirst: boolean) => string,
  ) {}

  readonly print = async (rows: Row[]): Promise<void> => {
    for (let from = 0; from < rows.length; from += PART_ROWS) {
      this.context.signal.throwIfAborted();
      const items = rows.slice(from, from + PART_ROWS);
      const isFirst = this.count === 0;
      this.count += items.length;
      await this.context.printRows!({ field: this.field, items, text: () => this.textOf(items, isFirst) });
    }
  };

  private textOf(rows: Row[], isFirst: boolean): string {
    if (this.context.format !== "csv") return this.linesOf(rows, isFirst);
    const table = this.csvOf(rows);
    return isFirst ? table : table.slice(table.indexOf("\n") + 1);
  }
}
