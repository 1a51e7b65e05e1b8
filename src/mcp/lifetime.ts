import { Console } from "node:console";
import { Library } from "../library/library.ts";
import type { Settings } from "../model/settings.ts";
import { LongLived } from "../tools/long-lived.ts";
import type { Surroundings } from "../tools/tool.ts";

interface Lifetime {
  surroundings: Surroundings;
  /** Undoes what tools left running, and ends the process. */
  exit(): void;
}

/**
 * What a server of either transport starts with and ends by.
 * @param drain lets the calls under way finish when a signal asks the server to stop
 */
export function beginServing(settings: Settings, drain: () => Promise<void> = async () => {}): Lifetime {
  // Stdout carries the protocol alone, whatever a library logs.
  globalThis.console = new Console(process.stderr);
  const library = new Library(settings);
  const surroundings = { settings, library, longLived: new LongLived() };
  library.watch();
  const exit = (): void => {
    library.close();
    surroundings.longLived.close().then(() => process.exit(0));
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => drain().then(exit));
  return { surroundings, exit };
}
