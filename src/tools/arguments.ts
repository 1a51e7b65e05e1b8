import * as z from "zod";
import { SpecwireError } from "../model/errors.ts";
import { AGENT } from "../services/audience.ts";
import type { Tool } from "./tool.ts";

export interface FieldSchema {
  items?: FieldSchema;
  type?: string;
  description?: string;
  enum?: string[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
}

interface InputSchema {
  type: "object";
  properties: Record<string, FieldSchema>;
  required?: string[];
}

const schemas = new WeakMap<Tool, InputSchema>();

export function inputSchemaOf(tool: Tool): InputSchema {
  let schema = schemas.get(tool);
  if (!schema) {
    const { properties = {}, required } = z.toJSONSchema(tool.input, { io: "input" }) as InputSchema;
    for (const field of Object.values(properties)) {
      // zod spells out the range of a safe integer, which tells a model nothing.
      if (field.maximum === Number.MAX_SAFE_INTEGER) delete field.maximum;
      if (field.minimum === Number.MIN_SAFE_INTEGER) delete field.minimum;
    }
    schema = { type: "object", properties, ...(required ? { required } : {}) };
    schemas.set(tool, schema);
  }
  return schema;
}

/** The one place that accepts what agents and shells really send: null, "null", "" and "3". */
export function parseArguments(tool: Tool, given: Record<string, unknown>, audience = AGENT): Record<string, unknown> {
  const { properties, required = [] } = inputSchemaOf(tool);
  const names = Object.keys(properties);
  // Only an agent gets pages without asking for them.
  const offered = names.filter((name) => name !== "cursor" || audience === AGENT).map(audience.argument);
  const takes = `${tool.name} takes ${offered.join(", ") || "no arguments"}.`;
  const args: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    if (tool.verbatim?.includes(name) && value !== null && value !== undefined) {
      args[name] = typeof value === "string" ? value : JSON.stringify(value);
      continue;
    }
    const isBlank = typeof value === "string" && /^(?:null|none|undefined|)$/i.test(value.trim());
    const isWord = isBlank && (required.includes(name) || properties[name]?.enum?.includes(value));
    if (value === null || value === undefined || (isBlank && !isWord)) continue;
    if (!names.includes(name)) throw new SpecwireError("bad_input", `There is no argument "${name}".`, takes);
    args[name] = coerce(value, properties[name]!);
  }
  const result = tool.input.safeParse(args);
  if (result.success) {
    const { data } = result;
    for (const size of tool.sizes ?? []) if (!(size in args)) data[size] = audience.most(data[size] as number);
    return data;
  }
  const problems = result.error.issues.map(({ path, message }) => {
    const name = String(path[0]);
    if (!(name in args)) return `${audience.argument(name)} is required.`;
    const choices = properties[name]!.enum;
    // A list may hold keys, which no answer repeats.
    const got = properties[name]!.type === "array" ? "" : ` ${JSON.stringify(args[name]).slice(0, 60)}`;
    return `Invalid ${audience.argument(name)}${got}: ${choices ? `use one of ${choices.join(", ")}` : message.replace(/^Invalid input: /, "")}.`;
  });
  throw new SpecwireError("bad_input", problems.join(" "), takes);
}

function coerce(value: unknown, field: FieldSchema): unknown {
  // A list of numbers is refused: bytes given in decimal would be read as hex.
  const isWords = Array.isArray(value) && value.every((item) => typeof item === "string");
  if (field.type === "string" && isWords) return value.join(",");
  if (field.type === "string" && typeof value === "number") return String(value);
  if (field.items?.type === "string") return listOf(value).map((item) => coerce(item, field.items!));
  if (typeof value !== "string") return value;
  const text = value.trim().toLowerCase();
  if (field.enum) return field.enum.find((choice) => choice.toLowerCase() === text) ?? value;
  if (field.type === "boolean") return text === "true" ? true : text === "false" ? false : value;
  const isNumeric = field.type === "integer" || field.type === "number";
  return isNumeric && Number.isFinite(Number(text)) ? Number(text) : value;
}

/** Agents send a list as itself, as its only item, or as JSON in a string. */
function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  const isJson = typeof value === "string" && /^\s*\[\s*(?:"|\])/.test(value);
  return isJson ? [...value.matchAll(/"([^"]*)"/g)].map(([, item]) => item) : [value];
}
