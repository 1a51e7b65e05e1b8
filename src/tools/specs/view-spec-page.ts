import * as z from "zod";
import { formatCitation } from "../../model/citation.ts";
import { count, joined, noteLines, someOf } from "../../services/wording.ts";
import { defineTool } from "../tool.ts";
import { specArgument } from "./arguments.ts";

const SECTIONS_SHOWN = 12;

export const viewSpecPage = defineTool({
  name: "view_spec_page",
  title: "Show a page or figure",
  description:
    "Shows a PDF page, or one figure or table, as an image. Use it for sequence charts and packet diagrams, which text cannot convey.",
  effect: "read",
  input: z.object({
    spec: specArgument,
    page: z.int().min(1).optional().describe("As citations give it"),
    figure: z.string().trim().min(1).max(300).optional().describe('"Figure 4.2", "Table 3.1" or words of a caption'),
    highlight: z.string().trim().min(1).max(2000).optional().describe("Text to mark"),
  }),
  command: { name: "page", positional: ["spec", "page"] },
  examples: [
    { spec: "lantern", figure: "Figure 3.1" },
    { spec: "lantern", page: 6, highlight: "Lamp Too Hot" },
  ],

  run: async (args, context) => (await import("../../services/pictures.ts")).drawPage(context, args),

  render({ notes, citation, caption, conditions, sections, highlights }, audience) {
    return joined([
      noteLines(notes),
      audience.heading(2, formatCitation(citation)),
      caption ?? `On this page: ${someOf(sections, audience.most(SECTIONS_SHOWN))}`,
      ...conditions,
      citation.link,
      highlights > 0 && `${count(highlights, "place")} highlighted in yellow.`,
    ]);
  },
  image: ({ png }) => png,
});
