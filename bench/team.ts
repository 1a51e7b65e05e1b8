/** Keyword searches a second for 50 clients over HTTP on loopback, beside the recipe under FastMCP's HTTP server. */
import { spawn } from "node:child_process";
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { CORPUS, emptyDir, recipeCommand, SHARED, WORK } from "./environment.ts";
import { readQuestions } from "./evidence.ts";
import { type Load, postJsonRpc, searchLoad } from "./load.ts";
import { printTable } from "./measure.ts";
import { BIN, served } from "./servers.ts";

const CLIENTS = 50;
const SECONDS = 20;

export async function run(): Promise<void> {
  const queries = readQuestions(join(SHARED, "eval/bluetooth.jsonl")).flatMap(({ terms, question }) => [
    terms,
    question,
  ]);
  const library = emptyDir("team/library");
  cpSync(CORPUS, library, { recursive: true });

  const theirs = await served(
    (port) =>
      spawn(...recipeCommand(CORPUS, join(WORK, "team", "recipe.pickle"), "bm25"), {
        env: {
          ...process.env,
          FASTMCP_TRANSPORT: "http",
          FASTMCP_HOST: "127.0.0.1",
          FASTMCP_PORT: port,
          FASTMCP_STATELESS_HTTP: "true",
        },
        stdio: "ignore",
      }),
    (url) => searchLoad(url, queries, CLIENTS, SECONDS),
  );
  const flags = ["--specs", library, "--cache-dir", emptyDir("team/cache"), "--no-semantic"];
  const [idle, busy] = await served(
    (port) => spawn(process.execPath, [BIN, "serve", "--http", "--port", port, ...flags], { stdio: "ignore" }),
    async (url) => {
      await postJsonRpc(url, "tools/call", { name: "refresh_index" });
      const quiet = await searchLoad(url, queries, CLIENTS, SECONDS);
      // Bytes after a PDF's end change its content, and so have it read again.
      const changing = setInterval(() => appendFileSync(join(library, "MshPRFv1.0.1.pdf"), "\n"), 2000);
      return [quiet, await searchLoad(url, queries, CLIENTS, SECONDS).finally(() => clearInterval(changing))];
    },
  );
  const row = (name: string, { perSecond, errors }: Load): string[] => [
    name,
    perSecond.toFixed(0),
    String(errors.length),
    `${(perSecond / theirs.perSecond).toFixed(1)}x`,
  ];
  const rows = [row("recipe", theirs), row("specwire", idle!), row("specwire, indexing all the while", busy!)];
  printTable(`${CLIENTS} HTTP clients`, ["", "Searches a second", "Errors", "Ratio"], rows);
}
