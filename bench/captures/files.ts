/** The generated captures, and a command's time and memory on one. Needs GNU time. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { WORKLOADS, writeLargeCapture } from "../../scripts/captures/large.ts";
import { WORK } from "../environment.ts";
import { duration, median } from "../measure.ts";
import { BIN } from "../servers.ts";

export type Workload = keyof typeof WORKLOADS;
export const WORKLOAD_NAMES = Object.keys(WORKLOADS) as Workload[];

export const FOLDER = join(WORK, "captures");
const EMPTY_LIBRARY = join(FOLDER, "specs");
mkdirSync(EMPTY_LIBRARY, { recursive: true });
export const FLAGS = ["--specs", EMPTY_LIBRARY, "--cache-dir", join(FOLDER, ".cache")];

/** Written once, and kept for later runs. */
export async function keptFile(name: string, write: (path: string) => unknown): Promise<string> {
  const path = join(FOLDER, name.replace(/\W+/g, "-"));
  if (existsSync(path)) return path;
  await write(`${path}.part`);
  renameSync(`${path}.part`, path);
  return path;
}

export function largeCapture(workload: Workload, megabytes: number): Promise<string> {
  return keptFile(`${workload} ${megabytes}`, (path) => writeLargeCapture(path, workload, megabytes));
}

export interface Usage {
  ms: number;
  megabytes: number;
}

export function usageOf(...command: string[]): Usage {
  const report = join(FOLDER, "usage");
  const start = performance.now();
  const { status } = spawnSync("time", ["-o", report, "-f", "%M", ...command], {
    stdio: "ignore",
    env: { PATH: process.env.PATH },
  });
  if (status !== 0) throw new Error(`${command.join(" ")} failed`);
  return { ms: performance.now() - start, megabytes: Math.round(Number(readFileSync(report, "utf8")) / 1024) };
}

/** The median time and the highest memory of `specwire capture`. */
export function usageOfCapture(runs: number, ...args: string[]): Usage {
  const all = Array.from({ length: runs }, () => usageOf(process.execPath, BIN, ...FLAGS, "capture", ...args));
  return { ms: median(all.map(({ ms }) => ms)), megabytes: Math.max(...all.map(({ megabytes }) => megabytes)) };
}

export function usageText({ ms, megabytes }: Usage): string {
  return `${duration(ms)}, ${megabytes} MB`;
}
