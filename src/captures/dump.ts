import { analyzeCapture } from "./analyze.ts";
import type { ReadOptions } from "./files/read-frames.ts";
import { listPackets, type PacketPage, type PacketRow } from "./list.ts";
import type { Packet } from "./packet.ts";

export interface DumpOptions extends ReadOptions {
  /** Only packets with a layer of this protocol. */
  protocol?: string;
  direction?: Packet["direction"];
  offset: number;
  limit: number;
  /** Reads to the end of the file, so that `framesRead` and `notes` are those of the whole capture. */
  countsAll?: boolean;
}

export interface PacketDump extends Omit<PacketPage, "packets"> {
  packets: (PacketRow & { length: number })[];
  /** These two with `countsAll`. The time of the first frame is in seconds since 1970. */
  framesRead?: number;
  start?: number;
}

/** Packets in full, each with its length in bytes. */
export async function dumpPackets(path: string, options: DumpOptions): Promise<PacketDump> {
  const { protocol, direction, offset, limit, countsAll, ...reading } = options;
  const lengths: number[] = [];
  let matches = 0;
  const wherePacket = (packet: Packet): boolean => {
    if (direction && packet.direction !== direction) return false;
    if (protocol && !packet.layers.some((layer) => layer.protocol === protocol)) return false;
    if (++matches > offset) lengths.push(packet.layers[0]!.bytes.length);
    return true;
  };
  // Of two passes only the second reports its progress, which must never fall.
  const onProgress = countsAll ? undefined : reading.onProgress;
  const page = await listPackets(path, { ...reading, onProgress, wherePacket, offset, limit, details: true });
  const packets = page.packets.map((row, index) => ({ ...row, length: lengths[index]! }));
  if (!countsAll) return { ...page, packets };
  const { frames, start, notes } = await analyzeCapture(path, reading);
  return { ...page, packets, framesRead: frames, start, notes };
}
