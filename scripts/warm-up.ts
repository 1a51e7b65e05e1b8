/** Runs the usual commands once, so that the package holds their compiled code. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { WARM_UP_VARIABLE } from "../src/cli/code-cache.ts";

const COMMANDS = [
  ["search", "when the lamp overheats"],
  ["get", "lantern", "4.3"],
  ["decode", "att", "01 0a 2a 00 05"],
  ["capture", "examples/captures/lamp-pairing.btsnoop"],
  ["capture", "examples/captures/sensor-dropped.pcap"],
  ["serve"],
];
const CLIENT = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "build", version: "1" } };
const REQUESTS = [
  { id: 1, method: "initialize", params: CLIENT },
  { id: 2, method: "tools/list" },
  { id: 3, method: "tools/call", params: { name: "mqtt_spec_search", arguments: { version: "5.0", query: "will" } } },
];

/** One that fails costs only speed, as when optional packages are left out. */
export function warmUp(program: string): void {
  const cacheDir = mkdtempSync(join(tmpdir(), "specwire-warm-up-"));
  const flags = ["--specs", "examples/specs", "--cache-dir", cacheDir, "--offline", "--toolsets", "specs,mqtt,wire"];
  const input = REQUESTS.map((request) => `${JSON.stringify({ jsonrpc: "2.0", ...request })}\n`).join("");
  // V8's flags in NODE_OPTIONS would make the code useless to a run without them.
  const env = { ...process.env, NODE_OPTIONS: "", [WARM_UP_VARIABLE]: "1" };
  for (const command of COMMANDS) spawnSync(process.execPath, [program, ...command, ...flags], { input, env });
  rmSync(cacheDir, { recursive: true, force: true });
}
