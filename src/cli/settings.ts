import { delimiter, join } from "node:path";
import type { Command } from "commander";
import envPaths from "env-paths";
import { SpecwireError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { absolutePath, isWebUrl } from "../system/locations.ts";
import { toolsetsNamed } from "../tools/catalog.ts";

interface Flags {
  project?: string;
  specs?: string[];
  cacheDir?: string;
  toolsets?: string[];
  readOnly?: boolean;
  allowPath?: string[];
  pin?: string[];
  semantic: boolean;
  modelDir?: string;
  offline?: boolean;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addSettingFlags(program: Command): void {
  program
    .option("--specs <dir>", "a folder of specifications; repeatable (SPECWIRE_SPECS_DIR)", collect)
    .option("--project <dir>", "look for ./specs there, and not in the working folder")
    .option("--cache-dir <dir>", "where the index and the model are kept (SPECWIRE_CACHE_DIR)")
    .option("--toolsets <list>", "which tools to offer: names, all, or +name to add (SPECWIRE_TOOLSETS)", collect)
    .option("--read-only", "hide every tool that changes a device or writes a file of yours")
    .option("--allow-path <dir>", "another folder that tools may send files from or write to; repeatable", collect)
    .option("--pin <list>", "versions to answer from in place of the newest, as in core@5.3,hfp@1.7", collect)
    .option("--no-semantic", "keyword search only; no model is loaded or fetched")
    .option("--model-dir <dir>", "a folder with the embedding model (SPECWIRE_MODEL_DIR)")
    .option("--offline", "never use the network (HF_HUB_OFFLINE)");
}

export function settingsOf(command: Command, env = process.env): Settings {
  const flags = command.optsWithGlobals<Flags>();
  const home = envPaths("specwire", { suffix: "" });
  const named = pathsOf(flags.specs ?? env.SPECWIRE_SPECS_DIR?.split(delimiter));
  const usual = [
    { path: join(absolutePath(flags.project ?? "."), "specs"), named: false, pdfOnly: true },
    { path: join(home.data, "specs"), named: false },
  ];
  const sources = env.SPECWIRE_SOURCES?.trim() ?? "";
  return {
    folders: named.length > 0 ? named.map((path) => ({ path, named: true })) : usual,
    cacheDir: pathsOf([flags.cacheDir, env.SPECWIRE_CACHE_DIR, env.BTMCP_CACHE_DIR])[0] ?? home.cache,
    toolsets: toolsetsNamed(listOf(flags.toolsets ?? [env.SPECWIRE_TOOLSETS ?? ""], /[,;\s]/)),
    readOnly: flags.readOnly ?? false,
    allowPaths: pathsOf(flags.allowPath),
    pins: listOf(flags.pin ?? [], /[,;]/).map(checkedPin),
    semantic: flags.semantic,
    modelDir: pathsOf([flags.modelDir, env.SPECWIRE_MODEL_DIR])[0],
    sources: isWebUrl(sources) ? sources : pathsOf([sources])[0],
    offline: flags.offline ?? /^(?:1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE?.trim() ?? ""),
  };
}

/** A blank one, as from a variable that is not set, must not come to mean the working folder. */
function pathsOf(values: (string | undefined)[] = []): string[] {
  return values.flatMap((value) => (value?.trim() ? [absolutePath(value)] : []));
}

function listOf(values: string[], separator: RegExp): string[] {
  return values.flatMap((value) => value.split(separator).map((item) => item.trim())).filter(Boolean);
}

function checkedPin(pin: string): string {
  if (/^[^@]+@[^@]+$/.test(pin)) return pin.replace(/\s*@\s*/, "@");
  throw new SpecwireError("bad_input", `--pin "${pin}" names no version.`, "Write it as in hfp@1.7.");
}
