/** The index of a capture, held against a reading of the file. */
import { expect, vi } from "vitest";
import { CHUNK_BYTES } from "../../src/captures/files/chunks.ts";
import { PacketIndex } from "../../src/captures/index/packet-index.ts";
import { Pages } from "../../src/captures/index/pages.ts";

/** The reader's buffers are overwritten afterwards, as the next chunks of a larger file would. */
export async function indexed(path, options = {}, maxBytes = undefined) {
  const allocations = vi.spyOn(Buffer, "allocUnsafe");
  const index = new PacketIndex(path, options, maxBytes);
  while (index.state === "reading") await index.advance();
  for (const { value } of allocations.mock.results) if (value.length === 2 * CHUNK_BYTES) value.fill(0xaa);
  allocations.mockRestore();
  return new Pages(index);
}

/** Once its rows are counted. Nothing if it lies beyond the index. */
export async function pageOf(pages, query) {
  for (;;) {
    const answer = await pages.answer(query);
    if (!("searched" in answer) && answer.page?.count?.isFinal !== false) return answer.page;
  }
}

/** Comparing the texts is far quicker, and `toEqual` then shows where they differ. */
export function expectSame(actual, expected) {
  if (JSON.stringify(actual) !== JSON.stringify(expected)) expect(actual).toEqual(expected);
}
