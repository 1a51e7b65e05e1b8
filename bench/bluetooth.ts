/** specwire beside btmcp's recipe on the Bluetooth corpus, both over stdio. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { quotesOnTheirPages, rightCitations } from "./citations.ts";
import { CORPUS, emptyDir, recipeCommand, SHARED, WORK } from "./environment.ts";
import { askAll, holdsFact, medianMs, readQuestions, SCORE_HEADER, scoreCells } from "./evidence.ts";
import { median, printTable, ratioRow, treeMemory } from "./measure.ts";
import { connect, connectSpecwire, finishIndexing, type Server, timeUntil } from "./servers.ts";

const MODES = ["bm25", "semantic", "hybrid"];
const WARM_RUNS = 3;
const PAGE_SAMPLE = 500;

export async function run(): Promise<void> {
  const caches = emptyDir("bluetooth");
  const questions = readQuestions(join(SHARED, "eval/bluetooth.jsonl"));
  // For keyword search each side runs without its model, which is the recipe's fastest way to start.
  const recipe = (mode: string, folder = CORPUS, cache = mode === "bm25" ? "keywords" : "embedded"): Promise<Server> =>
    connect(...recipeCommand(folder, join(caches, `${cache}.pickle`), mode));
  const ours = (mode: string): Promise<Server> =>
    connectSpecwire([
      "--specs",
      CORPUS,
      "--cache-dir",
      join(caches, mode === "bm25" ? "keywords" : "embedded"),
      ...(mode === "bm25" ? ["--no-semantic"] : []),
    ]);

  // Neither side's download of its model is timed.
  const models = join(WORK, "models");
  await timeUntil(() => connectSpecwire(["--specs", "examples/specs", "--cache-dir", models]), finishIndexing);
  cpSync(join(models, "models"), join(caches, "embedded/models"), { recursive: true });
  await timeUntil(
    () => recipe("hybrid", "examples/specs", "example"),
    async () => {},
  );

  const times: string[][] = [];
  for (const [label, mode] of [
    ["until keyword search works", "bm25"],
    ["with embeddings", "hybrid"],
  ] as const) {
    const search = (server: Server): Promise<string> =>
      server.call("search_specifications", { query: questions[0]!.terms, mode });
    const own = await timeUntil(
      () => ours(mode),
      (server) => finishIndexing(server).then(() => search(server)),
    );
    times.push(ratioRow(`Cold index ${label}`, own, await timeUntil(() => recipe(mode), search)));
  }
  const scores: string[][] = [];
  const memory: string[][] = [];
  let quoted = { checked: 0, wrong: [] as string[] };
  for (const mode of MODES) {
    const sides = [];
    for (const [name, start] of [
      ["specwire", ours],
      ["recipe", recipe],
    ] as const) {
      const starts: number[] = [];
      for (const { terms } of questions.slice(0, WARM_RUNS)) {
        starts.push(
          await timeUntil(
            () => start(mode),
            (server) => server.call("search_specifications", { query: terms, mode }),
          ),
        );
      }
      const server = await start(mode);
      const answered = await askAll(
        questions,
        (query) => server.call("search_specifications", { query, mode }),
        holdsFact,
      );
      sides.push({ start: median(starts), search: medianMs(answered), memory: treeMemory(server.pid) });
      scores.push([
        `${name}, ${mode}`,
        ...scoreCells(answered),
        name === "specwire" ? (await rightCitations(answered)).join(" of ") : "",
      ]);
      if (name === "specwire" && mode === "hybrid")
        quoted = await quotesOnTheirPages(
          answered.map(({ answer }) => answer),
          PAGE_SAMPLE,
        );
      await server.close();
    }
    const [own, theirs] = [sides[0]!, sides[1]!];
    times.push(ratioRow(`Warm start to first answer, ${mode}`, own.start, theirs.start));
    times.push(ratioRow(`Median search, ${mode}`, own.search, theirs.search));
    memory.push([mode, ...sides.map((side) => `${side.memory.toFixed(0)} MB`)]);
  }
  printTable("Time on the Bluetooth corpus", ["", "specwire", "recipe", "Ratio"], times);
  printTable("Evidence in a default answer", ["", ...SCORE_HEADER, "Facts rightly cited"], scores);
  console.log(
    `\nQuoted text on its cited page, by pdftotext: ${quoted.checked - quoted.wrong.length} of ${quoted.checked}.`,
  );
  for (const quote of quoted.wrong) console.log(`Not found there: ${quote}`);
  printTable("Memory while serving", ["Mode", "specwire", "recipe"], memory);
}
