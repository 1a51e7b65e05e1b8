import { Console } from "node:console";
import { setFlagsFromString } from "node:v8";
import type { Settings } from "../model/settings.ts";
import { closeRuntime, openRuntime, type Runtime } from "../services/runtime.ts";

/**
 * Two standards need a small heap and no optimising compiler. Left to itself, V8 would take 60 MB more, to search
 * 2 ms sooner. Libraries and captures need that speed.
 */
const SMALL_HEAP_FLAGS = "--semi-space-growth-factor=1 --optimize-for-size --no-opt";

interface Lifetime {
  runtime: Runtime;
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
  if (settings.toolsets.join() === "mqtt") setFlagsFromString(SMALL_HEAP_FLAGS);
  const runtime = openRuntime(settings);
  runtime.library.watch();
  const exit = (): void => void closeRuntime(runtime).then(() => process.exit(0));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => drain().then(exit));
  return { runtime, exit };
}
