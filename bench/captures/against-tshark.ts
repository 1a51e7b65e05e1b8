/** `specwire capture` beside tshark on 100 MB of each kind of traffic, and alone on ten times that. */
import { rmSync } from "node:fs";
import { printTable } from "../measure.ts";
import { largeCapture, usageOf, usageOfCapture, usageText, WORKLOAD_NAMES } from "./files.ts";

export async function run(): Promise<void> {
  const rows: string[][] = [];
  for (const workload of WORKLOAD_NAMES) {
    const file = await largeCapture(workload, 100);
    const [ours, tshark] = [usageOfCapture(3, file, "--check"), usageOf("tshark", "-n", "-r", file)];
    rows.push([workload, usageText(ours), usageText(tshark), `${(tshark.ms / ours.ms).toFixed(1)}x`]);
  }
  printTable("Captures", ["Traffic", "specwire, 100 MB", "tshark, 100 MB", "Faster"], rows);
}

export async function runGigabyte(): Promise<void> {
  const rows: string[][] = [];
  for (const workload of WORKLOAD_NAMES) {
    const file = await largeCapture(workload, 1000);
    rows.push([workload, usageText(usageOfCapture(1, file, "--check"))]);
    rmSync(file);
  }
  printTable("Captures of 1 GB", ["Traffic", "specwire"], rows);
}
