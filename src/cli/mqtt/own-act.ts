/** What the `mqtt` commands share. */
import type { Command } from "commander";
import { SpecwireError } from "../../model/errors.ts";
import type { Settings } from "../../model/settings.ts";
import { citeError } from "../../services/clauses.ts";
import { type Call, closeRuntime, openRuntime } from "../../services/runtime.ts";
import type { Tool } from "../../tools/tool.ts";
import { commandAudience } from "../audience.ts";
import { Output } from "../output.ts";
import { addToolFlags } from "../tool-commands.ts";

export type SettingsOf = (command: Command) => Settings;

/** As `addToolFlags`. The program has a --broker of its own, so the choice among several is --on. */
export function addBrokerFlags(command: Command, tool: Tool, except: string[]): () => Record<string, unknown> {
  const flagged = addToolFlags(command, tool, [...except, "broker"]);
  command.option("--on <name>", "which broker, where there are several");
  return () => ({ ...flagged(), broker: command.opts().on });
}

/** For work that prints as it goes. Ctrl-C aborts the call's signal and lets it finish; a second one ends it. */
export async function untilInterrupted(
  command: Command,
  settings: Settings,
  work: (call: Call) => Promise<void>,
): Promise<void> {
  command.setOptionValue("pager", false);
  const runtime = openRuntime(settings);
  const interruption = new AbortController();
  const { signal } = interruption;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => interruption.abort());
  const audience = commandAudience(command);
  const call = { ...runtime, signal, progress: () => {}, oneShot: false, waitsForIndex: true, audience };
  try {
    await work(call);
  } catch (error) {
    if (!(error instanceof SpecwireError) && !signal.aborted) throw error;
    const { code = "cancelled" } = error instanceof SpecwireError ? error : {};
    const text = error instanceof SpecwireError ? await citeError(call, error) : "Cancelled.";
    await new Output(command).fail(audience.hint(text), code);
    process.exitCode = 1;
  } finally {
    await closeRuntime(runtime);
  }
}

/** For clauses that are looked up after an interruption. */
export function uninterrupted(call: Call): Call {
  return { ...call, signal: new AbortController().signal };
}

/** A command may run for longer than a tool's call. */
export function secondsOf(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  if (Number(typed) > 0) return Number(typed);
  throw new SpecwireError("bad_input", `--seconds "${typed}" is no time.`, "Give a number above 0.");
}
