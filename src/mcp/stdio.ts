import { Console } from "node:console";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Library } from "../library/library.ts";
import type { Settings } from "../model/settings.ts";
import { createServer } from "./server.ts";

export function serveOverStdio(settings: Settings): void {
  // Stdout carries the protocol alone, whatever a library logs.
  globalThis.console = new Console(process.stderr);
  const library = new Library(settings);
  serveStdio(() => createServer(library), { onerror: (error) => console.error(error.message) });
  library.watch();

  const exit = (): void => {
    library.close();
    process.exit(0);
  };
  // Answers that are already on their way get a moment to leave.
  process.stdin.on("close", () => setTimeout(exit, 200).unref());
  process.stdout.on("error", exit);
  process.on("SIGINT", exit).on("SIGTERM", exit);
}
