import type { Command } from "commander";
import { closeRuntime, openRuntime } from "../services/runtime.ts";
import { invoke, type Outcome } from "../tools/invoke.ts";
import { commandAudience } from "./audience.ts";
import { Output } from "./output.ts";
import { type ImageFlags, refuseToReplace, saveImage } from "./save-file.ts";
import { settingsOf } from "./settings.ts";
import { ProgressBar, terminalUser } from "./terminal.ts";

export type CallTool = (tool: string, args: Record<string, unknown>) => Promise<Outcome>;

/** Of a check that ran, and found a fault. */
export const FAILED_STATUS = 2;

/** Gives `work` a way to call tools and print their answers. A failed call makes the exit status 1. */
export async function withSession(
  command: Command,
  work: (call: CallTool) => Promise<unknown>,
  settings = settingsOf(command),
): Promise<void> {
  const runtime = openRuntime({ ...settings, isBrief: true });
  const { format, ...imageFlags } = command.optsWithGlobals<{ format?: string } & ImageFlags>();
  const interruption = new AbortController();
  const { signal } = interruption;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    // Sent again after the clean-up, when it ends the process as usual.
    process.once(name, () => {
      interruption.abort();
      runtime.longLived.close().then(() => process.kill(process.pid, name));
    });
  }
  try {
    await work(async (tool, args) => {
      const bar = new ProgressBar();
      const quit = new AbortController();
      const output = new Output(command, () => quit.abort());
      const outcome = await invoke(tool, args, {
        ...runtime,
        signal: AbortSignal.any([signal, quit.signal]),
        progress: (update) => bar.update(update),
        oneShot: true,
        waitsForIndex: true,
        format,
        user: process.stdin.isTTY ? terminalUser : undefined,
        audience: commandAudience(command, output.isLaidOut),
        printRows(rows) {
          if (process.stdout.isTTY) bar.clear();
          return output.printRows(rows);
        },
      });
      if (quit.signal.aborted) return outcome;
      bar.clear();
      if (outcome.ok && outcome.image) {
        if (imageFlags.output)
          await refuseToReplace(
            imageFlags.output,
            runtime.library.snapshot.specs.map(({ provenance }) => provenance.source?.path),
          );
        const path = await saveImage(outcome.image, imageFlags);
        outcome.text += `\nSaved as ${path}`;
        outcome.data = { ...(outcome.data as object), png: path };
      }
      if (outcome.ok) await output.end(outcome.text, { data: outcome.data, args });
      else await output.fail(outcome.text, outcome.code);
      if (!outcome.ok) process.exitCode = 1;
      else if (outcome.fails) process.exitCode = FAILED_STATUS;
      return outcome;
    });
  } finally {
    await closeRuntime(runtime);
  }
}
