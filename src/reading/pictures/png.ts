/** Writes a PNG with Node's own zlib. pngjs copies and sums each byte in JavaScript, which took half of a picture's time. */
import { crc32, deflateSync } from "node:zlib";

export interface RgbImage {
  /** Three bytes to the pixel, row by row. */
  pixels: Uint8Array;
  width: number;
  height: number;
}

const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
const EIGHT_BIT_RGB = [8, 2, 0, 0, 0];
/** Higher levels save a twentieth of the bytes, for half as much time again. */
const DEFLATE_LEVEL = 2;

export function encodePng({ pixels, width, height }: RgbImage): Uint8Array {
  const rowBytes = 3 * width;
  // Each row begins with its filter, and 0 is none.
  const rows = new Uint8Array((1 + rowBytes) * height);
  for (let y = 0; y < height; y++) rows.set(pixels.subarray(y * rowBytes, (y + 1) * rowBytes), y * (1 + rowBytes) + 1);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", Buffer.concat([uint32(width), uint32(height), Buffer.from(EIGHT_BIT_RGB)])),
    chunk("IDAT", deflateSync(rows, { level: DEFLATE_LEVEL })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
