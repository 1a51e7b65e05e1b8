import type { Reference } from "./reference.ts";

/** A measurement in its unit. As text it is "72 bpm". */
export class Quantity {
  constructor(
    readonly value: number,
    readonly unit = "",
    /** Follows it in brackets. */
    readonly remark?: string,
  ) {}

  toString(): string {
    return `${this.value} ${this.unit}`.trim() + (this.remark ? ` (${this.remark})` : "");
  }
}

export type Explain = (value: number, field: Field) => string | Quantity | undefined;
export type Check = (value: number, field: Field) => string | undefined;

/** Identifies a field that logic reads. Keys are compared as objects, so a field's name is only ever shown. */
export class FieldKey {
  constructor(readonly name: string) {}
}

/** A key for each name, as in `fieldKeys({ status: "Status" })`. */
export function fieldKeys<Id extends string>(names: Record<Id, string>): Record<Id, FieldKey> {
  const keys = Object.entries<string>(names).map(([id, name]) => [id, new FieldKey(name)]);
  return Object.fromEntries(keys) as Record<Id, FieldKey>;
}

/** A field that is only shown needs no more than its name. */
export type FieldName = string | FieldKey;

export function nameOf(field: FieldName): string {
  return typeof field === "string" ? field : field.name;
}

export interface FieldType {
  name: string;
  key?: FieldKey;
  /** A `code` is known by its meaning; a `hex` number, such as a handle, by its value. */
  form: "number" | "signed" | "hex" | "code" | "bytes" | "text" | "address";
  explain?: Explain;
  cite?: (value: number) => Reference | undefined;
  /** What is wrong with a value that its specification rules out: "255 is a reserved value". */
  check?: Check;
  /** A key or password, or bytes that may hold one. */
  secret?: boolean;
  /** Left out of a packet's one line. */
  minor?: boolean;
}

export const MASK = "(masked)";

/** Captures have millions of fields and show few, so text is made only when it is asked for. */
export class Field {
  // Declared and not defined: defining class fields first doubles the cost of making one.
  declare type: FieldType;
  declare readonly source: Buffer;
  declare readonly offset: number;
  declare readonly length: number;
  /** NaN unless the field is a number. */
  declare readonly value: number;
  /** What the packets around it add to its meaning, such as the UUID behind a handle. */
  declare note: string | undefined;
  /** Of the structure that it is part of, where that is not its packet's. */
  declare reference: Reference | undefined;

  constructor(type: FieldType, source: Buffer, offset: number, length: number, value: number) {
    this.type = type;
    this.source = source;
    this.offset = offset;
    this.length = length;
    this.value = value;
    this.note = this.reference = undefined;
  }

  get bytes(): Buffer {
    return this.source.subarray(this.offset, this.offset + this.length);
  }

  /** The value as text: a string's characters, an address as people write it, other bytes in hex. */
  get text(): string {
    const { source, offset, length, value } = this;
    switch (this.type.form) {
      case "text":
        return source.toString("utf8", offset, offset + length);
      case "bytes":
        return source.toString("hex", offset, offset + length);
      case "address": {
        let address = "";
        for (let at = offset + length - 1; at >= offset; at--) address += HEX[source[at]!] + (at > offset ? ":" : "");
        return address;
      }
      case "hex":
      case "code":
        return hex(value, length);
      default:
        return String(value);
    }
  }

  get meaning(): string | undefined {
    return this.note ?? this.type.explain?.(this.value, this)?.toString();
  }

  /** Its number in its unit. Nothing for a code, or for a value with a name in its place. */
  get quantity(): Quantity | undefined {
    const { type, value } = this;
    if (type.form !== "number" && type.form !== "signed") return undefined;
    const meaning = this.note ?? type.explain?.(value, this);
    if (meaning === undefined) return Number.isNaN(value) ? undefined : new Quantity(value);
    return meaning instanceof Quantity ? meaning : undefined;
  }

  /** Value and meaning in a few words: "Page Timeout (0x04)", "72 bpm". */
  get phrase(): string {
    const { form, secret } = this.type;
    if (secret) return MASK;
    const { meaning } = this;
    if (form === "text") return quoted(this.text);
    if (form === "code") return `${meaning ?? "unknown"} (${this.text})`;
    if (form === "hex" || form === "address") return meaning ? `${this.text} (${meaning})` : this.text;
    return meaning ?? (this.length > BRIEF_BYTES ? `${this.length} bytes` : this.text);
  }
}

const BRIEF_BYTES = 24;
const BRIEF_CHARS = 80;
/** Printable ASCII without quotation marks and backslashes. */
const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).toUpperCase().padStart(2, "0"));

export function hex(value: number, bytes = 1): string {
  return `0x${value
    .toString(16)
    .toUpperCase()
    .padStart(2 * bytes, "0")}`;
}

/** A peer's text on one line, so that it cannot pass for ours. */
export function quoted(text: string, limit = BRIEF_CHARS): string {
  if (text.length <= limit && NEEDS_NO_ESCAPE.test(text)) return `"${text}"`;
  return visibleLine(JSON.stringify(text.slice(0, limit))) + (text.length > limit ? "…" : "");
}

/** The start of a text, with an escape for each character that cannot be seen or that acts on a terminal. */
export function visibleLine(text: string, limit = text.length): string {
  const escaped = text
    .slice(0, limit)
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (char) => `\\u${char.codePointAt(0)!.toString(16).padStart(4, "0")}`);
  return text.length > limit ? `${escaped}…` : escaped;
}
