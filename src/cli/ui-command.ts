import type { Command } from "commander";
import { SpecwireError } from "../model/errors.ts";
import { absolutePath } from "../system/locations.ts";
import { portOf } from "./serve.ts";
import { settingsOf } from "./settings.ts";

interface UiFlags {
  open: boolean;
  port?: string;
  host?: string;
  allowHost?: string;
}

export function addUiCommand(program: Command): void {
  program
    .command("ui")
    .description("open the viewer in a browser: specifications, captures and brokers")
    .argument("[capture]", "a capture to open")
    // The program takes the flag, so this only describes it.
    .option("--port <number>", "where to listen")
    .option("--no-open", "only print the address")
    .action(async (capture: string | undefined, _flags, command: Command) => {
      const { open, port, host, allowHost } = command.optsWithGlobals<UiFlags>();
      if (host || allowHost)
        throw new SpecwireError("bad_input", "ui serves this machine alone.", "For a team, run `serve --http --ui`.");
      await (await import("../ui/local.ts")).serveLocalViewer(settingsOf(command), {
        opensBrowser: open,
        port: port === undefined ? undefined : portOf(port.trim()),
        token: process.env.SPECWIRE_TOKEN?.trim() || undefined,
        capture: capture && absolutePath(capture),
      });
    });
}
