/** A capture's analysis and its packets, with their clauses cited from the library. */

import type { Analysis } from "../../captures/analyze.ts";
import type { DecodeOptions } from "../../captures/decoders.ts";
import type { DumpOptions, PacketDump } from "../../captures/dump.ts";
import type { Finding, Remark } from "../../captures/journal.ts";
import { parseLeKeys } from "../../captures/keys.ts";
import type { PacketPage, PacketRow, PageOptions } from "../../captures/list.ts";
import { asksForFindings } from "../../captures/packet-filter.ts";
import type { OnRows } from "../../captures/row-stream.ts";
import type { Plots } from "../../captures/views/plots.ts";
import { SpecwireError } from "../../model/errors.ts";
import { MAX_DUMP_BYTES, MAX_FIELDS } from "../../protocols/describe.ts";
import { mqttVersionOf } from "../../protocols/mqtt/version-names.ts";
import { audienceOf } from "../audience.ts";
import {
  type Cited,
  type CitedLayer,
  type Clause,
  Clauses,
  citeFinding,
  citeLayer,
  quoteLayers,
  referencesIn,
} from "../clauses.ts";
import type { Call } from "../runtime.ts";
import { count } from "../wording.ts";
import type { Job } from "./jobs.ts";
import { readKeyLog } from "./key-log.ts";
import { prepareForPages, readPage } from "./pages.ts";
import { capturePath, readCapture } from "./read.ts";

/** A capture, and what the user knows of it, as typed. */
export interface CaptureRequest {
  filepath: string;
  mqttVersion?: string;
  /** LTKs and legacy passkeys. */
  keys?: string[];
  /** The path of a TLS key log. */
  keylog?: string;
}

export interface PacketSelection {
  filter?: string;
  /** In place of a filter: this frame's packets, with their fields and bytes. */
  frame?: number;
  offset: number;
  limit: number;
  showSecrets?: boolean;
  /** For a command's list, which may be too long to hold. */
  onRows?: OnRows<CitedPacket>;
}

export type CitedPacket = Omit<PacketRow, "layers" | "findings"> & {
  layers?: CitedLayer[];
  findings: Cited<Remark>[];
  /** With the bytes: the clause behind each citation of its layers. */
  clauses?: Record<string, Clause>;
};
export type CitedPage = Omit<PacketPage, "packets"> & { packets: CitedPacket[] };

export interface PacketWindow extends Pick<CitedPage, "packets" | "offset" | "notes"> {
  /** Of all rows that match. It may still grow until `isCounted`, so ask again. */
  total: number;
  isCounted: boolean;
}

export interface CaptureReport extends Omit<Analysis, "findings" | "hindsight"> {
  findings: Cited<Finding>[];
  /** For the HTML page. */
  packets?: CitedPacket[];
  plots?: Plots;
}

/** One TCP segment can hold hundreds of MQTT packets, each of which takes a screen in full. */
const MAX_PACKETS_OF_A_FRAME = 10;
/** A diagram shows what surrounds so many of the worst findings. */
const DRAWN_FINDINGS = 100;

/** @param withDiagram also gives the packets that a sequence diagram shows, and the plots */
export async function reportOnCapture(
  request: CaptureRequest,
  call: Call,
  withDiagram = false,
): Promise<CaptureReport> {
  const path = await capturePath(request.filepath, call.settings);
  const options = await decodeOptions(request, call);
  const { hindsight, ...analysis } = await readCapture({ name: "analyze", path, options }, call);
  await prepareForPages(analysis, options, call);
  const clauses = await Clauses.for(call, referencesIn([], analysis.findings));
  const findings = analysis.findings.map((finding) => citeFinding(finding, clauses));
  const report = { ...analysis, notes: [...analysis.notes, ...clauses.notes], findings };
  if (!withDiagram) return report;

  const marked = findings.slice(0, DRAWN_FINDINGS).flatMap(({ frames, related }) => [frames[0]!, ...related]);
  const page = await readCapture(
    { name: "draw", path, options: { ...options, marked, hindsight, frameCount: analysis.frames } },
    call,
  );
  const plots = await readCapture({ name: "plots", path, options }, call);
  return { ...report, packets: (await cited(page, call)).packets, plots };
}

