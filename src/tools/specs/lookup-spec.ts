import * as z from "zod";
import { formatCitation } from "../../model/citation.ts";
import { LOOKUP_KINDS } from "../../reading/lookup/kinds.ts";
import { PAGE_CHARS } from "../../reading/paging.ts";
import { joined, noteLines, shortened } from "../../services/wording.ts";
import { defineTool } from "../tool.ts";
import { specArgument } from "./arguments.ts";

export const lookupSpec = defineTool({
  name: "lookup_spec",
  title: "Look up a value or term",
  description:
    "Gives the table row or definition of a hex value, UUID, AT command, acronym, term, table, figure, requirement " +
    'id or test case, each meaning cited. Bluetooth assigned numbers are built in. Added words narrow: "company 0x004C".',
  effect: "read",
  input: z.object({
    query: z.string().trim().min(1).max(300),
    kind: z.enum(LOOKUP_KINDS).optional(),
    spec: specArgument.optional(),
  }),
  command: { name: "lookup", positional: ["query"] },
  examples: [{ query: "0x81", spec: "lantern" }, { query: "0x2A37" }, { query: "LCP", kind: "term" }],

  run: async (args, context) => (await import("../../services/lookup.ts")).lookUpInLibrary(context, args),

  render({ notes, meanings, left, onlyMentioned, unfitting }, audience) {
    const shown = meanings.map(({ citation, label, text }) => {
      const source = citation.file ? "" : " (built in)";
      return `${audience.heading(2, `${formatCitation(citation)}${source}: ${label}`)}\n${shortened(citation.file ? text : audience.hint(text), audience.most(PAGE_CHARS))}`;
    });
    const allNotes = [
      ...notes,
      ...(onlyMentioned ? ["No table or definition has it; these passages use it."] : []),
      ...(unfitting ? ["Nothing fits all of the query's words; check that one of these is meant."] : []),
    ];
    const more =
      left > 0 &&
      audience.hint(`Other places: ${left}. Give \`spec\`, or add a word from the table's or section's title.`);
    return joined([noteLines(allNotes), ...shown, more], "\n\n");
  },
});
