import { readdirSync, readFileSync } from "node:fs";

export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** The resident memory of a process and all its descendants, in MB. Linux only. */
export function treeMemory(pid: number): number {
  try {
    const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return children.reduce((sum, child) => sum + treeMemory(Number(child)), own);
  } catch {
    return 0; // it ended while being measured
  }
}

export async function peakMemory(pid: number, work: () => Promise<unknown>): Promise<number> {
  let peak = 0;
  const timer = setInterval(() => {
    peak = Math.max(peak, treeMemory(pid));
  }, 50);
  await work().finally(() => clearInterval(timer));
  return peak;
}

export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toPrecision(3)} s` : `${ms.toPrecision(3)} ms`;
}

/** A row that compares our time with a peer's. */
export function ratioRow(label: string, ours: number, theirs: number): string[] {
  // A time less a daemon's own can come out below zero.
  if (ours <= 0) return [label, "within noise", duration(theirs), ""];
  return [label, duration(ours), duration(theirs), `${(theirs / ours).toFixed(1)}x`];
}

export function printTable(title: string, header: string[], rows: string[][]): void {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  console.log([`\n### ${title}\n`, line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n"));
}
