/** How time and memory grow with the library. */
import { join } from "node:path";
import { CORPUS, emptyDir, folderOf, recipeCommand, SHARED, WORK } from "./environment.ts";
import { askAll, holdsFact, medianMs, readQuestions } from "./evidence.ts";
import { CACHES, keywordFlags, largeLibrary, oneDocument, syntheticDocuments } from "./libraries.ts";
import { duration, milliseconds, peakMemory, printTable, ratioRow } from "./measure.ts";
import { connect, connectSpecwire, finishIndexing, type Server, timeUntil } from "./servers.ts";
import { corePdf } from "./synthetic-library.ts";

export async function run(): Promise<void> {
  const large = await largeLibrary();
  const libraries = {
    "One document": oneDocument(),
    Corpus: CORPUS,
    "Synthetic Core": folderOf("scale/core", [await corePdf()]),
    "Small synthetic library": folderOf("scale/ten", await syntheticDocuments(9)),
    "Large synthetic library": large,
  };
  emptyDir(CACHES);

  const indexing: string[][] = [];
  for (const [name, folder] of Object.entries(libraries)) {
    const server = await connectSpecwire(keywordFlags(folder));
    let ms = 0;
    const memory = await peakMemory(server.pid, async () => {
      ms = await milliseconds(() => finishIndexing(server));
    });
    const pages = await pageCount(server);
    indexing.push([name, String(pages), duration(ms), (ms / pages).toFixed(1), `${memory.toFixed(0)} MB`]);
    await server.close();
  }
  printTable("Indexing for keyword search", ["Library", "Pages", "Time", "ms a page", "Peak memory"], indexing);
}

/** The recipe takes many minutes to index the large library, and so this is a suite of its own. */
export async function runSearch(): Promise<void> {
  const large = await largeLibrary();
  await timeUntil(() => connectSpecwire(keywordFlags(large)), finishIndexing);
  const questions = readQuestions(join(SHARED, "eval/bluetooth.jsonl"));
  const searchMs = async (server: Server): Promise<number> => {
    const answered = await askAll(
      questions,
      (query) => server.call("search_specifications", { query, mode: "bm25" }),
      holdsFact,
    );
    await server.close();
    return medianMs(answered);
  };
  // The recipe's index is kept for the next run.
  const theirs = await searchMs(
    await connect(...recipeCommand(large, join(WORK, "synthetic", "recipe.pickle"), "bm25")),
  );
  const ours = await searchMs(await connectSpecwire(keywordFlags(large)));
  printTable(
    "On the large synthetic library",
    ["", "specwire", "recipe", "Ratio"],
    [ratioRow("Median keyword search", ours, theirs)],
  );
}

/** Takes minutes, and so is a suite of its own. */
export async function runWithEmbeddings(): Promise<void> {
  const flags = ["--specs", folderOf("scale/core", [await corePdf()]), "--cache-dir", emptyDir("memory-cache")];
  const server = await connectSpecwire(flags);
  const memory = await peakMemory(server.pid, () => finishIndexing(server));
  await server.close();
  console.log(`\nPeak memory of all processes while reading and embedding the synthetic Core: ${memory.toFixed(0)} MB`);
}

async function pageCount(server: Server): Promise<number> {
  const lists = await Promise.all([0, 100].map((offset) => server.call("list_indexed_specs", { offset })));
  return [...lists.join("\n").matchAll(/\| (\d+) \| \d+ \| \d+ \|$/gm)].reduce(
    (sum, [, pages]) => sum + Number(pages),
    0,
  );
}
