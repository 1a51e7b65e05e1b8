/** Every tool of the default list, through each front end. */
import { execFile, spawn } from "node:child_process";
import { dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { defaultTools } from "../src/tools/catalog.ts";
import { CORPUS, emptyDir } from "./environment.ts";
import { keywordFlags, largeLibrary, oneDocument } from "./libraries.ts";
import { postJsonRpc } from "./load.ts";
import { median, milliseconds, printTable } from "./measure.ts";
import { BIN, connectSpecwire, finishIndexing, served, timeUntil } from "./servers.ts";

const LATER_CALLS = 9;
const COMMAND_RUNS = 3;
const filepath = resolve("examples/captures/lamp-pairing.btsnoop");

/** Arguments that any library holding the Heart Rate Service can answer. */
const ARGUMENTS: Record<string, Record<string, unknown>> = {
  search_specifications: { query: "energy expended reset" },
  get_spec_section: { spec: "hrs", section: "3.1" },
  get_spec_outline: { spec: "hrs" },
  lookup_spec: { query: "ECG" },
  find_in_specs: { text: "energy expended" },
  list_spec_requirements: { spec: "hrs", section: "3.1" },
  list_spec_tests: { spec: "hrs", section: "3.1" },
  view_spec_page: { spec: "hrs", page: 9 },
  compare_spec_versions: { from: "hrs", to: "hrs" },
  mqtt_spec_search: { version: "5.0", query: "keep alive timeout" },
  mqtt_spec_get: { version: "5.0", section: "3.1.2.10" },
  mqtt_spec_outline: { version: "5.0", parent: "3.1" },
  mqtt_spec_lookup: { version: "5.0", kind: "reason_code", query: "0x80" },
  decode_packet: { protocol: "gatt", uuid: "2a37", hex: "16 48 00 04" },
  explain_error: { code: "status=133", stack: "android" },
  analyze_capture: { filepath },
  list_capture_packets: { filepath },
};

/** @returns the time of each call, in a process that is new, so that the first pays for all that it loads */
type FrontEnd = (tool: string, args: Record<string, unknown>, flags: string[]) => Promise<number[]>;

const execute = promisify(execFile);

const FRONT_ENDS: Record<string, FrontEnd> = {
  async stdio(tool, args, flags) {
    const server = await connectSpecwire(flags);
    return timesOf(1 + LATER_CALLS, () => server.call(tool, args)).finally(server.close);
  },
  HTTP: (tool, args, flags) =>
    served(
      (port) =>
        spawn(process.execPath, [BIN, "serve", "--http", "--port", port, "--allow-path", dirname(filepath), ...flags], {
          stdio: "ignore",
        }),
      (url) =>
        timesOf(1 + LATER_CALLS, async () => {
          const answer = await postJsonRpc(url, "tools/call", { name: tool, arguments: args });
          if (!answer.includes('"result"') || answer.includes('"isError":true')) throw new Error(`${tool}: ${answer}`);
        }),
    ),
  async Library(tool, args, flags) {
    const given = (flag: string): string | undefined => flags[flags.indexOf(flag) + 1];
    const options = { specs: given("--specs"), cacheDir: given("--cache-dir"), semantic: false };
    const job = JSON.stringify({ options, tool, args, calls: 1 + LATER_CALLS });
    return JSON.parse((await execute(process.execPath, ["bench/library-user.js", job])).stdout);
  },
};

export async function run(): Promise<void> {
  await printTimes("One document", oneDocument());
  await printTimes("Corpus", CORPUS);
}

/** Apart, since indexing it takes longer than all of `run`. */
export async function runLarge(): Promise<void> {
  await printTimes("Large synthetic library", await largeLibrary());
}

async function printTimes(library: string, folder: string): Promise<void> {
  const flags = keywordFlags(folder);
  await timeUntil(() => connectSpecwire(flags), finishIndexing);
  // A page image is saved in the temp folder.
  const env = { ...process.env, TMPDIR: emptyDir("scale/images") };
  const rows: string[][] = [];
  for (const { name } of await defaultTools()) {
    const args = ARGUMENTS[name] ?? {};
    const cells: string[] = [];
    for (const time of Object.values(FRONT_ENDS)) {
      const [first, ...later] = await time(name, args, flags);
      cells.push(`${rounded(first!)} / ${rounded(median(later))}`);
    }
    const command = [BIN, "call", name, JSON.stringify(args), ...flags];
    const runs = await timesOf(COMMAND_RUNS, () => execute(process.execPath, command, { env }));
    rows.push([`\`${name}\``, ...cells, rounded(median(runs))]);
  }
  printTable(`${library}, in ms: first call / later calls`, ["", ...Object.keys(FRONT_ENDS), "Command"], rows);
}

function rounded(ms: number): string {
  return ms.toFixed(ms < 10 ? 1 : 0);
}

async function timesOf(runs: number, work: () => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  while (times.length < runs) times.push(await milliseconds(work));
  return times;
}
