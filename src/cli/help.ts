/** Help that begins with an example, and has a command's own flags before those that all share. */
import { type Command, Help } from "commander";
import { EXAMPLES } from "./examples.ts";

/** The settings that most commands heed. The rest are in the program's own help. */
const COMMON_FLAGS = ["--json", "--no-pager", "--specs", "--pin", "--no-semantic", "--cache-dir"];
const BROKER_FLAGS = ["--json", "--broker", "--broker-ca", "--broker-cert", "--broker-key"];
/** For the commands and groups that heed others. */
const SETTINGS_OF: Record<string, string[]> = {
  ui: ["--specs", "--pin", "--no-semantic", "--cache-dir", "--broker"],
  mqtt: BROKER_FLAGS,
  "mqtt proxy": [...BROKER_FLAGS, "--proxy-host", "--proxy-cert", "--proxy-key", "--proxy-ca"],
};
/** For the program's own help. */
const TOUR = ["search", "capture", "error"];

export function configureHelp(program: Command): void {
  program.configureHelp({
    showGlobalOptions: true,
    minWidthToWrap: 20,
    subcommandTerm: (command) => command.name(),
    formatHelp,
    visibleGlobalOptions,
  });
}

function formatHelp(command: Command, helper: Help): string {
  const [usage, description, ...rest] = Help.prototype.formatHelp.call(helper, command, helper).split("\n\n");
  const lines = exampleLines(command).map((line) => `  ${line}`);
  const examples = [helper.styleTitle(lines.length > 1 ? "Examples:" : "Example:"), ...lines].join("\n");
  // The commands matter more than the settings.
  const lists = command.commands.length > 0 ? [rest.at(-1), ...rest.slice(0, -1)] : rest;
  const closing = command.parent ? ["`specwire --help` lists all settings."] : [];
  const parts = [usage, description, ...(lines.length > 0 ? [examples] : []), ...lists, ...closing];
  return `${parts.map((part) => part!.trimEnd()).join("\n\n")}\n`;
}

function exampleLines(command: Command): string[] {
  const path = pathOf(command);
  const below = command.parent ? command.commands.map(pathOf) : TOUR;
  const linesOf = (name: string): string[] => (EXAMPLES[name] ?? []).map((rest) => `specwire ${name} ${rest}`.trim());
  return [...linesOf(path), ...below.flatMap((name) => linesOf(name).slice(0, 1))];
}

function visibleGlobalOptions(this: Help, command: Command): ReturnType<Help["visibleGlobalOptions"]> {
  const all = Help.prototype.visibleGlobalOptions.call(this, command).filter(({ long }) => long !== "--help");
  const path = pathOf(command);
  const [name = ""] = path.split(" ");
  // These run or set up a server, which heeds every setting.
  if (name === "serve" || name === "config") return all;
  const heeded = SETTINGS_OF[path] ?? SETTINGS_OF[name] ?? COMMON_FLAGS;
  return all.filter(({ long }) => heeded.includes(long!));
}

/** "mqtt sub", and nothing for the program. */
export function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}`.trim() : "";
}
