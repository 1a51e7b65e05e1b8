/** The two tools that read a capture. */

import { setFlagsFromString } from "node:v8";
import { type Analysis, analyzeCapture } from "../../captures/analyze.ts";
import type { CaptureOptions } from "../../captures/dissect.ts";
import type { Finding, Remark } from "../../captures/journal.ts";
import { type ListOptions, listPackets, type PacketRow } from "../../captures/list.ts";
import { SpecwireError } from "../../model/errors.ts";
import { fileToSend } from "../../system/allowed-paths.ts";
import { absolutePath } from "../../system/locations.ts";
import type { Context } from "../tool.ts";
import { type Cited, type CitedLayer, citeFinding, citeLayer, referencesIn } from "./cited.ts";
import { Clauses } from "./clauses.ts";
import { mqttVersionOf } from "./mqtt-version.ts";
import { parseFilter } from "./packet-filter.ts";
import { packetLine } from "./packet-text.ts";
import type { Args } from "./toolset.ts";

export type CitedPacket = Omit<PacketRow, "layers" | "findings"> & { layers?: CitedLayer[]; findings: Cited<Remark>[] };

export interface CaptureReport extends Omit<Analysis, "findings"> {
  findings: Cited<Finding>[];
  /** For the HTML page. */
  packets?: CitedPacket[];
}

export interface PacketList {
  packets: CitedPacket[];
  /** The `offset` of the next page, if there is one. */
  nextOffset?: number;
  notes: string[];
}

// Where memory is plentiful V8 lets the heap grow fourfold between collections, and the state of connections that
// were let go would pile up in it.
setFlagsFromString("--heap-growing-percent=50");

const MAX_PAGE_CHARS = 20_000;
const MAX_PACKETS_OF_A_FRAME = 10;
const PAGE = { openingFrames: 3000, aroundFinding: 8, findings: 100, packets: 5000 };

/** The one place that decides which captures a caller may read: any, unless the caller is remote. */
export async function capturePath(given: string, { settings }: Pick<Context, "settings">): Promise<string> {
  if (!settings.http) return absolutePath(given);
  return fileToSend(given, {
    ...settings,
    allowPaths: [...settings.allowPaths, ...settings.folders.map((folder) => folder.path)],
  });
}

function optionsOf(version: string | undefined, { signal, progress }: Context): CaptureOptions {
  const started = performance.now();
  return {
    mqttVersion: version === undefined ? undefined : mqttVersionOf(version),
    signal,
    onProgress: (share) =>
      void (performance.now() - started > 1000 && progress({ share, message: "reading the capture" })),
  };
}

export async function analyze({ filepath, mqtt_version }: Args<"analyze">, context: Context): Promise<CaptureReport> {
  const path = await capturePath(filepath, context);
  const options = optionsOf(mqtt_version, context);
  const analysis = await analyzeCapture(path, options);
  const clauses = await Clauses.for(context, referencesIn([], analysis.findings));
  const findings = analysis.findings.map((finding) => citeFinding(finding, clauses));
  const report = { ...analysis, notes: [...analysis.notes, ...clauses.notes], findings };
  if (context.format !== "html") return report;

  const marked = analysis.findings.slice(0, PAGE.findings).flatMap(({ frames, related }) => [frames[0]!, ...related]);
  const frames = marked.map((frame): [number, number] => [frame - PAGE.aroundFinding, frame + PAGE.aroundFinding]);
  const isTelling = (row: PacketRow): boolean =>
    marked.includes(row.frame) || row.findings.length > 0 || !isRoutine(row);
  const selection = { frames: [[1, PAGE.openingFrames] as [number, number], ...frames], where: isTelling };
  const { packets } = await citedPage(path, { ...options, ...selection, limit: PAGE.packets, details: true }, context);
  return { ...report, packets };
}

function isRoutine({ protocol, name }: PacketRow): boolean {
  return ["LOG", "TCP", "OTHER"].includes(protocol) || name === "Number Of Completed Packets" || name === "Empty PDU";
}

export async function list(args: Args<"list">, context: Context): Promise<PacketList> {
  const { filter = "", offset, limit, frame, show_secrets: showSecrets } = args;
  const path = await capturePath(args.filepath, context);
  const selection: ListOptions = frame
    ? { frames: [[frame, frame]], limit: Math.min(limit, MAX_PACKETS_OF_A_FRAME), details: true, showSecrets }
    : { ...parseFilter(filter), limit };
  const page = await citedPage(path, { ...optionsOf(args.mqtt_version, context), ...selection, offset }, context);
  if (frame && frame > page.framesRead) {
    const problem = [...page.notes.slice(0, 1), `There is no frame ${frame}.`].join(" ");
    throw new SpecwireError("not_found", problem, `The capture has ${page.framesRead} frames.`);
  }
  let size = 0;
  const packets = page.packets.filter((packet) => {
    size += packetLine(packet).length;
    return size <= MAX_PAGE_CHARS;
  });
  const notes =
    packets.length > 0 ? page.notes : [...page.notes, `No packet matches in the capture's ${page.framesRead} frames.`];
  return {
    packets,
    nextOffset: page.more || packets.length < page.packets.length ? offset + packets.length : undefined,
    notes,
  };
}

async function citedPage(path: string, options: ListOptions, context: Context) {
  const page = await listPackets(path, options);
  // A mere list does not wait for the library.
  const needed = options.details
    ? page.packets.flatMap(({ layers = [], findings }) => referencesIn(layers, findings))
    : [];
  const clauses = await Clauses.for(context, needed);
  const packets = page.packets.map(
    ({ layers, findings, ...row }): CitedPacket => ({
      ...row,
      layers: layers?.map((layer) => citeLayer(layer, clauses)),
      findings: findings.map((finding) => citeFinding(finding, clauses)),
    }),
  );
  return { ...page, packets, notes: [...page.notes, ...clauses.notes] };
}
