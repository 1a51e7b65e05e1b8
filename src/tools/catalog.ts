import { SpecwireError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { specsToolset } from "./specs/toolset.ts";
import type { Tool, Toolset } from "./tool.ts";

export const TOOLSETS: Toolset[] = [specsToolset];

export const ALL_TOOLS: Tool[] = TOOLSETS.flatMap((toolset) => toolset.tools);

/** From a list such as "specs,mqtt", "all" or "+name", which adds to the defaults. */
export function toolsetsNamed(list: string[]): string[] {
  const known = TOOLSETS.map(({ name }) => name);
  const keepsDefaults = list.length === 0 || list[0]!.startsWith("+");
  const named = list.flatMap((entry) => {
    const name = entry.replace(/^\+/, "").toLowerCase();
    if (name === "all") return known;
    if (known.includes(name)) return name;
    throw new SpecwireError("bad_input", `There is no toolset "${name}".`, `Use all, or some of: ${known.join(", ")}.`);
  });
  return TOOLSETS.filter(({ name, byDefault }) => named.includes(name) || (keepsDefaults && byDefault)).map(
    ({ name }) => name,
  );
}

export function enabledTools(settings: Settings): Tool[] {
  return enabledToolsets(settings).flatMap((toolset) => toolset.tools);
}

/** The one gate for server and CLI. */
export function findTool(name: string, settings: Settings): Tool {
  const tools = enabledTools(settings);
  const tool = tools.find((enabled) => enabled.name === name);
  if (tool) return tool;
  const owner = TOOLSETS.find((toolset) => toolset.tools.some((known) => known.name === name));
  if (owner)
    throw new SpecwireError("unavailable", `${name} is off.`, `Start specwire with --toolsets +${owner.name}.`);
  throw new SpecwireError(
    "not_found",
    `There is no tool "${name}".`,
    `Use one of: ${tools.map((known) => known.name).join(", ")}.`,
  );
}

export function instructionsFor(settings: Settings): string {
  return enabledToolsets(settings)
    .map((toolset) => toolset.instructions)
    .join("\n\n");
}

function enabledToolsets({ toolsets }: Settings): Toolset[] {
  return TOOLSETS.filter(({ name }) => toolsets.includes(name));
}
