import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { SpecwireError } from "../model/errors.ts";
import { inputSchemaOf } from "../tools/arguments.ts";
import type { Tool } from "../tools/tool.ts";
import { type CallTool, withSession } from "./session.ts";
import { collect } from "./settings.ts";

/** A command made from a tool's declaration: its other arguments become flags, `top_k` as `--top-k`. */
export function addToolCommand(program: Command, tool: Tool): void {
  const { name, positional } = tool.command!;
  const { properties } = inputSchemaOf(tool);
  const command = program.command(name).summary(tool.title.toLowerCase()).description(tool.description);
  for (const field of positional) {
    command.argument(field === positional.at(-1) ? `[${field}...]` : `[${field}]`, properties[field]!.description);
  }
  const flaggedArgs = addToolFlags(command, tool, positional);
  if (tool.formats) {
    command.addOption(new Option("--format <name>", "export the whole answer").choices(Object.keys(tool.formats)));
  }
  if (tool.image) {
    command.option("-o, --output <file>", "the PNG to write (default: a new file in the temp folder)");
    command.option("--overwrite", "replace that file if it exists");
  }
  command.action(() => {
    const args = Object.fromEntries([
      ...Object.entries(flaggedArgs()),
      ...positional.map((field, index) => [field, [command.processedArgs[index] ?? []].flat().join(" ") || undefined]),
    ]);
    const asksInTurn = positional.join() === "query" && args.query === undefined;
    // A pager would fight the prompt for the keyboard.
    if (asksInTurn) command.setOptionValue("pager", false);
    return withSession(command, (call) => (asksInTurn ? askInTurn(call, tool.name, args) : call(tool.name, args)));
  });
}

/** @returns a function that gives the flags' values as the tool's arguments */
export function addToolFlags(command: Command, tool: Tool, except: string[]): () => Record<string, unknown> {
  const options = Object.entries(inputSchemaOf(tool).properties)
    .filter(([field]) => !except.includes(field))
    .map(([field, { type, description = "", enum: choices, default: fallback }]) => {
      const flag = field.replaceAll("_", "-");
      const usual = tool.sizes?.includes(field) ? "all" : fallback;
      const help = usual === undefined ? description : `${description} (default: ${usual})`.trim();
      const value = choices?.join("|") ?? (type === "string" || type === "array" ? "text" : "number");
      const option = new Option(type === "boolean" ? `--${flag}` : `--${flag} <${value}>`, help);
      // Only an answer that was given a size has further pages.
      if (field === "cursor") option.hideHelp(!tool.sizes).description = "go on where an answer of a given size ended";
      command.addOption(type === "array" ? option.argParser(collect) : option);
      if (type === "boolean") command.option(`--no-${flag}`);
      return { field, attribute: option.attributeName() };
    });
  return () => Object.fromEntries(options.map(({ field, attribute }) => [field, command.getOptionValue(attribute)]));
}

/** One query a line, until the input ends. */
async function askInTurn(call: CallTool, tool: string, args: Record<string, unknown>): Promise<void> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: "specwire> " });
  let open = true;
  lines.on("close", () => {
    open = false;
  });
  const prompt = (): void => void (open && process.stdin.isTTY && lines.prompt());
  if (process.stdin.isTTY) console.error("Type a question. Leave with Ctrl-D or quit.");
  prompt();
  for await (const line of lines) {
    if (/^(?:quit|exit)$/i.test(line.trim())) break;
    if (line.trim()) await call(tool, { ...args, query: line }).then(() => console.log());
    prompt();
  }
  lines.close();
}

export function addCallCommand(program: Command): void {
  program
    .command("call")
    .description("call any tool, as an MCP client would")
    .argument("<tool>", "the tool's name")
    .argument("[json]", "its arguments, as a JSON object, or - to read that from stdin")
    .action(async (name: string, json = "{}", _flags, command: Command) => {
      const tool = name.toLowerCase().replaceAll("-", "_");
      const args = parseObject(json === "-" ? await text(process.stdin) : json);
      return withSession(command, (call) => call(tool, args));
    });
}

function parseObject(json: string): Record<string, unknown> {
  const remedy = `Give one object in single quotes, as in '{"query": "AT+BRSF"}', or give - and pipe it in.`;
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (cause) {
    throw new SpecwireError("bad_input", `The arguments are not JSON (${(cause as Error).message}).`, remedy);
  }
  if (value && typeof value === "object" && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new SpecwireError("bad_input", "The arguments are not a JSON object.", remedy);
}
