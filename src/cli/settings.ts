import { delimiter, join } from "node:path";
import type { Command } from "commander";
import envPaths from "env-paths";
import { SpecwireError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { absolutePath } from "../system/allowed-paths.ts";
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

export function addSettingFlags(program: Command): Command {
  return program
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
  const named = flags.specs ?? env.SPECWIRE_SPECS_DIR?.split(delimiter).filter(Boolean) ?? [];
  const projectSpecs = join(flags.project ?? "", "specs");
  const folders = named.length > 0 ? named : [projectSpecs, join(home.data, "specs")];
  const modelDir = flags.modelDir || env.SPECWIRE_MODEL_DIR;
  return {
    folders: folders.map((path) => ({
      path: absolutePath(path),
      named: named.length > 0,
      pdfOnly: named.length === 0 && path === projectSpecs,
    })),
    cacheDir: absolutePath(flags.cacheDir || env.SPECWIRE_CACHE_DIR || env.BTMCP_CACHE_DIR || home.cache),
    toolsets: toolsetsNamed(listOf(flags.toolsets ?? [env.SPECWIRE_TOOLSETS ?? ""])),
    readOnly: flags.readOnly ?? false,
    allowPaths: (flags.allowPath ?? []).map(absolutePath),
    pins: listOf(flags.pin).map(checkedPin),
    semantic: flags.semantic,
    modelDir: modelDir ? absolutePath(modelDir) : undefined,
    sources: env.SPECWIRE_SOURCES?.replace(/^(?!https?:).+/i, absolutePath),
    offline: flags.offline ?? /^(?:1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? ""),
  };
}

function listOf(values: string[] = []): string[] {
  return values.flatMap((value) => value.split(/[,;]/).map((item) => item.trim())).filter(Boolean);
}

function checkedPin(pin: string): string {
  if (/^[^@]+@[^@]+$/.test(pin)) return pin.replace(/\s*@\s*/, "@");
  throw new SpecwireError("bad_input", `--pin "${pin}" names no version.`, "Write it as in hfp@1.7.");
}
