import * as z from "zod";
import { formatCitation } from "../../model/citation.ts";
import { continuation } from "../../reading/paging.ts";
import { type ListedTest, traceLines } from "../../services/test-wording.ts";
import { count, joined, noteLines } from "../../services/wording.ts";
import { defineTool } from "../tool.ts";
import { cursorArgument, sectionArgument, specArgument } from "./arguments.ts";
import { pageChars } from "./paging.ts";

export const listSpecTests = defineTool({
  name: "list_spec_tests",
  title: "List test cases",
  description: "Lists the test cases that cite a section, with the ICS items that select them.",
  effect: "read",
  input: z.object({ spec: specArgument, section: sectionArgument.optional(), cursor: cursorArgument }),
  command: { name: "tests", positional: ["spec", "section"] },
  examples: [{ spec: "lantern", section: "4.3" }],

  async run({ cursor, ...asked }, context) {
    const { listTests } = await import("../../services/tests.ts");
    return listTests(context, asked, {
      cursor,
      sizeOf: (test) => describeTest(test).length,
      maxChars: pageChars(context),
    });
  },

  render: ({ notes, of, total, tests }, audience) =>
    joined([
      noteLines(notes),
      `${of}: ${count(total, "test case")}.${total > 0 ? audience.hint(" get_spec_section opens one by its id.") : ""}`,
      ...tests.items.map(describeTest),
      continuation(tests),
    ]),
});

function describeTest(test: ListedTest): string {
  const head = joined([`- ${test.id}`, test.title && `[${test.title}]`, `(${formatCitation(test.citation)})`], " ");
  return joined([head, ...traceLines(test)], "\n  ");
}
