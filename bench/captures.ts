/** `specwire capture` beside tshark, on 100 MB of each kind of traffic, and alone on ten times that. Needs GNU time. */
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { WORKLOADS, writeLargeCapture } from "../scripts/captures/large.ts";
import { emptyDir } from "./environment.ts";
import { duration, median, printTable } from "./measure.ts";

export async function run(): Promise<void> {
  const folder = emptyDir("captures");
  const [file, usage] = [join(folder, "capture"), join(folder, "usage")];
  const measure = (...command: string[]): { ms: number; megabytes: number } => {
    const start = performance.now();
    const { status } = spawnSync("time", ["-o", usage, "-f", "%M", ...command], {
      stdio: "ignore",
      env: { PATH: process.env.PATH },
    });
    if (status !== 0) throw new Error(`${command.join(" ")} failed`);
    return { ms: performance.now() - start, megabytes: Math.round(Number(readFileSync(usage, "utf8")) / 1024) };
  };
  const specwire = () =>
    measure(
      "node",
      "dist/specwire.js",
      "--specs",
      folder,
      "--cache-dir",
      join(folder, ".cache"),
      "capture",
      file,
      "--check",
    );

  const rows = (Object.keys(WORKLOADS) as (keyof typeof WORKLOADS)[]).map((workload) => {
    writeLargeCapture(file, workload, 100);
    const runs = [specwire(), specwire(), specwire()];
    const ours = median(runs.map(({ ms }) => ms));
    const tshark = measure("tshark", "-n", "-r", file);
    writeLargeCapture(file, workload, 1000);
    const large = specwire();
    rmSync(file);
    return [
      workload,
      `${duration(ours)}, ${Math.max(...runs.map(({ megabytes }) => megabytes))} MB`,
      `${duration(tshark.ms)}, ${tshark.megabytes} MB`,
      `${(tshark.ms / ours).toFixed(1)}x`,
      `${duration(large.ms)}, ${large.megabytes} MB`,
    ];
  });
  printTable("Captures", ["Traffic", "specwire, 100 MB", "tshark, 100 MB", "Faster", "specwire, 1 GB"], rows);
}
