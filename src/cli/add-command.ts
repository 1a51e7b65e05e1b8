import type { Command } from "commander";
import { documentName } from "../model/citation.ts";
import { SpecwireError } from "../model/errors.ts";
import { count } from "../services/wording.ts";
import { printAnswer } from "./output.ts";
import { settingsOf } from "./settings.ts";

/** A command and no tool: only the user decides what is fetched and what the library holds. */
export function addAddCommand(program: Command): void {
  program
    .command("add")
    .description("put a document in the library")
    .argument("<document>", "a file, a URL, an RFC as in rfc9293, mqtt@3.1.1 or mqtt@5.0")
    .argument("[file]", "for MQTT, a saved copy in place of a download")
    .action(async (what: string, file: string | undefined, _flags, command: Command) => {
      const settings = settingsOf(command);
      if (settings.readOnly)
        throw new SpecwireError("unavailable", "add writes a file.", "Run it without --read-only.");
      const { path, summary, known } = await (await import("../services/add.ts")).addDocument(what, file, settings);
      const { identity, sectionCount: sections } = summary;
      const name = `${documentName(identity)} (${count(sections, "section")})`;
      const text = known ? `${name} is in the library already: ${path}` : `Added ${name}: ${path}`;
      const data = { path, known, ...identity, sections };
      await printAnswer(command, text, data);
    });
}
