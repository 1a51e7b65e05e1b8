import type { z } from "zod";
import type { Audience } from "../services/audience.ts";
import type { Call, Runtime } from "../services/runtime.ts";
import type { Effect } from "./effects.ts";

/** What a front end gives a tool for one call. */
export interface Context extends Call {
  /** One of the tool's `formats`: the answer is exported, and so is given whole and not in pages. */
  format?: string;
  /** The caller is the viewer. It has tools of its own, and needs no text unless it names a format. */
  isViewer?: boolean;
  /** A command prints a long list while it is read. The tool's data then lacks those rows. */
  printRows?: (rows: Rows) => Promise<void>;
}

/** A part of a list. */
export interface Rows {
  /** The field of the data that they belong in. */
  field: string;
  items: unknown[];
  /** In the format that was asked for. */
  text(): string;
}

// biome-ignore lint/suspicious/noExplicitAny: a list of tools holds data of every type
export interface Tool<Name extends string = string, Input extends z.ZodObject = z.ZodObject, Data = any> {
  name: Name;
  title: string;
  description: string;
  /** Decides the MCP annotations, and whether --read-only hides the tool. */
  effect: Effect;
  input: Input;
  /** Text arguments that are taken as given: "null" is not blank, and a JSON value stands for its JSON text. */
  verbatim?: (keyof z.output<Input> & string)[];
  /** Arguments that bound the answer. For a command, one that is not given is Infinity. */
  sizes?: (keyof z.output<Input> & string)[];
  /** Its own CLI command, with the arguments that are given by position. The last takes all remaining words. */
  command?: { name: string; positional: (keyof z.output<Input> & string)[] };
  /** Shown in the reference, and run by a test against the example library. */
  examples?: z.input<Input>[];
  /** Adds to each of its errors, even those about its arguments. */
  wordError?(message: string, given: Record<string, unknown>): string;
  run(args: z.output<Input>, context: Context): Promise<Data>;
  /** Without it, the answer is the data as JSON. */
  render?(data: Data, audience: Audience): string;
  /** The data reports a failed check, for which a command exits with 2. */
  fails?(data: Data): boolean;
  /** A PNG that goes with the text. The CLI saves it to a file. */
  image?(data: Data): Uint8Array;
  /** What the command's --format prints in place of the text. */
  formats?: Record<string, (data: Data) => string>;
}

/** Suggests values for an argument from what is typed of it, given the arguments already chosen. */
export type Completer = (
  argument: { name: string; value: string },
  chosen: Record<string, string>,
  runtime: Runtime,
) => Promise<string[]>;

export interface Prompt {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
  text(args: Record<string, string | undefined>): string;
  complete?: Completer;
}

export interface Resource {
  /** A URI, or a template such as bluetooth://device/{address}. */
  uri: string;
  name: string;
  description: string;
  mimeType: string;
  complete?: Completer;
  read(parts: Record<string, string>, context: Runtime & { signal: AbortSignal }): Promise<string>;
}

/** Declare one with `satisfies Toolset`, which keeps the types of its tools for the library. */
export interface Toolset {
  tools: Tool[];
  /** For the agent, while the toolset is on. */
  instructions: string;
  prompts?: Prompt[];
  resources?: Resource[];
  /** Reports the URI of each resource that changes, until the function that it returns is called. */
  watch?: (changed: (uri: string) => void, runtime: Runtime) => () => void;
}

/** Without NoInfer, the list that a tool stands in would widen its name to a string. */
export function defineTool<Name extends string, Input extends z.ZodObject, Data>(
  tool: Tool<Name, Input, Data>,
): NoInfer<Tool<Name, Input, Data>> {
  return tool;
}
