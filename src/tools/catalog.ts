/** Which of the registry's tools the settings allow. */
import { SpecwireError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { allowedWhenReadOnly } from "./effects.ts";
import { REGISTRY, type Registration } from "./registry.ts";
import type { Tool, Toolset } from "./tool.ts";

export type LoadedToolset = Toolset & { name: string; byDefault: boolean };

const registrations: Record<string, Registration> = REGISTRY;
const NAMES = Object.keys(registrations);

function namesWhere(test: (registration: Registration) => boolean): string[] {
  return NAMES.filter((name) => test(registrations[name]!));
}

/** From a list such as "specs,mqtt", "all" or "+name", which adds to the defaults. */
export function toolsetsNamed(list: string[]): string[] {
  const keepsDefaults = list.length === 0 || list[0]!.startsWith("+");
  const defaults = namesWhere(({ byDefault }) => keepsDefaults && byDefault);
  const named = list.flatMap((entry) => {
    const name = entry.replace(/^\+/, "").toLowerCase();
    if (name === "all") return NAMES;
    if (NAMES.includes(name)) return name;
    const members = namesWhere(({ group }) => group === name);
    if (members.length > 0) return members;
    const remedy = `Use all, bluetooth, or some of: ${NAMES.join(", ")}.`;
    throw new SpecwireError("bad_input", `There is no toolset "${name}".`, remedy);
  });
  return NAMES.filter((name) => named.includes(name) || defaults.includes(name));
}

export function needsToken(toolset: string): boolean {
  return registrations[toolset]!.needsToken;
}

export function allToolsets(): Promise<LoadedToolset[]> {
  return loadToolsets(NAMES);
}

export async function defaultTools(): Promise<Tool[]> {
  return (await loadToolsets(toolsetsNamed([]))).flatMap(({ tools }) => tools);
}

/** The one gate for every front end: the toolsets that are on, less what --read-only hides. */
export async function enabledToolsets({ toolsets, readOnly }: Settings): Promise<LoadedToolset[]> {
  return (await loadToolsets(toolsets)).map((toolset) => ({
    ...toolset,
    tools: toolset.tools.filter(({ effect }) => !readOnly || allowedWhenReadOnly(effect)),
  }));
}

export async function findTool(name: string, settings: Settings, isViewer = false): Promise<Tool> {
  const tools = (await enabledToolsets(settings)).flatMap((toolset) => toolset.tools);
  const enabled = tools.find((tool) => tool.name === name);
  if (enabled) return enabled;
  const viewers = isViewer ? await (await import("./viewer/toolset.ts")).findViewerTool(name) : undefined;
  const found = viewers ?? (await findInAnyToolset(name));
  if (!found) {
    const remedy = `Use one of: ${tools.map((known) => known.name).join(", ")}.`;
    throw new SpecwireError("not_found", `There is no tool "${name}".`, remedy);
  }
  const { tool, toolset } = found;
  if (toolset && !settings.toolsets.includes(toolset)) {
    const flag = toolset === "broker" ? "--broker URL" : `--toolsets +${toolset}`;
    throw new SpecwireError("unavailable", `${name} is off.`, `Start specwire with ${flag}.`);
  }
  if (settings.readOnly && !allowedWhenReadOnly(tool.effect))
    throw new SpecwireError("unavailable", `${name} makes changes.`, "Start specwire without --read-only.");
  return tool;
}

async function findInAnyToolset(name: string): Promise<{ tool: Tool; toolset: string } | undefined> {
  const all = (await allToolsets()).flatMap((toolset) =>
    toolset.tools.map((tool) => ({ tool, toolset: toolset.name })),
  );
  return all.find(({ tool }) => tool.name === name);
}

/** Says how to turn on the radio tools that a remedy names, if they are off. */
export async function withOffToolsNoted(text: string, settings: Settings): Promise<string> {
  const notes: string[] = [];
  for (const name of new Set(text.match(/\bbt_[a-z_]+/g))) {
    await findTool(name, settings).catch((error: SpecwireError) => {
      if (error.code === "unavailable" && !text.includes(error.message)) notes.push(error.message);
    });
  }
  return notes.length > 0 ? `${text}\n${notes.join(" ")}` : text;
}

export async function instructionsFor(settings: Settings): Promise<string> {
  const paragraphs = new Set((await enabledToolsets(settings)).map((toolset) => toolset.instructions));
  const off = namesWhere(({ group }) => group === "bluetooth").filter((name) => !settings.toolsets.includes(name));
  if (off.length > 0) {
    paragraphs.add(`These toolsets, which drive this machine's Bluetooth stack (Linux only), are off: ${off.join(", ")}. \
The user turns them on by starting specwire with --toolsets +bluetooth.`);
  }
  return [...paragraphs].join("\n\n");
}

function loadToolsets(names: string[]): Promise<LoadedToolset[]> {
  return Promise.all(
    names.map(async (name) => {
      const { byDefault, load } = registrations[name]!;
      return { ...(await load()), name, byDefault };
    }),
  );
}
