/** What a server costs while nobody asks it anything, and when one file is added. Linux only. */
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { emptyDir, WORK } from "./environment.ts";
import { keywordFlags, largeLibrary, oneDocument, SMALL_DOCUMENT } from "./libraries.ts";
import { postJsonRpc } from "./load.ts";
import { duration, median, milliseconds, printTable, treeMemory } from "./measure.ts";
import { BIN, connectSpecwire, finishIndexing, timeUntil } from "./servers.ts";
import { syntheticDocument } from "./synthetic-library.ts";

const IDLE_S = 60;
/** V8 shrinks its heap in the first half minute of quiet. */
const SETTLE_S = 40;
const ADDITIONS = 3;
const SEARCH = { name: "search_specifications", arguments: { query: "energy expended reset" } };

export async function runIdle(): Promise<void> {
  const model = process.env.SPECWIRE_TEST_MODEL ? ["--model-dir", process.env.SPECWIRE_TEST_MODEL] : [];
  const embedded = ["--specs", oneDocument(), "--cache-dir", join(WORK, "idle-cache"), ...model];
  const large = keywordFlags(await largeLibrary());
  const servers = {
    "stdio, after indexing and embedding": await overStdio(embedded, []),
    "stdio, after a bm25 search": await overStdio(embedded, ["bm25"]),
    "stdio, after a hybrid search": await overStdio(embedded, ["hybrid"]),
    "HTTP, after a hybrid search": await overHttp(embedded),
    "stdio, large library, after a bm25 search": await overStdio(large, ["bm25"]),
    "HTTP, large library, after a bm25 search": await overHttp(large),
  };
  await sleep(1000 * SETTLE_S);
  const before = Object.values(servers).map(({ pid }) => cpuMs(pid));
  await sleep(1000 * IDLE_S);
  const rows = Object.entries(servers).map(([name, { pid }], index) => [
    name,
    `${(cpuMs(pid) - before[index]!).toFixed(1)} ms`,
    readFileSync(`/proc/${pid}/maps`, "utf8").includes("onnxruntime") ? "yes" : "no",
    `${treeMemory(pid).toFixed(0)} MB`,
  ]);
  await Promise.all(Object.values(servers).map(({ close }) => close()));
  printTable("An idle server", ["", `CPU in ${IDLE_S} s`, "Model loaded", "Memory"], rows);
}

interface Running {
  pid: number;
  close(): unknown;
}

async function overStdio(flags: string[], modes: string[]): Promise<Running> {
  const server = await connectSpecwire(flags);
  await finishIndexing(server);
  for (const mode of modes) await server.call(SEARCH.name, { ...SEARCH.arguments, mode });
  return server;
}

async function overHttp(flags: string[]): Promise<Running> {
  const child = spawn(process.execPath, [BIN, "serve", "--http", "--port", "0", ...flags]);
  const url = /http:\S+/.exec(String(await once(child.stderr, "data")))![0];
  const answer = await postJsonRpc(url, "tools/call", SEARCH);
  if (!answer.includes("## 1.")) throw new Error(answer);
  return { pid: child.pid!, close: () => child.kill() };
}

/** Of all threads. schedstat counts nanoseconds, where stat has steps of 10 ms. */
function cpuMs(pid: number): number {
  const nanoseconds = (thread: string): number =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread) / 1e6, 0);
}

export async function runAdding(): Promise<void> {
  const documents = { "15 pages": SMALL_DOCUMENT, "440 pages": await syntheticDocument(1) };
  const libraries = [oneDocument(), await largeLibrary()];
  for (const folder of libraries) await timeUntil(() => connectSpecwire(keywordFlags(folder)), finishIndexing);
  const rows: string[][] = [];
  for (const [name, path] of Object.entries(documents)) {
    const cells = [name];
    for (const folder of libraries) cells.push(duration(await addingMs(readFileSync(path), folder)));
    rows.push(cells);
  }
  printTable("From a new file to a search that includes it", ["", "One document", "Large synthetic library"], rows);
}

async function addingMs(pdf: Buffer, folder: string): Promise<number> {
  const added = emptyDir("scale/added");
  const server = await connectSpecwire([...keywordFlags(folder), "--specs", added]);
  const search = (): Promise<string> => finishIndexing(server).then(() => server.call(SEARCH.name, SEARCH.arguments));
  await search();
  const times: number[] = [];
  while (times.length < ADDITIONS) {
    // Bytes after a PDF's end make it new to the cache.
    writeFileSync(join(added, `${times.length}.pdf`), Buffer.concat([pdf, Buffer.from(randomUUID())]));
    times.push(await milliseconds(search));
  }
  await server.close();
  return median(times);
}
