/** Writes a PNG with Node's own zlib. pngjs copies and sums each byte in JavaScript, which took half of a picture's time. */
import { crc32, deflateSync } from "node:zlib";

export interface RgbImage {
  /** Each of `rowBytes`: one for its filter, and then three to the pixel. */
  rows: Uint8Array;
  width: number;
  height: number;
}

const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
const EIGHT_BIT_RGB = [8, 2, 0, 0, 0];
/** Level 3 saves a thirtieth of the bytes, and takes longer. One output buffer holds most pages. */
const DEFLATE = { level: 1, chunkSize: 2 ** 19 };
const NO_FILTER = 0;

/** A page is drawn in this layout, which spares two copies of its megabytes. */
export function rowBytes(width: number): number {
  return 1 + 3 * width;
}

export function encodePng({ rows, width, height }: RgbImage): Uint8Array {
  for (let y = 0; y < height; y++) rows[y * rowBytes(width)] = NO_FILTER;
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", Buffer.concat([uint32(width), uint32(height), Buffer.from(EIGHT_BIT_RGB)])),
    chunk("IDAT", deflateSync(rows, DEFLATE)),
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
