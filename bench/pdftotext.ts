/** A cold keyword index beside Poppler's pdftotext, which only extracts the text, one file at a time. */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { emptyDir, folderOf, requireInputs, SHARED, WORK } from "./environment.ts";
import { duration, milliseconds, printTable } from "./measure.ts";
import { connectSpecwire, type Server, timeUntil } from "./servers.ts";

const POLL_MS = 100;
const MS_PER_TICK = 10;

export async function run(sources = [join(SHARED, "corpus"), join(WORK, "documents")]): Promise<void> {
  requireInputs(sources);
  const byName = new Map(sources.flatMap(pdfsIn));
  const folder = folderOf("pdftotext/specs", [...byName.values()]);
  const flags = ["--specs", folder, "--cache-dir", emptyDir("pdftotext/cache"), "--no-semantic"];

  const start = childrenCpuMs();
  const theirs = await milliseconds(async () => {
    for (const path of byName.values()) {
      const { error } = spawnSync("pdftotext", ["-q", path, "-"], { stdio: "ignore" });
      if (error) throw error;
    }
  });
  const theirCpu = childrenCpuMs() - start;
  const ours = await timeUntil(() => connectSpecwire(flags), untilKeywordsWork);
  const ourCpu = childrenCpuMs() - start - theirCpu;
  const row = (label: string, own: number, other: number): string[] => [
    label,
    duration(own),
    duration(other),
    (own / other).toFixed(2),
  ];
  printTable(
    `Indexing ${byName.size} PDFs for keyword search`,
    ["", "specwire", "pdftotext", "Times as long"],
    [row("Wall time", ours, theirs), row("CPU time", ourCpu, theirCpu)],
  );
}

function pdfsIn(folder: string): [name: string, path: string][] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter(({ name }) => /\.pdf$/i.test(name))
    .map(({ name, parentPath }) => [name, join(parentPath, name)]);
}

/** OCR follows, which pdftotext does not do. */
async function untilKeywordsWork(server: Server): Promise<void> {
  while ((await server.call("check_index_status")).startsWith("Indexing keywords")) await sleep(POLL_MS);
  await server.call("search_specifications", { query: "timeout", mode: "bm25" });
}

/** Of all descendants that have ended. Linux only. */
function childrenCpuMs(): number {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1]!.split(" ").slice(13);
  return (Number(user) + Number(system)) * MS_PER_TICK;
}
