import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { MODEL_DIR, needs } from "./requirements.ts";
import { EXAMPLES, tempDir } from "./specwire.ts";

/** On Windows, npm is a script that only a shell can start. */
export const NEEDS_NPM = process.platform === "win32" && "run on Linux or macOS";
export const INSTALL_NEEDS = [NEEDS_NPM, needs.model, needs.program("git"), needs.program("du")];
export const GIT_URL = `git+${pathToFileURL(process.cwd())}`;

const run = (command, args, options) =>
  execFileSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], ...options });
/** A package that does not support this Node then fails the install, where it would only warn. */
const STRICT = { npm_config_engine_strict: "true" };
const FRUGAL = { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" };
/** Any use of a compiler fails, and the build finds no MQTT sources, so it asks no site for them. */
const bareEnv = () => ({
  ...process.env,
  ...STRICT,
  ...FRUGAL,
  CC: "false",
  CXX: "false",
  MAKE: "false",
  SPECWIRE_SOURCES: tempDir(),
});

/** Packing builds, and other tests are running the checkout's own build. */
export function copyOfCheckout() {
  const copy = tempDir();
  for (const name of readdirSync(".").filter(
    (entry) => !/^(?:\.(?!claude-plugin$)|node_modules$|dist$|specs$)/.test(entry),
  )) {
    cpSync(name, join(copy, name), { recursive: true });
  }
  symlinkSync(resolve("node_modules"), join(copy, "node_modules"));
  return copy;
}

/** @param env more variables for the build */
export function packedTarball(env = {}) {
  const folder = tempDir();
  run("npm", ["pack", "--pack-destination", folder], { cwd: copyOfCheckout(), env: { ...bareEnv(), ...env } });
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

/** Into a new folder. */
export function install(source, { bin = dirname(process.execPath), flags = [] } = {}) {
  const cwd = tempDir({ "package.json": "{}" });
  const env = { ...bareEnv(), PATH: bin + delimiter + process.env.PATH };
  run("npm", ["install", ...flags, source], { cwd, env });
  return { cwd, env };
}

/** Indexes the example with an installed command, and searches it. */
export function searchWith(command, env = bareEnv()) {
  const library = ["--specs", EXAMPLES, "--cache-dir", tempDir(), "--model-dir", MODEL_DIR];
  const { mode, results } = JSON.parse(run(command, ["search", "--json", ...library, "overheating"], { env }));
  return { mode, section: results[0].citation.section };
}

export function installAndSearch(source, options = {}) {
  const { cwd, env } = install(source, options);
  const sizes = run("du", ["-smc", "node_modules", MODEL_DIR], { cwd }).trim().split("\n");
  const answer = searchWith(join(cwd, "node_modules/.bin/specwire"), env);
  return { ...answer, cwd, megabytes: Number.parseInt(sizes.at(-1), 10) };
}

/** Runs npm's commands with a global folder of their own, and gives the `specwire` that they leave there. */
export function installGlobally(commands, cwd = tempDir()) {
  const prefix = tempDir();
  for (const args of commands) run("npm", args, { cwd, env: { ...bareEnv(), npm_config_prefix: prefix } });
  return join(prefix, "bin/specwire");
}

export function freshClone() {
  const clone = tempDir();
  run("git", ["clone", "--quiet", process.cwd(), clone]);
  return clone;
}
