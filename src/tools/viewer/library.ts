import * as z from "zod";
import { documentName } from "../../model/citation.ts";
import { SpecwireError } from "../../model/errors.ts";
import { exampleFiles } from "../../services/examples.ts";
import type { Call } from "../../services/runtime.ts";
import { defineTool } from "../tool.ts";

const addDroppedDocument = defineTool({
  name: "add_document",
  title: "Add a document",
  description: "Puts a dropped file in the library, as `specwire add` does.",
  effect: "act",
  input: z.object({ path: z.string() }),
  run: ({ path }, context) => add(path, context),
});

const addExamples = defineTool({
  name: "add_example_documents",
  title: "Add the examples",
  description: "Puts both versions of the example specification in the library.",
  effect: "act",
  input: z.object({}),
  run: async (_, context) => ({
    added: await Promise.all((await exampleFiles("specs")).map(({ path }) => add(path, context))),
  }),
});

async function add(file: string, { settings }: Call): Promise<{ name: string; path: string; known: boolean }> {
  // A new version would change what everyone's agent cites.
  if (settings.http)
    throw new SpecwireError("unavailable", "A team's library is its operator's.", "Ask them to add the file.");
  const { path, known, summary } = await (await import("../../services/add.ts")).addDocument(file, undefined, settings);
  return { name: documentName(summary.identity), path, known };
}

export const tools = [addDroppedDocument, addExamples];
