import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { postJsonRpc } from "./load.ts";
import { milliseconds } from "./measure.ts";

export const BIN = resolve("dist/specwire.js");
const START_LIMIT_MS = 600_000;
const POLL_MS = 50;
const TIMEOUT_MS = 3_600_000;

export interface Server {
  call(tool: string, args?: Record<string, unknown>): Promise<string>;
  close(): Promise<void>;
  client: Client;
  pid: number;
}

/** Any stdio server behind the official client, so that we and the peers are timed alike. */
export async function connect(command: string, args: string[], env: Record<string, string> = {}): Promise<Server> {
  const inherited = process.env as Record<string, string>;
  const transport = new StdioClientTransport({ command, args, env: { ...inherited, ...env }, stderr: "ignore" });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport, { timeout: TIMEOUT_MS });
  return {
    async call(name, toolArgs = {}) {
      const result = await client.callTool({ name, arguments: toolArgs }, { timeout: TIMEOUT_MS });
      const text = result.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
      if (result.isError) throw new Error(`${name} ${JSON.stringify(toolArgs)}: ${text}`);
      return text;
    },
    close: () => client.close(),
    client,
    pid: transport.pid!,
  };
}

export function connectSpecwire(args: string[], env: Record<string, string> = {}): Promise<Server> {
  return connect(process.execPath, [BIN, "serve", ...args], env);
}

/** From the start of a server to the end of `work`. */
export async function timeUntil(
  start: () => Promise<Server>,
  work: (server: Server) => Promise<unknown>,
): Promise<number> {
  let server: Server | undefined;
  try {
    return await milliseconds(async () => {
      server = await start();
      await work(server);
    });
  } finally {
    await server?.close();
  }
}

export async function finishIndexing(server: Server): Promise<void> {
  let status = "";
  do status = await server.call("refresh_index");
  while (status.startsWith("Indexing"));
  if (!status.includes("up to date") || /^Failed|Could not download/m.test(status)) throw new Error(status);
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Runs an HTTP server for as long as `work` takes. */
export async function served<T>(start: (port: string) => ChildProcess, work: (url: string) => Promise<T>): Promise<T> {
  const port = await freePort();
  const server = start(String(port));
  const url = `http://127.0.0.1:${port}/mcp`;
  try {
    const deadline = performance.now() + START_LIMIT_MS;
    while (!(await postJsonRpc(url, "ping", {}).catch(() => ""))) {
      if (server.exitCode !== null || performance.now() > deadline)
        throw new Error(`${server.spawnfile} did not start.`);
      await sleep(POLL_MS);
    }
    return await work(url);
  } finally {
    server.kill();
  }
}
