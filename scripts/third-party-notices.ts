/** Writes the licence of every package whose code the build has copied into dist/. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RolldownOutput } from "rolldown";

const NOTICES_FILE = "dist/THIRD-PARTY-NOTICES.txt";
const PACKAGE_FOLDER = /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/;
/** How a package that is itself a bundle, such as the MCP SDK, marks the code of another. */
const INLINED_PACKAGE = /^\/\/#region .*\/node_modules\/((?:@[^/]+\/)?[^/]+)/gm;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)/i;
const RULE = `\n\n${"=".repeat(80)}\n\n`;

export function modulesIn(bundles: RolldownOutput[]): string[] {
  return bundles.flatMap(({ output }) => output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : [])));
}

/** @param modules the paths of all bundled modules */
export function writeThirdPartyNotices(modules: string[]): void {
  const folders = new Set(modules.flatMap(packagesIn));
  const notices = new Set([...folders].map(noticeOf).sort());
  const intro = "specwire's files in this folder contain code from these packages.";
  writeFileSync(NOTICES_FILE, `${[intro, ...notices].join(RULE)}\n`);
}

function packagesIn(module: string): string[] {
  const folder = PACKAGE_FOLDER.exec(module)?.[0];
  if (!folder) return [];
  const inlined = [...readFileSync(module, "utf8").matchAll(INLINED_PACKAGE)];
  return [folder, ...inlined.map(([, name]) => join("node_modules", name!))];
}

function noticeOf(folder: string): string {
  const { name, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, and so cannot be bundled.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  const standIn = `The package has no licence file. Its author is ${author?.name ?? author ?? "not named"}, and its terms are at https://spdx.org/licenses/${license}.`;
  return [`${name} (${license})`, ...(texts.length > 0 ? texts : [standIn])].join("\n\n");
}