export async function selectPackets(
  request: CaptureRequest,
  selection: PacketSelection,
  call: Call,
): Promise<CitedPage> {
  const { filter, frame, offset, limit, showSecrets, onRows } = selection;
  const { most } = audienceOf(call);
  const details = { details: true, maxFields: most(MAX_FIELDS), maxDumpBytes: most(MAX_DUMP_BYTES) };
  const chosen: Job<"list">["options"] = frame
    ? { filter: `frame:${frame}`, limit: Math.min(limit, most(MAX_PACKETS_OF_A_FRAME)), ...details }
    : {
        filter,
        limit,
        onRows: onRows && (async (packets) => onRows((await cited({ packets, notes: [] }, call)).packets)),
      };
  const page = await citedPage(request, { ...chosen, offset, showSecrets }, call);
  if (frame && page.end && frame > page.end.lastFrame) {
    const problem = [...page.notes.slice(0, 1), `There is no frame ${frame}.`].join(" ");
    throw new SpecwireError("not_found", problem, `The last is frame ${page.end.lastFrame}.`);
  }
  return page;
}

/** Some rows of a list that scrolls. */
export async function packetWindow(
  request: CaptureRequest,
  window: PageOptions & { filter?: string },
  call: Call,
): Promise<PacketWindow> {
  const { packets, offset, count: rows, notes } = await citedPage(request, { ...window, counts: true }, call);
  return { packets, offset, total: rows!.total, isCounted: rows!.isFinal, notes };
}

/** One packet of a frame with its fields and bytes, and how many the frame has. By default the first with a finding. */
export async function packetOfFrame(
  request: CaptureRequest,
  { frame, part }: { frame: number; part?: number },
  call: Call,
): Promise<{ packet: CitedPacket; total: number }> {
  const filter = `frame:${frame}`;
  const packetAt = (offset: number): Promise<PacketWindow> =>
    packetWindow(request, { filter, offset, limit: 1, details: true, withBytes: true }, call);
  const { packets, total } = await packetAt(part ?? 0);
  let [packet] = packets;
  if (!packet)
    throw new SpecwireError(
      "not_found",
      total > 0 ? `Frame ${frame} has only ${count(total, "packet")}.` : `The capture has no packet in frame ${frame}.`,
      "Choose one among the packets.",
    );
  if (part === undefined && total > 1 && packet.findings.length === 0) {
    const [found] = (await packetWindow(request, { filter: `${filter} findings`, limit: 1 }, call)).packets;
    if (found) packet = (await packetAt(found.part!)).packets[0]!;
  }
  return { packet, total };
}

async function citedPage(request: CaptureRequest, page: Job<"list">["options"], call: Call): Promise<CitedPage> {
  if (page.showSecrets && call.settings.http && !call.settings.http.allowsSecrets) {
    const remedy = "Leave out show_secrets, or have the server started with --allow-secrets.";
    throw new SpecwireError("bad_input", "This server does not show secrets over HTTP.", remedy);
  }
  const path = await capturePath(request.filepath, call.settings);
  const options = await decodeOptions(request, call);
  // A window reads all of the file in any case. Any other list would wait for more than its page needs.
  const needsHindsight = page.counts || asksForFindings(page.filter ?? "");
  const analysis = needsHindsight ? await readCapture({ name: "analyze", path, options }, call) : undefined;
  const query = { ...page, hindsight: analysis?.hindsight, analysedBytes: analysis?.bytes };
  return cited(await readPage(path, options, query, call), call);
}

/** Packets with their bytes and without citations, so that the library is not waited for. */
export async function dumpCapture(
  filepath: string,
  options: DumpOptions,
  call: Call,
): Promise<PacketDump & { path: string }> {
  const path = await capturePath(filepath, call.settings);
  return { ...(await readCapture({ name: "dump", path, options }, call)), path };
}

export async function decodeOptions({ mqttVersion, keys, keylog }: CaptureRequest, call: Call): Promise<DecodeOptions> {
  return {
    mqttVersion: mqttVersion === undefined ? undefined : mqttVersionOf(mqttVersion),
    leKeys: keys?.length ? parseLeKeys(keys) : undefined,
    keyLogs: keylog === undefined ? undefined : [await readKeyLog(await capturePath(keylog, call.settings))],
  };
}

async function cited<Page extends Pick<PacketPage, "packets" | "notes">>(
  page: Page,
  call: Call,
): Promise<Omit<Page, "packets"> & { packets: CitedPacket[] }> {
  // A mere list, which has no layers, does not wait for the library.
  const needed = page.packets.flatMap(({ layers, findings }) => (layers ? referencesIn(layers, findings) : []));
  const clauses = await Clauses.for(call, needed);
  const packets = page.packets.map(
    ({ layers, findings, ...row }): CitedPacket => ({
      ...row,
      layers: layers?.map((layer) => citeLayer(layer, clauses)),
      findings: findings.map((finding) => citeFinding(finding, clauses)),
      clauses: layers && row.runs && quoteLayers(layers, clauses),
    }),
  );
  return { ...page, packets, notes: [...page.notes, ...clauses.notes] };
}
