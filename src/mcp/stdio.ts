import { Console } from "node:console";
import type { McpServerFactory } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Library } from "../library/library.ts";
import type { Settings } from "../model/settings.ts";
import { enabledToolsets } from "../tools/catalog.ts";
import { LongLived } from "../tools/long-lived.ts";
import { announceChanges } from "./resources.ts";
import { createServer } from "./server.ts";

export function serveOverStdio(settings: Settings): void {
  // Stdout carries the protocol alone, whatever a library logs.
  globalThis.console = new Console(process.stderr);
  const library = new Library(settings);
  const surroundings = { settings, library, longLived: new LongLived() };
  const connect: McpServerFactory = async ({ era }) => {
    const mcp = await createServer(surroundings);
    announceChanges(mcp.server, era, await enabledToolsets(settings), surroundings);
    return mcp;
  };
  serveStdio(connect, { onerror: (error) => console.error(error.message) });
  library.watch();

  const exit = (): void => {
    library.close();
    surroundings.longLived.close().then(() => process.exit(0));
  };
  // Answers that are already on their way get a moment to leave.
  process.stdin.on("close", () => setTimeout(exit, 200).unref());
  process.stdout.on("error", exit);
  process.on("SIGINT", exit).on("SIGTERM", exit).on("SIGHUP", exit);
}
