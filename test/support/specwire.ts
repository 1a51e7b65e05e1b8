import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll } from "vitest";

export const BIN = resolve("dist/specwire.js");
export const EXAMPLES = resolve("examples/specs");

/** In place of the client's one minute, so that only the test's own limit decides on a busy machine. */
export const PATIENT = { timeout: 900_000 };

const cleanups = [];
afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

/** A new folder holding `files`, removed when the test file ends. */
export function tempDir(files = {}) {
  const dir = realpathSync.native(mkdtempSync(join(tmpdir(), "specwire test ")));
  cleanups.push(() => rmSync(dir, { recursive: true, force: true, maxRetries: 10 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

/** As bare as an MCP client's, with a home of its own, so that no test sees the user's library or the network. */
export function environment(extra) {
  const home = extra.HOME ?? tempDir();
  const windows = process.platform === "win32" && {
    SystemRoot: process.env.SystemRoot,
    USERPROFILE: home,
    LOCALAPPDATA: home,
    TEMP: tmpdir(),
  };
  return { PATH: process.env.PATH, HOME: home, ...windows, HF_HUB_OFFLINE: "1", ...extra };
}

/** The built server behind the official client. */
export async function startServer(args, { env = {}, cwd = tempDir(), clientOptions = {}, bin = BIN } = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [bin, ...args],
    env: environment(env),
    cwd,
  });
  const client = new Client({ name: "test", version: "1" }, clientOptions);
  await client.connect(transport, PATIENT);
  cleanups.push(() => client.close());
  const call = async (name, toolArgs = {}, options = {}) => {
    const result = await client.callTool({ name, arguments: toolArgs }, { ...PATIENT, ...options });
    return { ...result, text: result.content[0].text, isError: result.isError === true };
  };
  return { client, call, pid: transport.pid };
}

/** Starts the built CLI; `done` gives its status and output. With `input: null`, its stdin stays open. */
export function startCli(args, { env = {}, cwd = tempDir(), input = "", bin = BIN } = {}) {
  const child = spawn(process.execPath, [bin, ...args], { env: environment(env), cwd });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);
  return { child, done: new Promise((finish) => child.on("close", (status) => finish({ status, ...output }))) };
}

export function runCli(args, options = {}) {
  return startCli(args, options).done;
}

/** The most memory that a process has held so far. */
export function peakMegabytes(pid) {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}
