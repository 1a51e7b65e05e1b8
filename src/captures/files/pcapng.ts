import { type CaptureFormat, type Extras, type Frame, uint32BE, uint32LE } from "./format.ts";

const BLOCK = { section: 0x0a0d0d0a, interface: 1, oldPacket: 2, simplePacket: 3, packet: 6 };
const SECRETS_BLOCK = 10;
const TLS_KEY_LOG = 0x544c534b;
const BYTE_ORDER = 0x1a2b3c4d;
const OPTION = { comment: 1, flags: 2, resolution: 9, timeOffset: 14 };
const MAX_INTERFACES = 65_536;
const READ_BLOCKS = new Set(Object.values(BLOCK));

interface Interface {
  linkType: number;
  ticksPerSecond: number;
  secondsOffset: number;
}

export function pcapng(head: Buffer, extras: Extras): CaptureFormat | undefined {
  const isOne = head.length >= 12 && head.readUInt32LE(0) === BLOCK.section;
  return isOne && [head.readUInt32LE(8), head.readUInt32BE(8)].includes(BYTE_ORDER) ? new Pcapng(extras) : undefined;
}

class Pcapng implements CaptureFormat {
  readonly name = "pcapng";
  readonly start = 0;
  readonly headerLength = 12;
  /** Each section has its own byte order and interfaces. */
  private bigEndian = false;
  private interfaces: Interface[] = [];

  constructor(private readonly extras: Extras) {}

  lengthAt(buffer: Buffer, at: number): number {
    if (this.uint32(buffer, at) === BLOCK.section) this.bigEndian = uint32BE(buffer, at + 8) === BYTE_ORDER;
    const length = this.uint32(buffer, at + 4);
    return length % 4 === 0 ? length : 0;
  }

  skip(buffer: Buffer, at: number): boolean {
    const type = this.uint32(buffer, at);
    if (type === SECRETS_BLOCK)
      this.extras.note("A block of keys is over 1 MB and is not read. Give them as `keylog`.");
    return !READ_BLOCKS.has(type);
  }

  read(buffer: Buffer, at: number, length: number, frame: Frame): "frame" | "other" | "damaged" {
    const end = at + length - 4;
    if (this.uint32(buffer, end) !== length) return "damaged";
    const type = this.uint32(buffer, at);
    if (type === BLOCK.packet || type === BLOCK.oldPacket) return this.packet(buffer, at, end, type, frame);
    if (type === BLOCK.simplePacket) {
      if (length < 16 || !this.interfaces[0]) return "damaged";
      const original = this.uint32(buffer, at + 8);
      frame.data = buffer.subarray(at + 12, Math.min(end, at + 12 + original));
      [frame.linkType, frame.missing, frame.flags] = [this.interfaces[0].linkType, original - frame.data.length, 0];
      frame.comment = undefined;
      return "frame";
    }
    if (type === BLOCK.section) this.interfaces = [];
    if (type === SECRETS_BLOCK && this.uint32(buffer, at + 8) === TLS_KEY_LOG) {
      this.extras.keyLog(buffer.toString("latin1", at + 16, Math.min(end, at + 16 + this.uint32(buffer, at + 12))));
    }
    if (type !== BLOCK.interface) return "other";
    if (length < 20 || this.interfaces.length >= MAX_INTERFACES) return "damaged";
    const resolution = this.option(buffer, at + 16, end, OPTION.resolution, 1)?.[0] ?? 6;
    const offset = this.option(buffer, at + 16, end, OPTION.timeOffset, 8);
    this.interfaces.push({
      linkType: this.uint16(buffer, at + 8),
      ticksPerSecond: resolution & 0x80 ? 2 ** (resolution & 0x7f) : 10 ** resolution,
      secondsOffset: Number((this.bigEndian ? offset?.readBigInt64BE() : offset?.readBigInt64LE()) ?? 0),
    });
    return "other";
  }

  private packet(buffer: Buffer, at: number, end: number, type: number, frame: Frame): "frame" | "damaged" {
    if (end - at < 28) return "damaged";
    const source = this.interfaces[type === BLOCK.packet ? this.uint32(buffer, at + 8) : this.uint16(buffer, at + 8)];
    const captured = this.uint32(buffer, at + 20);
    if (!source || at + 28 + captured > end) return "damaged";
    const ticks = this.uint32(buffer, at + 12) * 2 ** 32 + this.uint32(buffer, at + 16);
    const flags = this.option(buffer, at + 28 + padded(captured), end, OPTION.flags, 4);
    frame.time = ticks / source.ticksPerSecond + source.secondsOffset;
    frame.linkType = source.linkType;
    frame.data = buffer.subarray(at + 28, at + 28 + captured);
    frame.missing = Math.max(0, this.uint32(buffer, at + 24) - captured);
    frame.flags = flags ? this.uint32(flags, 0) & 3 : 0;
    frame.comment = this.option(buffer, at + 28 + padded(captured), end, OPTION.comment)?.toString();
    return "frame";
  }

  /** @param size of its value, if that is fixed */
  private option(buffer: Buffer, start: number, end: number, code: number, size?: number): Buffer | undefined {
    for (let at = start; at + 4 <= end; at += 4 + padded(this.uint16(buffer, at + 2))) {
      const stop = at + 4 + (size ?? this.uint16(buffer, at + 2));
      if (this.uint16(buffer, at) === code && stop <= end) return buffer.subarray(at + 4, stop);
    }
    return undefined;
  }

  private uint16(buffer: Buffer, at: number): number {
    return this.bigEndian ? buffer.readUInt16BE(at) : buffer.readUInt16LE(at);
  }

  private uint32(buffer: Buffer, at: number): number {
    return this.bigEndian ? uint32BE(buffer, at) : uint32LE(buffer, at);
  }
}

function padded(length: number): number {
  return (length + 3) & ~3;
}
