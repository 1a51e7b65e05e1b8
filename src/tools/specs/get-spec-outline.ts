import * as z from "zod";
import type { OutlineRow } from "../../reading/outline.ts";
import { continuation } from "../../reading/paging.ts";
import { getOutline } from "../../services/sections.ts";
import { count, joined, noteLines } from "../../services/wording.ts";
import { defineTool } from "../tool.ts";
import { cursorArgument, sectionArgument, specArgument } from "./arguments.ts";
import { pageChars } from "./paging.ts";

export const getSpecOutline = defineTool({
  name: "get_spec_outline",
  title: "Outline a document",
  description: "Lists the sections of a document, or below one section, with their pages and sizes.",
  effect: "read",
  input: z.object({
    spec: specArgument,
    parent: sectionArgument.optional().describe("A section"),
    depth: z.int().min(1).max(20).default(2),
    cursor: cursorArgument,
  }),
  command: { name: "outline", positional: ["spec", "parent"] },
  examples: [{ spec: "lantern" }, { spec: "lantern", parent: "3.2", depth: 1 }],

  run: ({ cursor, ...asked }, context) =>
    getOutline(context, asked, {
      cursor,
      sizeOf: (row) => describeRow(row, asked.depth).length,
      maxChars: pageChars(context),
    }),

  render({ notes, of, depth, sections }) {
    const rows = sections.items.map((row) => describeRow(row, depth));
    const heading = rows.length > 0 ? `Outline of ${of}. Sizes include subsections.` : `${of} has no subsections.`;
    return joined([noteLines(notes), heading, ...rows, continuation(sections)]);
  },
});

function describeRow({ label, depth, page, chars, subsections }: OutlineRow, deepest: number): string {
  const hidden = depth === deepest && subsections > 0 && count(subsections, "subsection");
  return `${"  ".repeat(depth - 1)}${label} (${joined([page > 0 && `p. ${page}`, `${chars} chars`, hidden], ", ")})`;
}
