import * as z from "zod";
import { formatCitation, formatPages } from "../../model/citation.ts";
import { continuation, PAGE_CHARS } from "../../reading/paging.ts";
import { AGENT } from "../../services/audience.ts";
import type { ListedRequirement } from "../../services/requirements.ts";
import { count, joined, noteLines, shortened } from "../../services/wording.ts";
import { defineTool } from "../tool.ts";
import { cursorArgument, roleArgument, sectionArgument, specArgument } from "./arguments.ts";
import { csvChecklist, markdownChecklist } from "./checklist.ts";
import { pageChars } from "./paging.ts";

/** Room for the heading that a section's first requirement brings. */
const HEADING_SHARE = 40;

export const listSpecRequirements = defineTool({
  name: "list_spec_requirements",
  title: "List requirements",
  description:
    "Lists each normative sentence and M/O/C table cell of a document or section, with id, level, condition and citation.",
  effect: "read",
  input: z.object({
    spec: specArgument,
    section: sectionArgument.optional(),
    level: z.enum(["shall", "should", "may", "conditional"]).optional().describe("shall includes must and shall not"),
    role: roleArgument,
    cursor: cursorArgument,
  }),
  command: { name: "requirements", positional: ["spec", "section"] },
  examples: [{ spec: "lantern", section: "4.3", level: "shall" }],

  async run({ cursor, ...asked }, context) {
    const { listRequirements } = await import("../../services/requirements.ts");
    return listRequirements(
      context,
      { ...asked, withTests: context.format !== undefined },
      {
        cursor,
        sizeOf: (requirement) => describeRequirement(requirement).length + HEADING_SHARE,
        maxChars: pageChars(context),
      },
    );
  },

  render({ notes, of, total, byLevel, requirements }, audience) {
    const levels = Object.entries(byLevel).map(([level, amount]) => `${amount} ${level}`);
    let heading = "";
    const lines = requirements.items.flatMap((requirement) => {
      const { citation } = requirement;
      const own = `${formatCitation({ ...citation, page: 0, unnumbered: "" })} ${citation.unnumbered ?? citation.path.at(-1)!.replace(/^\S+ /, "")}`;
      const isNew = own !== heading;
      heading = own;
      return [isNew && `\n${audience.heading(2, own)}`, describeRequirement(requirement, audience)];
    });
    const summary = `${of}: ${count(total, "requirement")}${total > 0 ? ` (${levels.join(", ")})` : ""}.`;
    return joined([noteLines(notes), summary, ...lines, continuation(requirements)]);
  },
  formats: {
    markdown: ({ of, requirements, notes }) => markdownChecklist(of, requirements.items, notes),
    csv: ({ requirements }) => csvChecklist(requirements.items),
  },
});

function describeRequirement(
  { id, levels, citation, text, items = [], condition, leadIn }: ListedRequirement,
  audience = AGENT,
): string {
  const lines = [
    `- ${id} [${joined([...levels, citation.page > 0 && formatPages(citation)], ", ")}] ${text}`,
    ...items,
    leadIn && `Under: ${leadIn}`,
    condition && `Condition: ${condition}`,
  ];
  return shortened(joined(lines, "\n  "), audience.most(PAGE_CHARS / 2));
}
