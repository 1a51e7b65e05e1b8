/**
 * A decoded packet as a record of a block: which field lies where, with what its connection added to it. No text is made
 * until it is shown, and no decoder runs again, so none has to know of this.
 */
import { Field, type FieldType } from "../../protocols/field.ts";
import { Layer } from "../../protocols/layer.ts";
import { fieldType } from "../../protocols/layout.ts";
import type { PositionInFile } from "../files/chunks.ts";
import type { Remark } from "../journal.ts";
import type { ListedPacket } from "../list.ts";
import type { Packet } from "../packet.ts";
import { type BlockReader, BlockWriter } from "./block.ts";
import type { FileBytes } from "./file-bytes.ts";

/** Several times what all decoders declare. */
const MAX_SHARED_TYPES = 20_000;

export class RecordWriter {
  readonly block = new BlockWriter();
  /** The types that several packets have had. A record names them by their position. */
  readonly sharedTypes: FieldType[] = [];
  positionInFile: PositionInFile = () => undefined;
  private readonly positionOf = new Map<FieldType, number>();
  /** The other types of this block, each with the record that had it. */
  private readonly seenIn = new Map<FieldType, number>();
  /** The bytes that the layers of the packet at hand were read from. */
  private runs: Buffer[] = [];

  write({ from, to, layers }: Packet, findings: Remark[]): void {
    const { block } = this;
    if (block.records === 0) this.seenIn.clear();
    block.beginRecord();
    this.runs = [];
    block.value(from);
    block.value(to);
    block.value(findings.length > 0 ? [...findings] : undefined);
    block.number(layers.length);
    for (const layer of layers) this.layer(layer);
  }

  private layer({ protocol, bytes, name, code, subject, reference, ranOut, fields }: Layer): void {
    const { block } = this;
    block.value(protocol);
    this.run(bytes);
    block.value(name);
    if (code === undefined) block.value(code);
    else block.number(code);
    block.value(subject);
    block.value(reference);
    block.value(ranOut && { ...ranOut, type: fieldType(ranOut.type.name, ranOut.type.form) });
    block.number(fields.length);
    for (const field of fields) this.field(field, bytes);
  }

  /**
   * A shared type is written as twice its position, plus one if the field has no more than its place and value.
   * A type that was made for one packet may look at bytes that will be gone, so what it says is written down now.
   */
  private field(field: Field, bytes: Buffer): void {
    const { block } = this;
    const { type, value } = field;
    const shared = this.positionOf.get(type) ?? this.share(type);
    const isPlain = shared !== undefined && field.source === bytes && (field.note ?? field.reference) === undefined;
    if (shared !== undefined) block.number(2 * shared + Number(isPlain));
    else for (const fact of [type.name, type.form, type.secret, type.minor]) block.value(fact);
    block.number(field.offset);
    block.number(field.length);
    block.number(value);
    if (isPlain) return;
    this.run(field.source);
    block.value(shared === undefined ? field.meaning : field.note);
    block.value(shared === undefined ? (type.cite?.(value) ?? field.reference) : field.reference);
  }

  private share(type: FieldType): number | undefined {
    const { records } = this.block;
    if ((this.seenIn.get(type) ?? records) === records || this.sharedTypes.length === MAX_SHARED_TYPES)
      return void this.seenIn.set(type, records);
    this.positionOf.set(type, this.sharedTypes.length);
    return this.sharedTypes.push(type) - 1;
  }

  /** Only bytes that are not in the file as they are get copied: those that were unpacked, reassembled or decrypted. */
  private run(bytes: Buffer): void {
    const { block, runs } = this;
    let run = 0;
    while (run < runs.length && runs[run] !== bytes) run++;
    block.number(run);
    if (run < runs.length) return;
    runs.push(bytes);
    const position = bytes.length === 0 ? 0 : this.positionInFile(bytes);
    if (position === undefined) return block.copy(bytes);
    block.number(position);
    block.number(bytes.length);
  }
}

/** Reads, in the same order, what `RecordWriter` wrote. */
export function readRecord(
  block: BlockReader,
  sharedTypes: FieldType[],
  file: FileBytes,
): Pick<Packet, "from" | "to" | "layers"> & Pick<ListedPacket, "findings"> {
  const runs: Buffer[] = [];
  const readRun = (): Buffer => {
    const run = block.next();
    if (run === runs.length) {
      const place = block.next<number | Buffer>();
      runs.push(typeof place === "number" ? file.at(place, block.next()) : place);
    }
    return runs[run]!;
  };
  const readField = (bytes: Buffer): Field => {
    const head = block.next<number | string>();
    const isShared = typeof head === "number";
    const type = isShared
      ? sharedTypes[head >> 1]!
      : fieldType(head, block.next(), { secret: block.next(), minor: block.next() });
    const offset = block.next();
    const length = block.next();
    const value = block.next();
    if (isShared && head & 1) return new Field(type, bytes, offset, length, value);
    const field = new Field(type, readRun(), offset, length, value);
    field.note = block.next();
    field.reference = block.next();
    return field;
  };
  const readLayer = (): Layer => {
    const layer = new Layer(block.next(), readRun());
    layer.name = block.next();
    layer.code = block.next();
    layer.subject = block.next();
    layer.reference = block.next();
    layer.ranOut = block.next();
    for (let left = block.next(); left > 0; left--) layer.fields.push(readField(layer.bytes));
    return layer;
  };
  const [from, to, findings = []] = [block.next<string>(), block.next<string>(), block.next<Remark[] | undefined>()];
  const layers: Layer[] = [];
  for (let left = block.next(); left > 0; left--) layers.push(readLayer());
  return { from, to, findings, layers };
}
