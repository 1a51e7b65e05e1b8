/** Decoded layers as plain data and text. Secrets are masked here, and only here. */
import { type Field, MASK, quoted } from "./field.ts";
import type { Layer } from "./layer.ts";
import type { Reference } from "./reference.ts";

const MAX_VALUE_BYTES = 256;
export const MAX_DUMP_BYTES = 1024;
export const MAX_FIELDS = 200;

export interface FieldDetail {
  name: string;
  offset: number;
  length: number;
  /** As shown: "0x0E", "72", "AA:BB:…", a quoted string or hex. */
  value: string;
  number?: number;
  meaning?: string;
  /** The field's own, or else that of its packet. */
  reference?: Reference;
}

export interface LayerDetail {
  protocol: string;
  name: string;
  code?: number;
  subject?: string;
  reference?: Reference;
  fields: FieldDetail[];
  fieldsLeftOut?: number;
  /** Where a short packet ran out. */
  problem?: string;
}

export function detailOf(layer: Layer, showSecrets = false, maxFields = MAX_FIELDS): LayerDetail {
  const { protocol, name, code, subject, reference, fields } = layer;
  return {
    protocol,
    name,
    code,
    subject,
    reference,
    fields: fields.slice(0, maxFields).map((field) => fieldDetail(field, reference, showSecrets)),
    fieldsLeftOut: fields.length > maxFields ? fields.length - maxFields : undefined,
    problem: shortfall(layer),
  };
}

function fieldDetail(field: Field, packet: Reference | undefined, showSecrets: boolean): FieldDetail {
  const { type, offset, length, value } = field;
  const place = { name: type.name, offset, length, reference: type.cite?.(value) ?? field.reference ?? packet };
  if (type.secret && !showSecrets) return { ...place, value: MASK };
  const start = field.bytes.subarray(0, MAX_VALUE_BYTES);
  const more = length > MAX_VALUE_BYTES ? `… (${length} bytes)` : "";
  const texts: Partial<Record<typeof type.form, string>> = {
    bytes: start.toString("hex") + more,
    text: quoted(start.toString(), MAX_VALUE_BYTES) + more,
  };
  return {
    ...place,
    value: texts[type.form] ?? field.text,
    number: Number.isNaN(value) ? undefined : value,
    meaning: field.meaning ?? (type.form === "code" ? "unknown" : undefined),
  };
}

export function shortfall({ ranOut }: Layer): string | undefined {
  if (!ranOut) return undefined;
  const { type, offset, needs, has } = ranOut;
  return `ran out at offset ${offset}, in ${type.name}: ${needs} ${needs === 1 ? "byte" : "bytes"} needed, ${has} left`;
}

/** "Battery Level: 85 %, …" */
export function fieldsLine({ fields }: Layer): string {
  const telling = fields.slice(0, MAX_FIELDS).filter(({ type }) => !type.minor);
  return telling.map(({ type, phrase }) => `${type.name}: ${phrase}`).join(", ");
}

export function layerLine(layer: Layer): string {
  const facts = [layer.subject, fieldsLine(layer), shortfall(layer)].filter(Boolean).join(", ");
  return facts ? `${layer.name} – ${facts}` : layer.name;
}

/** Bytes that layers were read from. What was reassembled or decrypted is a run of its own. */
export interface ByteRun {
  /** The positions of the layers whose fields' offsets count from its start. */
  layers: number[];
  /** Its start. A secret byte is null. */
  bytes: (number | null)[];
  length: number;
}

export function byteRuns(layers: Layer[], maxBytes: number, showSecrets = false): ByteRun[] {
  return [...new Set(layers.map(({ bytes }) => bytes))].map((source) => {
    const bytes: ByteRun["bytes"] = [...source.subarray(0, maxBytes)];
    const positions = [...layers.keys()].filter((position) => layers[position]!.bytes === source);
    for (const position of showSecrets ? [] : positions) {
      const { fields, ranOut } = layers[position]!;
      for (const { type, offset, length } of fields) if (type.secret) bytes.fill(null, offset, offset + length);
      // What follows a field that does not fit was never read, and may be anything.
      if (ranOut) bytes.fill(null, ranOut.offset);
    }
    return { layers: positions, bytes, length: source.length };
  });
}

/** One dump for each run of bytes. Secret bytes show as `**`. */
export function hexDumps(layers: Layer[], showSecrets = false, maxBytes = MAX_DUMP_BYTES): string[] {
  return byteRuns(layers, maxBytes, showSecrets).map(({ bytes, length }) => {
    const lines = Array.from({ length: Math.ceil(bytes.length / 16) }, (_, row) => dumpLine(bytes, 16 * row));
    return [...lines, ...(length > bytes.length ? [`… ${length} bytes in all`] : [])].join("\n");
  });
}

export function byteDigits(byte: number | null): string {
  return byte?.toString(16).padStart(2, "0") ?? "**";
}

export function byteLetter(byte: number | null): string {
  return byte === null ? "*" : byte < 32 || byte > 126 ? "." : String.fromCharCode(byte);
}

function dumpLine(bytes: ByteRun["bytes"], start: number): string {
  const row = bytes.slice(start, start + 16);
  const digits = row.map(byteDigits).join(" ");
  return `${start.toString(16).padStart(4, "0")}  ${digits.padEnd(47)}  ${row.map(byteLetter).join("")}`;
}
