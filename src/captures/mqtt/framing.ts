/** Cuts one direction of a stream into MQTT packets. */

import { packetSize } from "../../protocols/mqtt/wire/decode.ts";
import type { End } from "../network/stream.ts";
import { NO_BYTES } from "../packet.ts";
import { TYPE } from "./recognize.ts";

/** Of a longer packet only the start is kept. That is enough for its fields, and room grows only as bytes come. */
const KEPT_OF_PUBLISH = 1 << 13;
const KEPT_OF_OTHERS = 1 << 18;
/** Room grows by this factor, so that a packet of many segments is copied only a few times. */
const GROWTH = 8;
const LONGEST_HEADER = 5;

export class Framing {
  /** False while it is unknown where a packet begins. */
  isAligned = false;
  /** The frame of a malformed packet, after which its bytes are not read. */
  malformedAt: number | undefined = undefined;
  private kept: Buffer = NO_BYTES;
  private filled = 0;
  /** How many more bytes of the current packet are to be kept. */
  private room = 0;
  /** Bytes still to come of the current packet. */
  private owed = 0;
  /** A fixed header that the segment's end cut in two. */
  private header: Buffer | undefined = undefined;

  constructor(
    private readonly reader: { packet(from: End, bytes: Buffer): void },
    private readonly from: End,
    /** Payloads will be shown, and so are kept as other packets are. */
    private readonly keepsPayloads = false,
  ) {}

  /** @returns whether bytes are left over, since it became unknown where a packet begins */
  data(bytes: Buffer, start: number, end: number): boolean {
    if (this.header) {
      const joined = Buffer.concat([this.header, bytes.subarray(start, end)]);
      this.header = undefined;
      return this.data(joined, 0, joined.length);
    }
    for (let at = start; at < end; ) {
      if (!this.isAligned) return true;
      if (this.owed === 0) {
        const size = packetSize(bytes, at, end);
        if (size === 0) {
          this.header = Buffer.from(bytes.subarray(at, end));
          return false;
        }
        if (size < 0) this.isAligned = false;
        const next = at + (size < 0 ? LONGEST_HEADER : size);
        if (next <= end) {
          this.reader.packet(this.from, bytes.subarray(at, next));
          at = next;
          continue;
        }
        this.owed = size;
        this.room = Math.min(
          size,
          bytes[at]! >> 4 === TYPE.publish && !this.keepsPayloads ? KEPT_OF_PUBLISH : KEPT_OF_OTHERS,
        );
      }
      const taken = Math.min(this.owed, end - at);
      if (this.room > 0) this.keep(bytes, at, Math.min(taken, this.room));
      at += taken;
      this.settle(taken);
    }
    return false;
  }

  /** @returns whether whole packets may be lost, and not only the rest of one */
  gap(length: number): boolean {
    const isWithinPacket = length <= this.owed;
    this.room = 0;
    this.header = undefined;
    if (this.owed > 0) this.settle(Math.min(length, this.owed));
    this.isAligned &&= isWithinPacket;
    return !isWithinPacket;
  }

  private keep(bytes: Buffer, at: number, length: number): void {
    const needed = this.filled + length;
    if (needed > this.kept.length)
      this.kept = Buffer.concat([this.kept], Math.min(this.filled + this.room, GROWTH * needed));
    this.filled += bytes.copy(this.kept, this.filled, at, at + length);
    this.room -= length;
  }

  private settle(length: number): void {
    this.owed -= length;
    if (this.owed > 0) return;
    const packet = this.kept.subarray(0, this.filled);
    this.kept = NO_BYTES;
    this.filled = 0;
    this.reader.packet(this.from, packet);
  }
}
