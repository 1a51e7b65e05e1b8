/** Pages of a list from an index: what `listPackets` gives, without reading the capture again. */
import { LRUCache } from "lru-cache";
import type { Hindsight } from "../journal.ts";
import { type ListedPacket, type PacketPage, type PageOptions, revised, rowOf, shownRow } from "../list.ts";
import { parseFilter, type TypedFilter } from "../packet-filter.ts";
import { Column } from "./column.ts";
import type { PacketIndex } from "./packet-index.ts";

export interface PageQuery extends PageOptions {
  filter?: string;
}

/** A page; or the shares of the file that are indexed and searched, to be asked again; or that the page lies beyond a partial index. */
export type PageAnswer = { page: PacketPage } | { indexed: number; searched: number } | { isBeyond: true };

/** No call searches for longer, so that others get their turn and a cancelled one ends. */
const SLICE_MS = 25;
/** Between two looks at the clock. */
const STEP_PACKETS = 512;
const KEPT_FILTERS = 8;

export class Pages {
  private readonly lists = new LRUCache<string, FilteredList>({ max: KEPT_FILTERS });

  constructor(private readonly index: PacketIndex) {}

  async answer(query: PageQuery): Promise<PageAnswer> {
    const { index } = this;
    const { filter = "", limit, counts, hindsight, analysedBytes } = query;
    const key = JSON.stringify([filter, Boolean(hindsight), analysedBytes]);
    const list = this.lists.get(key) ?? new FilteredList(index, parseFilter(filter), hindsight);
    this.lists.set(key, list);
    const hasPage = (): boolean => list.rows.length > list.offsetOf(query) + limit;
    const deadline = performance.now() + SLICE_MS;
    try {
      while (list.canGoOn && (counts || !hasPage()) && performance.now() < deadline) list.step();
      if (list.isComplete || (hasPage() && !(counts && index.state === "partial"))) return { page: list.page(query) };
    } finally {
      index.closeFile();
    }
    if (index.state === "partial" && (counts || !list.canGoOn)) return { isBeyond: true };
    if (!list.canGoOn) await index.advance();
    return { indexed: index.share, searched: list.share };
  }
}

/** The packets that match one filter, as far as they have been looked for. */
class FilteredList {
  /** Their positions in the index. */
  readonly rows = new Column(Uint32Array);
  private searched = 0;
  private isPastLastFrame = false;
  /** By the number of a kind. */
  private readonly verdicts: boolean[] = [];

  constructor(
    private readonly index: PacketIndex,
    private readonly filter: TypedFilter,
    private readonly hindsight: Hindsight | undefined,
  ) {}

  get canGoOn(): boolean {
    return !this.isPastLastFrame && this.searched < this.index.length;
  }

  get isComplete(): boolean {
    return this.isPastLastFrame || (this.index.state === "whole" && !this.canGoOn);
  }

  get share(): number {
    return (this.index.share * this.searched) / Math.max(1, this.index.length);
  }

  offsetOf({ offset = 0, atFrame }: PageOptions): number {
    return atFrame === undefined ? offset : this.rows.firstFrom(this.index.frames.firstFrom(atFrame));
  }

  step(): void {
    const { index, verdicts } = this;
    const { firstFrame = 0, lastFrame = Number.POSITIVE_INFINITY, hasFrame, wherePacket, where } = this.filter;
    for (const { traits, findings } of index.kinds.all.slice(verdicts.length))
      verdicts.push(wherePacket(traits, findings));
    // A range may be the wrong way round, and end before it begins.
    const start = Math.max(this.searched, index.frames.firstFrom(Math.min(firstFrame, lastFrame)));
    const end = Math.min(start + STEP_PACKETS, index.length);
    for (let position = start; position < end; position++) {
      const frame = index.frames.at(position);
      if (frame > lastFrame) this.isPastLastFrame = true;
      const revisedPacket = this.hindsight?.has(frame) && this.packetAt(position);
      const isWanted = revisedPacket
        ? wherePacket(revisedPacket.packet, revisedPacket.findings)
        : verdicts[index.kindNumbers.at(position)];
      if (!isWanted || (hasFrame && !hasFrame(frame))) continue;
      if (!where || where(rowOf(index.packetAt(position)))) this.rows.push(position);
    }
    this.searched = end;
  }

  page(query: PageOptions): PacketPage {
    const { index, rows, isComplete } = this;
    const offset = this.offsetOf(query);
    const packets = Array.from({ length: Math.min(query.limit, rows.length - offset) }, (_, row) => {
      const position = rows.at(offset + row);
      const part = position - index.frames.firstFrom(index.frames.at(position));
      return shownRow(this.packetAt(position), part, query);
    });
    const more = rows.length > offset + query.limit;
    const tookAll = isComplete && !this.isPastLastFrame && (query.counts || !more);
    const count = query.counts ? { total: rows.length, isFinal: isComplete } : undefined;
    return { packets, offset, more, count, end: tookAll ? index.end : undefined, notes: index.notes };
  }

  private packetAt(position: number): ListedPacket {
    const listed = this.index.packetAt(position);
    const isFirst = this.index.frames.firstFrom(listed.frame) === position;
    return { ...listed, findings: revised(listed.findings, this.hindsight?.get(listed.frame), isFirst) };
  }
}
