/** Whole checklists, comparisons, test lists and finds at a usual size and at ten times that. All rules are in one section. */
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { emptyDir } from "../environment.ts";
import { duration, median, printTable } from "../measure.ts";
import { BIN } from "../servers.ts";

/** Of each of three forms. With fewer, the times are lost in those of a start. */
const USUAL = 1000;
const COMMANDS: [label: string, args: string[]][] = [
  ["Checklist for a role", ["requirements", "new.md", "--role", "Server"]],
  ["Comparison", ["diff", "old.md", "new.md"]],
  ["Test cases", ["tests", "new.md"]],
  ["Every occurrence", ["find", "shall", "--spec", "new.md"]],
];
const ROUNDS = 3;
const MS_PER_CLOCK_TICK = 10;

function lines(size: number, line: (number: number) => string): string {
  return Array.from({ length: size }, (_, number) => line(number)).join("\n");
}

/** Every third rule differs between the versions. */
function profile(size: number, minor: number): string {
  const value = (number: number): number => number + (number % 3 === 0 ? minor : 0);
  return [
    `# Kettle Profile\n\nVersion 1.${minor}\n\n## 1 Boiling`,
    lines(size, (n) => `If cup c${n} is empty, the ${n % 2 ? "Client" : "Server"} shall pour ${value(n)} drops.\n`),
    lines(size, (n) => `1. The Server shall heat pot p${n} for ${value(n)} seconds.`),
    `| Feature | Server |\n| --- | --- |\n${lines(size, (n) => `| Blend b${n} of ${value(n)} leaves | C.${n + 1} |`)}`,
    lines(size, (n) => `C.${n + 1}: Mandatory with tray t${n}.\n`),
  ].join("\n\n");
}

function suite(size: number): string {
  return [
    "# Kettle Profile Test Suite\n\n## 1 References\n\n[1] Kettle Profile, Version 1.0\n\n## 2 Boiling\n\nReference\n\n[1] 1",
    `| Test Case |\n| --- |\n${lines(size, (n) => `| KP/SR/BV-${n}-C [Cup ${n}] |`)}`,
    "## 3 Test case mapping",
    `| Item | Feature | Test Case(s) |\n| --- | --- | --- |\n${lines(size, (n) => `| KP 1/1 | Cup | KP/SR/BV-${n}-C |`)}`,
  ].join("\n\n");
}

/** Of the child processes that have ended. Linux only. */
function childrenCpuMs(): number {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1]!.split(" ").slice(13, 15);
  return MS_PER_CLOCK_TICK * (Number(user) + Number(system));
}

function timesAt(size: number): number[] {
  const folder = emptyDir("growth");
  const files = { "old.md": profile(size, 0), "new.md": profile(size, 1), "suite.md": suite(size) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const flags = ["--specs", folder, "--cache-dir", emptyDir("growth-cache"), "--no-semantic"];
  const cpuMsOf = (args: string[]): number => {
    const before = childrenCpuMs();
    execFileSync(process.execPath, [BIN, ...args, ...flags], { stdio: "ignore" });
    return childrenCpuMs() - before;
  };
  cpuMsOf(["index"]);
  return COMMANDS.map(([, args]) => median(Array.from({ length: ROUNDS }, () => cpuMsOf(args))));
}

/** The first column is what a start costs, and is taken off both times of the ratio. */
export async function run(): Promise<void> {
  const [least, usual, tenfold] = [timesAt(1), timesAt(USUAL), timesAt(10 * USUAL)];
  printTable(
    "Growth of CPU time",
    ["", "3 rules", `${3 * USUAL} rules`, `${30 * USUAL} rules`, "Growth"],
    COMMANDS.map(([label], at) => {
      const growth = (tenfold[at]! - least[at]!) / Math.max(MS_PER_CLOCK_TICK, usual[at]! - least[at]!);
      return [label, ...[least, usual, tenfold].map((times) => duration(times[at]!)), `${growth.toFixed(1)}x`];
    }),
  );
}
