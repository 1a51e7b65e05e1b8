/** Cuts one direction of a TCP stream into MQTT packets. */
import { packetSize } from "../../protocols/mqtt/wire/decode.ts";

/** Of a longer packet only the start is kept. That is enough for its fields, and a length alone allocates nothing. */
const KEPT_OF_PUBLISH = 1 << 13;
const KEPT_OF_OTHERS = 1 << 18;
const LONGEST_HEADER = 5;

export class Framing {
  /** False while it is unknown where a packet begins. */
  isAligned = false;
  private parts: Buffer[] = [];
  private room = 0;
  /** Bytes still to come of the current packet. */
  private owed = 0;
  /** A fixed header that the segment's end cut in two. */
  private header: Buffer | undefined = undefined;

  constructor(private readonly deliver: (packet: Buffer) => void) {}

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
          this.deliver(bytes.subarray(at, next));
          at = next;
          continue;
        }
        this.owed = size;
        this.room = bytes[at]! >> 4 === 3 ? KEPT_OF_PUBLISH : KEPT_OF_OTHERS;
      }
      const taken = Math.min(this.owed, end - at);
      const kept = Math.min(taken, this.room);
      if (kept > 0) this.parts.push(Buffer.from(bytes.subarray(at, at + kept)));
      this.room -= kept;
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

  private settle(length: number): void {
    this.owed -= length;
    if (this.owed > 0) return;
    const { parts } = this;
    this.parts = [];
    this.deliver(parts.length === 1 ? parts[0]! : Buffer.concat(parts));
  }
}
