import * as z from "zod";
import { formatCitation } from "../../model/citation.ts";
import { continuation } from "../../reading/paging.ts";
import type { FoundText } from "../../services/find.ts";
import { count, joined, noteLines, someOf } from "../../services/wording.ts";
import { defineTool } from "../tool.ts";
import { cursorArgument, specArgument } from "./arguments.ts";
import { pageChars } from "./paging.ts";

const MAX_TEXT_LENGTH = 500;
const MAX_COUNTED_DOCUMENTS = 30;

export const findInSpecs = defineTool({
  name: "find_in_specs",
  title: "Find a literal text",
  description: "Lists and counts every occurrence of a literal text, in any case, with section, page and context.",
  effect: "read",
  input: z.object({
    text: z.string().trim().min(1).max(MAX_TEXT_LENGTH),
    spec: specArgument.optional(),
    cursor: cursorArgument,
  }),
  command: { name: "find", positional: ["text"] },
  examples: [{ text: "overheat", spec: "lantern" }],

  async run({ cursor, ...asked }, context) {
    const { findText } = await import("../../services/find.ts");
    return findText(context, asked, {
      cursor,
      sizeOf: (found) => describeOccurrence(found).length,
      maxChars: pageChars(context),
    });
  },

  render({ notes, text, total, searched, documents, occurrences }, audience) {
    const counts = documents.map(({ name, count: amount }) => `${name} (${amount})`);
    const where =
      total === 0
        ? `${count(searched, "document")}. Try a shorter part of it`
        : someOf(counts, audience.most(MAX_COUNTED_DOCUMENTS));
    const summary = `${count(total, "occurrence")} of "${text}" in ${where}.`;
    return joined([noteLines(notes), summary, ...occurrences.items.map(describeOccurrence), continuation(occurrences)]);
  },
});

function describeOccurrence({ citation, context }: FoundText): string {
  return `- ${formatCitation(citation)}: ${context}`;
}
