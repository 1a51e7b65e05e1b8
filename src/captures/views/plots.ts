/** A capture's values, throughput, signal strength and connection parameters over time, in one pass and bounded in size. */
import { COMMON_FIELD } from "../../protocols/bluetooth/common-fields.ts";
import { type Field, hex, visibleLine } from "../../protocols/field.ts";
import type { CaptureOptions } from "../dissect.ts";
import type { Packet } from "../packet.ts";
import { summaryOf } from "../summary.ts";
import { linkPlots } from "./link-plots.ts";
import { PeakSampler, type Point } from "./peak-sampler.ts";
import type { Plot, Series } from "./plot.ts";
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

/** About one for every two pixels. Each gives up to two points. */
const MAX_STEPS = 500;
/** Series that are followed, of values and of signal strength each. */
const MAX_FOLLOWED = 500;
/** More lines in one plot cannot be told apart. */
const MAX_SERIES = 6;
const MAX_PLOTS_OF_A_KIND = 24;
const MAX_TITLE_CHARS = 200;

export async function readPlots(path: string, { filter, ...options }: PlotOptions): Promise<Plots> {
  const subject = subjectOf(filter);
  const [values, signals] = [new PlotCollector(), new PlotCollector()];
  /** The time of each connection's last packet. */
  const ends: number[] = [];
  const { start, notes, journal } = await readForView(path, options, {
    ...valueReader(subject, (row) => addValue(values, row)),
    onPacket(packet, frame, time) {
      if (packet.connection !== undefined) ends[packet.connection] = time;
      if (subject.hasConnection(packet.connection)) addSignals(signals, packet, { frame, time }, subject);
    },
  });
  const { connections, connectionCount } = summaryOf(journal, "");
  const chosen = connections.filter(({ id, label }) => subject.hasConnection(id) && subject.isIn(label));
  const all = [
    ...values.plots(),
    ...signals.plots(),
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
    limits.push("Signal strength is drawn for the devices heard most. Filter by address for another.");
  if (connections.length < connectionCount)
    limits.push(`Throughput and parameters are kept for ${connections.length} of ${connectionCount} connections.`);
  if (chosen.some(({ link }) => link?.changesLeftOut))
    limits.push("A parameter that changes very often is drawn with its first changes and its last.");
  return { plots, notes, limits };
}

function addValue(collector: PlotCollector, row: ValueRow): void {
  const { frame, time, device, operation, handle, name, uuid, topic, numbers } = row;
  for (const { name: title, unit, value } of numbers) {
    const subject = topic ?? `${name ?? uuid ?? "Attribute"} (${hex(handle!, 2)}) of ${device}`;
    const series = topic === undefined ? operation : `${operation} by ${device}`;
    collector.add({ kind: "value", title, subject, unit, shape: "line" }, series, { time, value, frame });
  }
}

const SIGNAL = { kind: "rssi", title: "RSSI", unit: "dBm", shape: "points" } as const;

/** A sniffer measures each packet. A controller reports on the devices that it hears, and on a link when asked. */
function addSignals(collector: PlotCollector, packet: Packet, when: Omit<Point, "value">, subject: Subject): void {
  const add = (sender: string, value: number): void => {
    if (!subject.isIn(sender)) return;
    const heard = packet.connection === undefined ? "Devices heard" : `Connection ${packet.connection}`;
    collector.add({ ...SIGNAL, subject: heard }, sender, { ...when, value });
  };
  if (packet.rssi !== undefined) add(packet.from || "sender not known", packet.rssi);
  let address: Field | undefined;
  for (const field of packet.layers[0]!.fields) {
    if (field.type.key === COMMON_FIELD.address) address = field;
    const rssi = field.type.key === COMMON_FIELD.rssi && field.quantity;
    if (rssi) add(address?.text ?? (packet.connection === undefined ? "sender not known" : "the peer"), rssi.value);
  }
}

/** Gathers points by plot and series. */
class PlotCollector {
  /** A series was left out. */
  isPartial = false;
  private readonly byKey = new Map<string, { head: Omit<Plot, "series">; samplers: Map<string, PeakSampler> }>();
  private followed = 0;

  add(head: Omit<Plot, "series">, series: string, point: Point): void {
    const key = `${head.subject}\0${head.title}\0${head.unit}`;
    const plot = this.byKey.get(key) ?? { head, samplers: new Map<string, PeakSampler>() };
    if (!plot.samplers.has(series)) {
      if (this.followed === MAX_FOLLOWED) {
        this.isPartial = true;
        return;
      }
      this.followed++;
      this.byKey.set(key, plot);
      plot.samplers.set(series, new PeakSampler(MAX_STEPS));
    }
    plot.samplers.get(series)!.add(point);
  }

  /** Those with the most values first. One value makes no plot. */
  plots(): Plot[] {
    const plots = [...this.byKey.values()].map(({ head, samplers }) => {
      const ranked = [...samplers].sort(([, a], [, b]) => b.count - a.count);
      this.isPartial ||= ranked.length > MAX_SERIES;
      const [title, subject] = [visibleLine(head.title, MAX_TITLE_CHARS), visibleLine(head.subject, MAX_TITLE_CHARS)];
      const series = ranked.slice(0, MAX_SERIES).map(([name, sampler]) => seriesOf(name, sampler));
      return { plot: { ...head, title, subject, series }, most: ranked[0]![1].count };
    });
    return plots
      .filter(({ most }) => most > 1)
      .sort((a, b) => b.most - a.most)
      .map(({ plot }) => plot);
  }
}

function seriesOf(name: string, sampler: PeakSampler): Series {
  const points = sampler.points();
  return {
    name,
    times: points.map(({ time }) => time),
    values: points.map(({ value }) => value),
    frames: points.map(({ frame }) => frame),
    count: sampler.count > points.length ? sampler.count : undefined,
  };
}
