import type { z } from "zod";
import type { Library } from "../library/library.ts";
import type { Settings } from "../model/settings.ts";

export interface ProgressUpdate {
  /** From 0 to 1; it never falls. */
  share: number;
  message: string;
}

/** What a front end gives a tool for one call. */
export interface Context {
  settings: Settings;
  library: Library;
  signal: AbortSignal;
  progress: (update: ProgressUpdate) => void;
  /** The process ends with the call, so nothing can be left to finish in the background. */
  oneShot: boolean;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Data = unknown> {
  name: string;
  title: string;
  description: string;
  /** `cache` changes only specwire's own index. */
  effect: "read" | "cache";
  input: Input;
  /** Its own CLI command, with the arguments that are given by position. The last takes all remaining words. */
  command?: { name: string; positional: (keyof z.output<Input> & string)[] };
  /** Shown in the reference, and run by a test against the example library. */
  examples: z.input<Input>[];
  run(args: z.output<Input>, context: Context): Promise<Data>;
  render(data: Data): string;
}

export interface Toolset {
  name: string;
  byDefault: boolean;
  tools: Tool[];
  /** For the agent, while the toolset is on. */
  instructions: string;
}

export function defineTool<Input extends z.ZodObject, Data>(tool: Tool<Input, Data>): Tool {
  return tool as unknown as Tool;
}
