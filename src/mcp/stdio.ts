import type { McpServerFactory } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Settings } from "../model/settings.ts";
import { beginServing } from "../serving/lifetime.ts";
import { enabledToolsets } from "../tools/catalog.ts";
import { announceChanges } from "./resource-changes.ts";
import { createServer } from "./server.ts";

export function serveOverStdio(settings: Settings): void {
  const { runtime, exit } = beginServing(settings);
  const connect: McpServerFactory = async ({ era }) => {
    const mcp = await createServer(runtime);
    announceChanges(mcp.server, era, await enabledToolsets(settings), runtime);
    return mcp;
  };
  serveStdio(connect, { onerror: (error) => console.error(error.message) });
  // Answers that are already on their way get a moment to leave.
  process.stdin.on("close", () => setTimeout(exit, 200).unref());
  process.stdout.on("error", exit);
}
