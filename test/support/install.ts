import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { MODEL_DIR, needs } from "./requirements.ts";
import { tempDir } from "./specwire.ts";

export const INSTALL_NEEDS = [
  process.platform === "win32" && "run on Linux or macOS",
  needs.model,
  needs.program("git"),
  needs.program("du"),
];
export const GIT_URL = `git+${pathToFileURL(process.cwd())}`;

const run = (command, args, options) =>
  execFileSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], ...options });
/** Any use of a compiler fails, and the build finds no MQTT sources, so it asks no site for them. */
const bareEnv = () => ({ ...process.env, CC: "false", CXX: "false", MAKE: "false", SPECWIRE_SOURCES: tempDir() });

/** Of the last commit: packing the working tree would build again under the tests that run from it. */
export function packedTarball() {
  const folder = tempDir();
  run("npm", ["pack", GIT_URL], { cwd: folder, env: bareEnv() });
  return join(folder, readdirSync(folder)[0]);
}

/** The folder with the `node` of another major version, from the registry. */
export function nodeBin(major) {
  const [folder, name] = [tempDir(), `node-${process.platform}-${process.arch}`];
  run("npm", ["install", "--prefix", folder, `${name}@${major}`]);
  const bin = join(folder, "node_modules", name, "bin");
  expect(run(join(bin, "node"), ["--version"])).toMatch(`v${major}.`);
  return bin;
}

/** Installs into an empty folder, indexes the example and searches it. */
export function installAndSearch(source, { bin = dirname(process.execPath), flags = [] } = {}) {
  const cwd = tempDir({ "package.json": "{}" });
  const env = { ...bareEnv(), PATH: bin + delimiter + process.env.PATH };
  run("npm", ["install", ...flags, source], { cwd, env });
  const library = ["--specs", "node_modules/specwire/examples/specs", "--cache-dir", "cache", "--model-dir", MODEL_DIR];
  const { mode, results } = JSON.parse(
    run("node_modules/.bin/specwire", ["search", "--json", ...library, "overheating"], { cwd, env }),
  );
  const sizes = run("du", ["-smc", "node_modules", MODEL_DIR], { cwd }).trim().split("\n");
  return { mode, section: results[0].citation.section, megabytes: Number.parseInt(sizes.at(-1), 10) };
}
