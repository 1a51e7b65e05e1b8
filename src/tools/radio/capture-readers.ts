/** mcbluetooth's three ways to read a capture, on the reader of the wire tools. */
import * as z from "zod";
import type { PacketRow } from "../../captures/list.ts";
import { dumpCapture, reportOnCapture } from "../../services/captures/reports.ts";
import { defineTool } from "../tool.ts";
import { renderAnalysis } from "../wire/analysis-text.ts";

const filepath = z.string().describe("The capture file");
/** The names of the HCI packet types, by the lowest layer. */
const TYPES: Record<string, string> = {
  HCI_EVT: "HCI_EVENT",
  HCI_ACL: "ACL_DATA",
  HCI_SCO: "SCO_DATA",
  HCI_ISO: "ISO_DATA",
};
const FILTERS = [
  "HCI_CMD",
  ...Object.values(TYPES),
  "LOG",
  "L2CAP",
  "ATT",
  "SMP",
  "SDP",
  "RFCOMM",
  "AT",
  "AVDTP",
  "OBEX",
];
const DIRECTIONS = { sent: "TX", received: "RX" };
const MAX_PACKETS = 2000;
const MAX_TEXT_CHARS = 24_000;
const HEX_ROWS = 2;
const BYTES_PER_ROW = 16;

const typeOf = (protocol: string): string => TYPES[protocol] ?? protocol;
const protocolOf = (type: string): string => Object.keys(TYPES).find((protocol) => TYPES[protocol] === type) ?? type;

/** The first bytes, cut out of the dump so that keys stay masked. */
function hexOf({ hex: [dump = ""] = [] }: PacketRow, length: number): string {
  const rows = dump.split("\n", HEX_ROWS).map((row) => row.split("  ")[1] ?? "");
  return rows.join(" ") + (length > BYTES_PER_ROW * HEX_ROWS ? ` ... (${length} bytes total)` : "");
}

function tally(values: (string | null)[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const value of values) if (value) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

export const captureParse = defineTool({
  name: "bt_capture_parse",
  title: "List a capture's packets",
  description: "Lists a capture's packets with a decoded summary of each. Keys are masked.",
  effect: "read",
  input: z.object({
    filepath,
    max_packets: z.int().min(0).default(100).describe(`Most packets to give; 0 for as many as fit, ${MAX_PACKETS}`),
    packet_type_filter: z.enum(FILTERS).optional().describe("An HCI packet type, or a protocol above it"),
    direction_filter: z.enum(["TX", "RX"]).optional().describe("Sent or received by the host"),
    offset: z.int().min(0).default(0).describe("Matching packets to skip"),
  }),
  async run({ packet_type_filter: type, direction_filter: wanted, offset, ...args }, context) {
    const protocol = type && protocolOf(type);
    const direction = wanted && (wanted === "TX" ? "sent" : "received");
    const limit = Math.min(args.max_packets || MAX_PACKETS, MAX_PACKETS);
    const page = await dumpCapture(args.filepath, { protocol, direction, offset, limit, countsAll: true }, context);
    const { path, framesRead, start, notes } = page;
    const packets = page.packets.map((row) => ({
      index: row.frame - 1,
      frame: row.frame,
      timestamp: new Date(1000 * (start! + row.time)).toJSON(),
      direction: row.direction ? DIRECTIONS[row.direction] : null,
      type: typeOf(row.protocols[0]!),
      length: row.length,
      hex: hexOf(row, row.length),
      summary: `${row.protocol} ${row.summary}`,
    }));
    const statistics = {
      total_packets: framesRead!,
      returned_packets: packets.length,
      by_type: tally(packets.map((packet) => packet.type)),
      by_direction: { TX: 0, RX: 0, ...tally(packets.map((packet) => packet.direction)) },
    };
    const more = page.more ? `More match: call again with offset ${offset + packets.length}.` : undefined;
    return { success: true, filepath: path, statistics, packets, more, notes };
  },
});

export const captureAnalyze = defineTool({
  name: "bt_capture_analyze",
  title: "Analyse a capture",
  description:
    "Tells a capture's peers, connections and faults, each with its frame and clause, as analyze_capture does.",
  effect: "read",
  input: z.object({ filepath }),
  async run(args, context) {
    const report = await reportOnCapture(args, context);
    const { path, frames, duration, protocols } = report;
    return {
      success: true,
      filepath: path,
      total_packets: frames,
      duration_seconds: duration,
      protocols,
      analysis: renderAnalysis(report),
    };
  },
});

export const captureReadRaw = defineTool({
  name: "bt_capture_read_raw",
  title: "Dump a capture's packets",
  description: "Gives packets as text, each decoded and with its bytes. Keys are masked.",
  effect: "read",
  input: z.object({
    filepath,
    offset: z.int().min(0).default(0).describe("Packets to skip"),
    count: z.int().min(1).default(50).describe("Most packets to give"),
  }),
  async run({ offset, count, ...args }, context) {
    const page = await dumpCapture(args.filepath, { offset, limit: Math.min(count, MAX_PACKETS) }, context);
    let size = 0;
    const texts = page.packets
      .map(({ frame, time, direction, protocol, summary, hex = [] }) =>
        [
          `#${frame} ${time.toFixed(6)} ${direction ? DIRECTIONS[direction] : "--"} ${protocol} ${summary}`,
          ...hex,
        ].join("\n"),
      )
      .filter((text, index) => {
        size += text.length;
        return index === 0 || size <= MAX_TEXT_CHARS;
      });
    const more =
      page.more || texts.length < page.packets.length ? `Call again with offset ${offset + texts.length}.` : undefined;
    return {
      success: true,
      filepath: page.path,
      output: texts.join("\n"),
      count: texts.length,
      more,
      notes: page.notes,
    };
  },
});

export const CAPTURE_READERS = [captureParse, captureAnalyze, captureReadRaw];
