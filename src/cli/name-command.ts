import type { Command } from "commander";
import { SpecwireError } from "../model/errors.ts";
import { closeRuntime, openRuntime } from "../services/runtime.ts";
import { printAnswer } from "./output.ts";
import { settingsOf } from "./settings.ts";

/** A command and no tool: only the user decides what a document is cited as. */
export function addNameCommand(program: Command): void {
  program
    .command("name")
    .description("correct a document's name and version, in the library's specwire.json")
    .argument("<file>", "a file of the library, or a folder or zip whose files are one document")
    .argument("[name]", "as in pbap@1.2")
    .option("--remove", "go back to the name that the document gives itself")
    .action(async (file: string, name: string | undefined, { remove = false }, command: Command) => {
      const settings = settingsOf(command);
      if (settings.readOnly)
        throw new SpecwireError("unavailable", "name writes a file.", "Run it without --read-only.");
      if (remove === (name !== undefined)) {
        throw new SpecwireError("bad_input", "Give either a name or --remove.", "As in: specwire name FILE pbap@1.2");
      }
      const runtime = openRuntime(settings);
      try {
        const naming = await (await import("../services/name-document.ts")).nameDocument(runtime.library, file, name);
        await printAnswer(
          command,
          `${naming.file} is now ${naming.name ?? "unnamed"}. Recorded in ${naming.recordedIn}.`,
          naming,
        );
      } finally {
        await closeRuntime(runtime);
      }
    });
}
