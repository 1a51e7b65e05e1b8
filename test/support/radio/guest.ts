import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { runCli } from "../specwire.ts";
import { radioCalls } from "./client.ts";
import { labEnvironment } from "./lab.ts";

/**
 * The server inside the guest, for what cannot cross the bridge. It is started by the entry that `config --ssh` prints,
 * and gets no environment at all.
 */
export async function startInGuest({ node = "/usr/local/bin/node", as = "", flags = [] } = {}) {
  const remote = ["--ssh", "lab", "--remote-command", `${as} env -i ${node} /project/dist/specwire.js`];
  const settings = ["--toolsets", "bluetooth", "--no-semantic", "--cache-dir", "/tmp/cache", ...flags];
  const { stdout } = await runCli(["config", "cursor", ...remote, ...settings]);
  const { command, args } = JSON.parse(stdout).mcpServers.specwire;
  // In place of the user's ~/.ssh/config.
  const hosts = ["-F", (await labEnvironment()).LAB_SSH_CONFIG];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: [...hosts, ...args] }), { timeout: 180_000 });
  return radioCalls({ client, pid: undefined });
}
