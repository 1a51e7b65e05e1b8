import { SpecwireError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { allowedWhenReadOnly } from "./effects.ts";
import { mqttToolset } from "./mqtt/toolset.ts";
import { howToTurnOn, RADIO_TOOLSETS } from "./radio/toolsets.ts";
import { specsToolset } from "./specs/toolset.ts";
import type { Tool, Toolset } from "./tool.ts";
import { wireToolset } from "./wire/toolset.ts";

/** Declared at every start. `allToolsets` adds those of the radio. */
const TOOLSETS: Toolset[] = [specsToolset, mqttToolset, wireToolset];

export const ALL_TOOLS: Tool[] = TOOLSETS.flatMap((toolset) => toolset.tools);

/** From a list such as "specs,mqtt", "all" or "+name", which adds to the defaults. */
export function toolsetsNamed(list: string[]): string[] {
  const radio = Object.keys(RADIO_TOOLSETS);
  const known = [...TOOLSETS.map(({ name }) => name), ...radio];
  const keepsDefaults = list.length === 0 || list[0]!.startsWith("+");
  const defaults = TOOLSETS.filter(({ byDefault }) => keepsDefaults && byDefault).map(({ name }) => name);
  const named = list.flatMap((entry) => {
    const name = entry.replace(/^\+/, "").toLowerCase();
    if (name === "all") return known;
    if (name === "bluetooth") return radio;
    if (known.includes(name)) return name;
    const remedy = `Use all, bluetooth, or some of: ${known.join(", ")}.`;
    throw new SpecwireError("bad_input", `There is no toolset "${name}".`, remedy);
  });
  return known.filter((name) => named.includes(name) || defaults.includes(name));
}

export function allToolsets(): Promise<Toolset[]> {
  return loadToolsets(toolsetsNamed(["all"]));
}

/** The one gate for server and CLI: the toolsets that are on, less what --read-only hides. */
export async function enabledToolsets({ toolsets, readOnly }: Settings): Promise<Toolset[]> {
  return (await loadToolsets(toolsets)).map((toolset) => ({
    ...toolset,
    tools: toolset.tools.filter(({ effect }) => !readOnly || allowedWhenReadOnly(effect)),
  }));
}

export async function findTool(name: string, settings: Settings): Promise<Tool> {
  const tools = (await enabledToolsets(settings)).flatMap((toolset) => toolset.tools);
  const tool = tools.find((enabled) => enabled.name === name);
  if (tool) return tool;
  const owner = (await allToolsets()).find((toolset) => toolset.tools.some((known) => known.name === name));
  if (owner && settings.toolsets.includes(owner.name))
    throw new SpecwireError("unavailable", `${name} makes changes.`, "Start specwire without --read-only.");
  if (owner)
    throw new SpecwireError("unavailable", `${name} is off.`, `Start specwire with --toolsets +${owner.name}.`);
  throw new SpecwireError(
    "not_found",
    `There is no tool "${name}".`,
    `Use one of: ${tools.map((known) => known.name).join(", ")}.`,
  );
}

export async function instructionsFor(settings: Settings): Promise<string> {
  const paragraphs = new Set((await enabledToolsets(settings)).map((toolset) => toolset.instructions));
  const off = Object.keys(RADIO_TOOLSETS).filter((name) => !settings.toolsets.includes(name));
  if (off.length > 0) paragraphs.add(howToTurnOn(off));
  return [...paragraphs].join("\n\n");
}

function loadToolsets(names: string[]): Promise<Toolset[]> {
  return Promise.all(names.map((name) => TOOLSETS.find((toolset) => toolset.name === name) ?? RADIO_TOOLSETS[name]!()));
}
