/** All packets of a capture as one pass decoded them, any of which can be had at once. It lives in memory alone. */
import type { DecodeOptions } from "../decoders.ts";
import { dissect } from "../dissect.ts";
import { Journal, type Remark } from "../journal.ts";
import type { ListedPacket, PacketPage } from "../list.ts";
import type { Packet } from "../packet.ts";
import { BlockReader } from "./block.ts";
import { Column } from "./column.ts";
import { FileBytes } from "./file-bytes.ts";
import { Kinds } from "./kinds.ts";
import { RecordWriter, readRecord } from "./records.ts";

export const MAX_INDEX_BYTES = 400 * 2 ** 20;
/** A block is unpacked for one packet, in about 0.1 ms. */
const BLOCK = { records: 256, bytes: 1 << 18 };
/** What a kind, or a block beside its content, takes of the heap. */
const OBJECT_BYTES = 200;

export class PacketIndex {
  /** "partial" holds the start of a capture that is too large for it, or that could not be read on. */
  state: "reading" | "whole" | "partial" = "reading";
  /** Of the file, as far as it is read. */
  share = 0;
  /** The packets that can be had. Each has its position in these columns. */
  length = 0;
  readonly frames = new Column(Float64Array);
  readonly kindNumbers = new Column(Uint32Array);
  readonly kinds = new Kinds();
  end: PacketPage["end"];
  private readonly times = new Column(Float64Array);
  private readonly blocks: Uint8Array[] = [];
  /** The position of each block's last packet. */
  private readonly blockEnds = new Column(Uint32Array);
  private blockBytes = 0;
  private readonly writer = new RecordWriter();
  private readonly file: FileBytes;
  private unpacked: { block: BlockReader; first: number; last: number } | undefined = undefined;
  private noted: Iterable<string> = [];
  private readonly waiting: (() => void)[] = [];

  /** Begins to read. */
  constructor(
    path: string,
    options: DecodeOptions,
    private readonly maxBytes = MAX_INDEX_BYTES,
  ) {
    this.file = new FileBytes(path);
    // Whoever needs the rest reads the file, and so meets the same error.
    this.read(path, options)
      .catch(() => "partial" as const)
      .then((state) => {
        this.state = state;
        this.announce();
      });
  }

  /** Of the capture as far as it is read. */
  get notes(): string[] {
    return [...this.noted];
  }

  get byteLength(): number {
    const columns = this.frames.byteLength + this.times.byteLength + this.kindNumbers.byteLength;
    return columns + this.blockBytes + OBJECT_BYTES * (this.blocks.length + this.kinds.all.length);
  }

  /** While it is reading: until more is read. */
  advance(): Promise<void> {
    return new Promise((done) => this.waiting.push(done));
  }

  /** Call `closeFile` after the last. */
  packetAt(position: number): ListedPacket {
    if (!this.unpacked || position < this.unpacked.first || position > this.unpacked.last) {
      const number = this.blockEnds.firstFrom(position);
      const first = number === 0 ? 0 : this.blockEnds.at(number - 1) + 1;
      this.unpacked = { block: new BlockReader(this.blocks[number]!), first, last: this.blockEnds.at(number) };
    }
    const { block, first } = this.unpacked;
    block.seek(position - first);
    const { from, to, layers, findings } = readRecord(block, this.writer.sharedTypes, this.file);
    const { direction, connection, isRoutine } = this.kinds.all[this.kindNumbers.at(position)]!.traits;
    const packet = { from, to, direction, connection, isRoutine, layers };
    return { packet, frame: this.frames.at(position), time: this.times.at(position), findings };
  }

  closeFile(): void {
    this.file.close();
  }

  private async read(path: string, options: DecodeOptions): Promise<"whole" | "partial"> {
    const { writer } = this;
    const journal = new Journal();
    this.noted = journal.notes;
    let isFull = false;
    const onPacket = (packet: Packet, frame: number, time: number, findings: Remark[]): boolean => {
      this.frames.push(frame);
      this.times.push(time);
      this.kindNumbers.push(this.kinds.numberOf(packet, findings));
      writer.write(packet, findings);
      if (writer.block.records < BLOCK.records && writer.block.byteLength < BLOCK.bytes) return false;
      this.seal();
      isFull = this.byteLength > this.maxBytes;
      return isFull;
    };
    const { flaw, frames } = await dissect(path, onPacket, {
      ...options,
      journal,
      onOpen: (positionInFile) => Object.assign(writer, { positionInFile }),
      onProgress: (share) => Object.assign(this, { share }),
      afterBatch: async () => this.announce(),
    });
    if (isFull) return "partial";
    if (writer.block.records > 0) this.seal();
    this.noted = [...(flaw ? [flaw] : []), ...journal.notes];
    this.end = { frames, lastFrame: journal.frame };
    return "whole";
  }

  private seal(): void {
    const block = this.writer.block.seal();
    this.blocks.push(block);
    this.blockBytes += block.length;
    this.length = this.frames.length;
    this.blockEnds.push(this.length - 1);
  }

  private announce(): void {
    for (const done of this.waiting.splice(0)) done();
  }
}
