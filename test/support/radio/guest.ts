import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { radioCalls } from "./client.ts";
import { LAB } from "./lab.ts";

/** The server inside the guest, for what cannot cross the bridge. It gets no environment at all. */
export async function startInGuest({ node = "/usr/local/bin/node", as = [] } = {}) {
  const serve = ["dist/specwire.js", "serve", "--toolsets", "bluetooth", "--no-semantic", "--cache-dir", "/tmp/cache"];
  const args = ["exec", ...as, "env", "-i", node, ...serve];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: LAB, args, env: process.env }), { timeout: 180_000 });
  return radioCalls({ client, pid: undefined });
}
