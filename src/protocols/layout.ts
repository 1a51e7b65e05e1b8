/** The words in which packets are declared. */
import { type FieldKey, type FieldName, type FieldType, nameOf, Quantity } from "./field.ts";
import type { Layer, Layout, Step } from "./layer.ts";

export type Options = Omit<Partial<FieldType>, "name" | "key">;
type Size = number | ((layer: Layer) => number);

export const MINOR: Options = { minor: true };
export const SECRET: Options = { secret: true };
/** As a size: all that is left. */
export const REST = (layer: Layer): number => layer.left;

/** Every type has every key, so that V8 sees one shape. */
export function fieldType(name: FieldName, form: FieldType["form"], options: Options = {}): FieldType {
  const { explain, cite, check, secret, minor } = options;
  const key = typeof name === "string" ? undefined : name;
  return { name: nameOf(name), key, form: options.form ?? form, explain, cite, check, secret, minor };
}

function step(type: FieldType, size: Size): Step {
  if (typeof size === "number") return (layer) => void layer.read(type, size);
  return (layer) => {
    const length = size(layer);
    if (length > 0) layer.read(type, length);
  };
}

const declaring =
  (form: FieldType["form"]) =>
  (name: FieldName, size: Size, options?: Options): Step =>
    step(fieldType(name, form, options), size);

export const uint = declaring("number");
export const sint = declaring("signed");
export const hexNumber = declaring("hex");
export const bytes = declaring("bytes");
export const text = declaring("text");

export function address(name: FieldName, options?: Options): Step {
  return step(fieldType(name, "address", options), 6);
}

export type Names = Record<number, string | undefined>;

/** @param runs each with its first value, and the names from there on between commas */
export function namesInRuns(runs: [first: number, names: string][]): Names {
  return Object.fromEntries(runs.flatMap(([first, names]) => names.split(",").map((name, at) => [first + at, name])));
}

/** A value from a list. */
export function named(names: Names, options: Options = {}): Options {
  return { form: "code", explain: (value) => names[value], ...options };
}

export function choice(name: FieldName, size: number, names: Names, options?: Options): Step {
  return uint(name, size, named(names, options));
}

/** Names the bits that are set, from bit 0 up. */
export function setBits(names: Names): (value: number) => string | undefined {
  return (value) =>
    Object.entries(names)
      .flatMap(([bit, name]) => (name && (value >>> Number(bit)) & 1 ? [name] : []))
      .join(", ") || undefined;
}

export function flags(name: FieldName, size: number, names: Names, options?: Options): Step {
  return hexNumber(name, size, { explain: setBits(names), ...options });
}

/** The meaning of a value that its specification sets aside. */
export const RESERVED = "reserved";

/** A count of `factor` units each. `unknown` is the value that stands for no measurement. */
export function measured(factor: number, unit: string, unknown?: number): Options {
  return { explain: (value) => (value === unknown ? "not known" : amount(value * factor, unit)) };
}

/** Without the noise that scaling leaves in the last digits. */
export function amount(value: number, unit: string, remark?: string): Quantity {
  return new Quantity(Number(value.toPrecision(12)), unit, remark);
}

/** Several fields in one number of `size` bytes, each with its lowest bit and its width. */
export function packed(
  size: number,
  parts: [name: FieldName, shift: number, width: number, options?: Options][],
): Step {
  const members = parts.map(([name, shift, width, options]) => ({
    type: fieldType(name, "number", options),
    shift,
    mask: 2 ** width - 1,
  }));
  return (layer) => {
    if (!layer.has(members[0]!.type, size)) return;
    const whole = layer.peek(size);
    for (const { type, shift, mask } of members) layer.add(type, size, (whole >>> shift) & mask);
    layer.offset += size;
  };
}

/** As a size or count: the value of an earlier field. */
export function valueIn(key: FieldKey): (layer: Layer) => number {
  return (layer) => layer.number(key);
}

export function repeat(count: (layer: Layer) => number, layout: Layout): Step {
  return (layer) => {
    for (let left = count(layer); left > 0 && !layer.ranOut; left--) layer.run(layout);
  };
}

/** A count field, then that many entries. */
export function counted(name: string, size: number, layout: Layout): Step {
  const count = fieldType(name, "number", MINOR);
  return repeat((layer) => layer.read(count, size), layout);
}

/** The layout that the value of an earlier field selects. */
export function variant(key: FieldKey, layouts: Record<number, Layout | undefined>, otherwise: Layout = []): Step {
  return (layer) => void layer.run(layouts[layer.number(key)] ?? otherwise);
}

export function untilEnd(layout: Layout): Step {
  return (layer) => {
    while (layer.left > 0) layer.run(layout);
  };
}

export function when(test: (layer: Layer) => unknown, layout: Layout, otherwise: Layout = []): Step {
  return (layer) => void layer.run(test(layer) ? layout : otherwise);
}

/** A length field, then that many bytes. */
export function sized(name: FieldName, size: number, layout: Layout): Step {
  const length = fieldType(name, "number", MINOR);
  const content = fieldType(`the bytes that ${length.name} announces`, "bytes");
  const readContent: Step = (layer) => void layer.run(layout);
  return (layer) => layer.within(content, layer.read(length, size), readContent);
}
