/** How time and memory grow with the library, by keyword: embedding 40,000 pages would take a quarter of an hour. */
import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { syntheticCore } from "../scripts/synthetic-core.ts";
import { writeAtomically } from "../src/system/files.ts";
import { CORPUS, emptyDir, recipeCommand, SHARED, WORK } from "./environment.ts";
import { askAll, medianMs, readQuestions } from "./evidence.ts";
import { duration, median, milliseconds, peakMemory, printTable, ratioRow } from "./measure.ts";
import { BIN, connect, connectSpecwire, finishIndexing, type Server } from "./servers.ts";
import { syntheticDocument } from "./synthetic-library.ts";

/** About 40,000 pages. */
const LARGE = 91;
const RUNS = 5;

/** Each tool, with arguments that any library holding the Heart Rate Service can answer. */
const CALLS: [string, Record<string, unknown>][] = [
  ["search_specifications", { query: "energy expended reset" }],
  ["get_spec_section", { spec: "hrs", section: "3.1" }],
  ["get_spec_outline", { spec: "hrs" }],
  ["lookup_spec", { query: "ECG" }],
  ["list_spec_requirements", { spec: "hrs", section: "3.1" }],
  ["view_spec_page", { spec: "hrs", page: 9 }],
  ["compare_spec_versions", { from: "hrs", to: "hrs" }],
  ["list_indexed_specs", {}],
  ["check_index_status", {}],
  ["refresh_index", {}],
];

export async function run(): Promise<void> {
  const small = join(CORPUS, "HRS_SPEC_V10.pdf");
  const synthetic: string[] = [];
  for (let number = 1; number <= LARGE + 1; number++) synthetic.push(await syntheticDocument(number));
  const libraries = {
    "One document": folderOf("one", [small]),
    Corpus: CORPUS,
    "Synthetic Core": folderOf("core", [await corePdf()]),
    "Small synthetic library": folderOf("ten", synthetic.slice(0, 9)),
    "Large synthetic library": folderOf("large", [small, ...synthetic.slice(0, LARGE)]),
  };
  const caches = emptyDir("scale-caches");
  const flags = (folder: string): string[] => [
    "--specs",
    folder,
    "--cache-dir",
    join(caches, basename(folder)),
    "--no-semantic",
  ];

  const indexing: string[][] = [];
  for (const [name, folder] of Object.entries(libraries)) {
    const server = await connectSpecwire(flags(folder));
    let ms = 0;
    const memory = await peakMemory(server.pid, async () => {
      ms = await milliseconds(() => finishIndexing(server));
    });
    const pages = await pageCount(server);
    indexing.push([name, String(pages), duration(ms), (ms / pages).toFixed(1), `${memory.toFixed(0)} MB`]);
    await server.close();
  }
  printTable("Indexing for keyword search", ["Library", "Pages", "Time", "ms a page", "Peak memory"], indexing);

  const large = libraries["Large synthetic library"];
  const timed = [libraries["One document"], CORPUS, large];
  const columns: string[][] = [];
  for (const folder of timed) columns.push(await timeTools(flags(folder)));
  const rows = CALLS.map(([tool], row) => [`\`${tool}\``, ...columns.map((column) => column[row]!)]);
  printTable("Each tool: stdio / CLI", ["", "One document", "Corpus", "Large synthetic library"], rows);

  const questions = readQuestions(join(SHARED, "eval/bluetooth.jsonl"));
  const searchMs = async (server: Server): Promise<number> => {
    const answered = await askAll(questions, (query) => server.call("search_specifications", { query, mode: "bm25" }));
    await server.close();
    return medianMs(answered);
  };
  // The recipe's index takes it minutes, and is kept for the next run.
  const theirs = await searchMs(
    await connect(...recipeCommand(large, join(WORK, "synthetic", "recipe.pickle"), "bm25")),
  );
  const ours = await searchMs(await connectSpecwire(flags(large)));
  printTable(
    "On the large synthetic library",
    ["", "specwire", "recipe", "Ratio"],
    [ratioRow("Median keyword search", ours, theirs)],
  );

  for (const folder of [libraries["One document"], large]) {
    const server = await connectSpecwire(flags(folder));
    symlinkSync(synthetic[LARGE]!, join(folder, "added.pdf"));
    console.log(
      `\nAdding one document to the library "${basename(folder)}": ${duration(await milliseconds(() => finishIndexing(server)))}`,
    );
    await server.close();
  }
}

/** Takes minutes, and so is a suite of its own. */
export async function runWithEmbeddings(): Promise<void> {
  const flags = ["--specs", folderOf("core", [await corePdf()]), "--cache-dir", emptyDir("scale-caches")];
  const server = await connectSpecwire(flags);
  const memory = await peakMemory(server.pid, () => finishIndexing(server));
  await server.close();
  console.log(`\nPeak memory of all processes while reading and embedding the synthetic Core: ${memory.toFixed(0)} MB`);
}

async function corePdf(): Promise<string> {
  const path = join(WORK, "synthetic", "core.pdf");
  if (!existsSync(path)) await writeAtomically(path, await syntheticCore(join(CORPUS, "core-structure")));
  return path;
}

function folderOf(name: string, files: string[]): string {
  const folder = emptyDir(`scale/${name}`);
  for (const file of files) symlinkSync(file, join(folder, basename(file)));
  return folder;
}

async function pageCount(server: Server): Promise<number> {
  const lists = await Promise.all([0, 100].map((offset) => server.call("list_indexed_specs", { offset })));
  return [...lists.join("\n").matchAll(/\| (\d+) \| \d+ \| \d+ \|$/gm)].reduce(
    (sum, [, pages]) => sum + Number(pages),
    0,
  );
}

async function timeTools(flags: string[]): Promise<string[]> {
  const server = await connectSpecwire(flags);
  const medianOf = async (work: () => Promise<unknown>): Promise<string> => {
    const times: number[] = [];
    for (let round = 0; round < RUNS; round++) times.push(await milliseconds(work));
    return duration(median(times));
  };
  const cells: string[] = [];
  for (const [tool, args] of CALLS) {
    const cli = async (): Promise<unknown> =>
      execFileSync(process.execPath, [BIN, "call", tool, JSON.stringify(args), ...flags], {
        cwd: emptyDir("scale/cwd"),
        stdio: "ignore",
      });
    cells.push(`${await medianOf(() => server.call(tool, args))} / ${await medianOf(cli)}`);
  }
  await server.close();
  return cells;
}
