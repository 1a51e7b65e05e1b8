/** A capture's values, throughput, signal strength and connection parameters over time, in one pass and bounded in size. */
import { COMMON_FIELD } from "../../protocols/bluetooth/common-fields.ts";
import { type Field, hex, quoted } from "../../protocols/field.ts";
import type { CaptureOptions } from "../dissect.ts";
import { HEARD, type Peer } from "../journal.ts";
import type { Packet } from "../packet.ts";
import { summaryOf } from "../summary.ts";
import { linkPlots } from "./link-plots.ts";
import type { Point } from "./peak-sampler.ts";
import type { Plot } from "./plot.ts";
import { PlotCollector } from "./plot-collector.ts";
import { readForView } from "./read-view.ts";
import { type Subject, subjectOf } from "./subject.ts";
import { type ValueRow, valueReader } from "./values.ts";

export interface PlotOptions extends CaptureOptions {
  /** As for the other views: a handle, UUID, name, device or topic filter, and `conn:N`. */
  filter?: string;
}

export interface Plots {
  plots: Plot[];
  /** What the capture lacks, as in the other views. */
  notes: string[];
  /** What the plots leave out of it. */
  limits: string[];
}

const MAX_PLOTS_OF_A_KIND = 24;
/** No Bluetooth device sends with more. */
const MAX_DBM = 20;
const MAX_NAME_CHARS = 30;

export async function readPlots(path: string, { filter, ...options }: PlotOptions): Promise<Plots> {
  const subject = subjectOf(filter);
  const [values, signals] = [new PlotCollector(), new PlotCollector()];
  /** The time of each connection's last packet. */
  const ends: number[] = [];
  const { start, notes, journal } = await readForView(path, options, {
    ...valueReader(subject, (row) => addValue(values, row), { numbersOnly: true }),
    onPacket(packet, frame, time) {
      if (packet.connection !== undefined) ends[packet.connection] = time;
      if (subject.hasConnection(packet.connection)) addSignals(signals, packet, { frame, time }, subject);
    },
  });
  const { connections, connectionCount } = summaryOf(journal, "");
  const chosen = connections.filter(({ id, label }) => subject.hasConnection(id) && subject.isIn(label));
  const all = [
    ...values.plots(),
    ...signalPlots(signals, journal.peers),
    ...chosen.flatMap((connection) => linkPlots(connection, start, ends[connection.id] ?? 0)),
  ];
  const plots = all.filter((plot) => all.filter(({ kind }) => kind === plot.kind).indexOf(plot) < MAX_PLOTS_OF_A_KIND);

  const limits: string[] = [];
  if (plots.length < all.length)
    limits.push(
      `${all.length - plots.length} more plots are left out. Filter by connection, handle or topic for them.`,
    );
  if (values.isPartial) limits.push("There are more values than can be drawn. Filter by connection, handle or topic.");
  if (signals.isPartial)
    limits.push(
      "Signal strength is drawn for the devices that connect, and those heard most. Filter by address for another.",
    );
  if (plots.some(({ kind, series }) => kind === "rssi" && series.some(({ values }) => Math.max(...values) > MAX_DBM)))
    limits.push(
      `An RSSI above ${MAX_DBM} dBm is drawn as the capture has it. Whatever wrote it may have lost the sign.`,
    );
  if (connections.length < connectionCount)
    limits.push(`Throughput and parameters are kept for ${connections.length} of ${connectionCount} connections.`);
  if (chosen.some(({ link }) => link?.changesLeftOut))
    limits.push("A parameter that changes very often is drawn with its first changes and its last.");
  return { plots, notes, limits };
}

function addValue(collector: PlotCollector, row: ValueRow): void {
  const { frame, time, device, operation, handle, name, uuid, topic, numbers } = row;
  const subject = topic ?? `${name ?? uuid ?? "Attribute"} (${hex(handle!, 2)}) of ${device}`;
  const series = topic === undefined ? operation : `${operation} by ${device}`;
  for (const { name: title, unit, value } of numbers) {
    collector.add({ kind: "value", title, subject, unit, shape: "line" }, series, { time, value, frame });
  }
}

/** A sniffer measures each packet. A controller reports on the devices that it hears, and on a link when asked. */
function addSignals(collector: PlotCollector, packet: Packet, when: Omit<Point, "value">, subject: Subject): void {
  const add = (sender: string, value: number): void => {
    if (!subject.isIn(sender)) return;
    const heard = packet.connection === undefined ? "Devices heard" : `Connection ${packet.connection}`;
    collector.add({ kind: "rssi", title: "RSSI", subject: heard, unit: "dBm", shape: "points" }, sender, {
      time: when.time,
      value,
      frame: when.frame,
    });
  };
  if (packet.rssi !== undefined) add(packet.from || "sender not known", packet.rssi);
  let address: Field | undefined;
  for (const field of packet.layers[0]!.fields) {
    if (field.type.key === COMMON_FIELD.address) address = field;
    const rssi = field.type.key === COMMON_FIELD.rssi && field.quantity;
    if (rssi) add(address?.text ?? (packet.connection === undefined ? "sender not known" : "the peer"), rssi.value);
  }
}

function signalPlots(collector: PlotCollector, peers: Map<string, Peer>): Plot[] {
  const takesPart = (address: string): boolean => (peers.get(address)?.role ?? HEARD) !== HEARD;
  const withName = (address: string): string => {
    const name = peers.get(address)?.name;
    return name ? `${address} ${quoted(name, MAX_NAME_CHARS)}` : address;
  };
  return collector
    .plots(takesPart)
    .map((plot) => ({ ...plot, series: plot.series.map((series) => ({ ...series, name: withName(series.name) })) }));
}
