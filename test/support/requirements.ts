import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { describe } from "vitest";

/** The folder with the real specifications, captures and questions, which cannot be part of the project. */
export const SHARED = resolve(process.env.SPECWIRE_TEST_SHARED ?? "");
export const MODEL_DIR = resolve(process.env.SPECWIRE_TEST_MODEL ?? "");

/** Each need is nothing when it is met, or else the reason to skip. */
export const needs = {
  shared: process.env.SPECWIRE_TEST_SHARED && existsSync(SHARED) ? undefined : "set SPECWIRE_TEST_SHARED",
  model: process.env.SPECWIRE_TEST_MODEL && existsSync(MODEL_DIR) ? undefined : "set SPECWIRE_TEST_MODEL",
  linux: process.platform === "linux" ? undefined : "run on Linux",
  program: (name) => (spawnSync("sh", ["-c", `command -v ${name}`]).status === 0 ? undefined : `install ${name}`),
};

/** Skips with the reason when a need is not met. CI must meet them all. */
export function describeWith(wanted, name, body) {
  const reasons = wanted.filter(Boolean).join(", ");
  if (!reasons) return describe(name, body);
  if (process.env.CI) throw new Error(`"${name}" cannot run: ${reasons}`);
  process.stderr.write(`skipped "${name}": ${reasons}\n`);
  return describe.skip(`${name} (${reasons})`, body);
}
