import { Field, type FieldKey, type FieldType } from "./field.ts";
import type { Reference } from "./reference.ts";

export type Step = (layer: Layer) => void;
/** A packet's fields in wire order. */
export type Layout = Step[];

export interface PacketType {
  name: string;
  reference?: Reference;
  layout?: Layout;
}

const UNDECODED: FieldType = { name: "Undecoded", form: "bytes" };

/** One protocol's share of a packet, and the cursor that reads it. Past the end of the data, reads do nothing. */
export class Layer {
  // Declared and not defined, for the same reason as in Field.
  declare readonly protocol: string;
  declare readonly bytes: Buffer;
  declare offset: number;
  declare end: number;
  declare bigEndian: boolean;
  declare name: string;
  /** The opcode, event code or packet type. */
  declare code: number | undefined;
  declare reference: Reference | undefined;
  /** What the packet is about, where it does not say so itself. */
  declare subject: string | undefined;
  /** What kind of packet it is, in the plural, if it could not be decoded or judged: "encrypted packets". */
  declare unread: string | undefined;
  declare readonly fields: Field[];
  /** The field at which the data ended. */
  declare ranOut: { type: FieldType; offset: number; needs: number; has: number } | undefined;

  constructor(protocol: string, bytes: Buffer, offset = 0, end = bytes.length, bigEndian = false) {
    this.protocol = protocol;
    this.bytes = bytes;
    this.offset = offset;
    this.end = end;
    this.bigEndian = bigEndian;
    this.name = "";
    this.code = this.reference = this.subject = this.unread = this.ranOut = undefined;
    this.fields = [];
  }

  get left(): number {
    return this.ranOut ? 0 : this.end - this.offset;
  }

  /** Takes `size` bytes as a field, and gives its number. */
  read(type: FieldType, size: number): number {
    if (!this.has(type, size)) return Number.NaN;
    const { form } = type;
    let value = form === "bytes" || form === "text" || form === "address" ? Number.NaN : this.peek(size);
    if (form === "signed") value = (value << (32 - 8 * size)) >> (32 - 8 * size);
    this.add(type, size, value);
    this.offset += size;
    return value;
  }

  /** Records a field at the cursor without moving on, as for the bits of one byte. */
  add(type: FieldType, size: number, value: number): void {
    this.fields.push(new Field(type, this.bytes, this.offset, size, value));
  }

  /** Whether `size` bytes are left. If not, the packet has run out at this field. */
  has(type: FieldType, size: number): boolean {
    if (this.ranOut) return false;
    if (size <= this.end - this.offset) return true;
    this.ranOut = { type, offset: this.offset, needs: size, has: this.end - this.offset };
    return false;
  }

  peek(size: number): number {
    const { bytes, offset } = this;
    if (size === 1) return bytes[offset]!;
    let value = 0;
    if (this.bigEndian) for (let at = 0; at < size; at++) value = value * 256 + bytes[offset + at]!;
    else for (let at = size - 1; at >= 0; at--) value = value * 256 + bytes[offset + at]!;
    return value;
  }

  run(layout: Layout): this {
    for (const step of layout) step(this);
    return this;
  }

  /** Reads fields that another section defines than the packet's. */
  runCiting(reference: Reference, layout: Layout): void {
    const first = this.fields.length;
    this.run(layout);
    for (let index = first; index < this.fields.length; index++) this.fields[index]!.reference ??= reference;
  }

  /** Reads the next `size` bytes with `step`, and keeps whatever it leaves. */
  within(type: FieldType, size: number, step: Step): void {
    if (this.ranOut) return;
    const { end, offset } = this;
    this.end = Math.min(end, offset + size);
    step(this);
    this.finish();
    this.end = end;
    if (offset + size > end) this.ranOut ??= { type, offset, needs: size, has: end - offset };
  }

  identify(code: number, type: PacketType | undefined, unknownName: string): void {
    this.code = Number.isNaN(code) ? undefined : code;
    const isCut = this.code === undefined && this.ranOut !== undefined;
    this.name = type?.name ?? (isCut ? `${this.protocol} packet` : unknownName);
    this.reference = type?.reference ?? this.reference;
    const why = isCut ? "whose type is cut off" : "of a vendor's or an unknown type";
    this.unread = type ? undefined : `${this.protocol} packets ${why}`;
  }

  /** Becomes the packet that `code` stands for, and reads its fields. */
  decodeAs(code: number, type: PacketType | undefined, unknownName: string): this {
    this.identify(code, type, unknownName);
    return type?.layout ? this.run(type.layout) : this;
  }

  /** Keeps the bytes that no field took. */
  finish(type = UNDECODED): this {
    if (this.left > 0) this.read(type, this.left);
    return this;
  }

  /** Masks the fields with that key, once a layer above has found a secret in them. */
  mask(key: FieldKey): void {
    for (const field of this.all(key)) field.type = { ...field.type, secret: true };
  }

  get holdsSecret(): boolean {
    return this.fields.some(({ type }) => type.secret);
  }

  /** The last field with that key. */
  field(key: FieldKey): Field | undefined {
    const { fields } = this;
    for (let index = fields.length - 1; index >= 0; index--) if (fields[index]!.type.key === key) return fields[index];
    return undefined;
  }

  /** NaN if there is no such field. */
  number(key: FieldKey): number {
    return this.field(key)?.value ?? Number.NaN;
  }

  all(key: FieldKey): Field[] {
    return this.fields.filter((field) => field.type.key === key);
  }
}
