/** Writes capture files, for the example, the tests and the benchmark. */

export interface CapturedFrame {
  /** Seconds from the start. */
  time: number;
  data: Buffer;
  /** For HCI: the host received it. */
  received?: boolean;
  /** Its length before the capture cut it. */
  length?: number;
}

const START = 1_767_225_600;

export type Part = string | number | Uint8Array | Part[];

/** From hex, single bytes and other bytes. */
export function bytes(...parts: Part[]): Buffer {
  return Buffer.concat(
    parts.map((part) => {
      if (Array.isArray(part)) return bytes(...part);
      if (typeof part === "string") return Buffer.from(part.replaceAll(" ", ""), "hex");
      return typeof part === "number" ? Buffer.of(part) : part;
    }),
  );
}

function number(value: number, size: number, bigEndian: boolean): Buffer {
  const buffer = Buffer.alloc(size);
  buffer.writeUIntLE(value, 0, size);
  return bigEndian ? buffer.reverse() : buffer;
}

export const le = (value: number, size = 2): Buffer => number(value, size, false);
export const be = (value: number, size = 2): Buffer => number(value, size, true);
const microseconds = (time: number): number => Math.round((START + time) * 1e6);
const clock = (time: number): number[] => [Math.floor(microseconds(time) / 1e6), microseconds(time) % 1e6];

export const BTSNOOP_HEADER = bytes(Buffer.from("btsnoop\0"), be(1, 4), be(1002, 4));

export function btsnoopRecord({ time, data, received, length = data.length }: CapturedFrame): Buffer {
  const stamp = Buffer.alloc(8);
  stamp.writeBigUInt64BE(BigInt(microseconds(time)) + 0x00dcddb30f2f8000n);
  const flags = Number(received ?? false) | (data[0] === 1 || data[0] === 4 ? 2 : 0);
  return bytes(be(length, 4), be(data.length, 4), be(flags, 4), be(0, 4), stamp, data);
}

export function btsnoop(frames: CapturedFrame[]): Buffer {
  return Buffer.concat([BTSNOOP_HEADER, ...frames.map(btsnoopRecord)]);
}

export function pcapRecord({ time, data, length = data.length }: CapturedFrame, bigEndian = false): Buffer {
  return bytes(
    [...clock(time), data.length, length].map((value) => number(value, 4, bigEndian)),
    data,
  );
}

export function pcap(linkType: number, frames: CapturedFrame[], bigEndian = false): Buffer {
  const write = bigEndian ? be : le;
  const header = bytes(
    write(0xa1b2c3d4, 4),
    write(2),
    write(4),
    Buffer.alloc(8),
    write(262_144, 4),
    write(linkType, 4),
  );
  return Buffer.concat([header, ...frames.map((frame) => pcapRecord(frame, bigEndian))]);
}

export function pcapng(linkType: number, frames: CapturedFrame[], bigEndian = false): Buffer {
  const write = bigEndian ? be : le;
  const block = (type: number, ...parts: Part[]): Buffer => {
    const body = bytes(parts);
    const padding = Buffer.alloc(-body.length & 3);
    const length = write(12 + body.length + padding.length, 4);
    return bytes(write(type, 4), length, body, padding, length);
  };
  const packet = ({ time, data, length = data.length }: CapturedFrame): Buffer => {
    const stamp = [Math.floor(microseconds(time) / 2 ** 32), microseconds(time) % 2 ** 32];
    return block(
      6,
      [0, ...stamp, data.length, length].map((value) => write(value, 4)),
      data,
    );
  };
  const section = block(0x0a0d0d0a, write(0x1a2b3c4d, 4), write(1), write(0), "ff".repeat(8));
  return Buffer.concat([section, block(1, write(linkType), write(0), write(0, 4)), ...frames.map(packet)]);
}

export function packetLogger(frames: CapturedFrame[], bigEndian: boolean): Buffer {
  return Buffer.concat(
    frames.map(({ time, data, received }) => {
      const type = data[0] === 1 ? 0 : data[0] === 4 ? 1 : received ? 3 : 2;
      return bytes(
        [data.length + 8, ...clock(time)].map((value) => number(value, 4, bigEndian)),
        type,
        data.subarray(1),
      );
    }),
  );
}
