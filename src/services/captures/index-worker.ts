/** The entry of the thread that holds one capture's index. */
import type { DecodeOptions } from "../../captures/decoders.ts";
import { PacketIndex } from "../../captures/index/packet-index.ts";
import { type PageAnswer, type PageQuery, Pages } from "../../captures/index/pages.ts";
import { serveTask } from "../../system/worker-protocol.ts";

/** The first names the capture. */
export type IndexRequest = { path: string; options: DecodeOptions } | { query: PageQuery };

let pages: Pages;

serveTask(async (request: IndexRequest): Promise<PageAnswer> => {
  if ("query" in request) return pages.answer(request.query);
  pages = new Pages(new PacketIndex(request.path, request.options));
  return { indexed: 0, searched: 0 };
});
