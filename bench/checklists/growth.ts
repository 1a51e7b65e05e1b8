/** Times of checklists, comparisons, test lists and finds at a usual size and at ten times that. All rules are in one section. */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { emptyDir } from "../environment.ts";
import { duration, milliseconds, printTable } from "../measure.ts";
import { BIN, connectSpecwire } from "../servers.ts";

/** About as many rules as HFP has, of each of three forms. */
const USUAL = 250;
const CALLS: [label: string, tool: string, args: Record<string, string>][] = [
  ["Checklist for a role", "list_spec_requirements", { spec: "new.md", role: "Server" }],
  ["Comparison", "compare_spec_versions", { from: "old.md", to: "new.md" }],
  ["Test cases", "list_spec_tests", { spec: "new.md" }],
  ["Every occurrence", "find_in_specs", { text: "shall", spec: "new.md" }],
];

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

async function timesAt(size: number): Promise<number[]> {
  const folder = emptyDir("growth");
  const files = { "old.md": profile(size, 0), "new.md": profile(size, 1), "suite.md": suite(size) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const flags = ["--specs", folder, "--cache-dir", emptyDir("growth-cache"), "--no-semantic"];
  execFileSync(process.execPath, [BIN, "index", ...flags], { stdio: "ignore" });
  const server = await connectSpecwire(flags);
  const times: number[] = [];
  for (const [, tool, args] of CALLS) times.push(await milliseconds(() => server.call(tool, args)));
  await server.close();
  return times;
}

export async function run(): Promise<void> {
  const [usual, tenfold] = [await timesAt(USUAL), await timesAt(10 * USUAL)];
  printTable(
    "Growth",
    ["", `${3 * USUAL} rules`, `${30 * USUAL} rules`],
    CALLS.map(([label], index) => [label, duration(usual[index]!), duration(tenfold[index]!)]),
  );
}
