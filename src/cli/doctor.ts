import { access, constants, mkdir } from "node:fs/promises";
import type { Command } from "commander";
import { findModel } from "../embedding/model-files.ts";
import { scanFolders } from "../library/scan.ts";
import { messageOf, SpecwireError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { RADIO_CHECKS, type StackCheck } from "../radio/checks.ts";
import { count } from "../services/wording.ts";
import { printAnswer } from "./output.ts";
import { settingsOf } from "./settings.ts";

const OLDEST_NODE = "20.19";

async function checkNode(): Promise<string> {
  const { node } = process.versions;
  if (node.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0) return node;
  throw new SpecwireError("unavailable", `Node ${node} is too old.`, `Install ${OLDEST_NODE} or later.`);
}

async function checkLibrary(settings: Settings): Promise<string> {
  const { folders, cacheDir } = settings;
  await mkdir(cacheDir, { recursive: true })
    .then(() => access(cacheDir, constants.W_OK))
    .catch((error) => {
      throw new SpecwireError(
        "unavailable",
        `The index cannot be written: ${messageOf(error)}.`,
        "Give another --cache-dir.",
      );
    });
  const { files, problems } = scanFolders(settings);
  const places = folders.map(({ path }) => path).join(" or ");
  if (problems.length > 0) throw new SpecwireError("unreadable", problems.join(" "), "Check --specs.");
  if (files.length > 0) return `${count(files.length, "document")} in ${places}`;
  throw new SpecwireError(
    "not_found",
    "There are no documents.",
    `Put specification PDFs in ${places}, or give --specs.`,
  );
}

async function checkModel(settings: Settings): Promise<string> {
  if (!settings.semantic) return "not needed with --no-semantic";
  return findModel(settings)?.weights ?? "not fetched yet; `specwire index` does that";
}

async function resultOf({ name, neededBy, run }: StackCheck, { toolsets }: Settings) {
  try {
    return { name, status: "ok", found: await run() };
  } catch (error) {
    if (!(error instanceof SpecwireError)) throw error;
    const isNeeded = neededBy.some((toolset) => toolsets.includes(toolset));
    return { name, status: isNeeded ? "fail" : "note", found: error.problem, fix: error.remedy };
  }
}

/** The exit status is 1 if a toolset that is on lacks something. What only the others lack is a note. */
export async function doctor(command: Command): Promise<void> {
  const settings = settingsOf(command);
  const checks: StackCheck[] = [
    { name: "node", neededBy: settings.toolsets, run: checkNode },
    { name: "library", neededBy: ["specs"], run: () => checkLibrary(settings) },
    { name: "model", neededBy: ["specs"], run: () => checkModel(settings) },
    ...RADIO_CHECKS,
  ];
  const results = await Promise.all(checks.map((check) => resultOf(check, settings)));
  const lines = results.map(
    ({ name, status, found, fix }) =>
      `${status.padEnd(5)}${name.padEnd(13)}${found}${fix ? `\n${" ".repeat(18)}Fix: ${fix}` : ""}`,
  );
  await printAnswer(command, lines.join("\n"), results);
  if (results.some(({ status }) => status === "fail")) process.exitCode = 1;
}
