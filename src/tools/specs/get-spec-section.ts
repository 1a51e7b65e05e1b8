import * as z from "zod";
import { formatCitation } from "../../model/citation.ts";
import { getSection, type ReferenceTarget, type ShortList } from "../../services/sections.ts";
import { traceLines } from "../../services/test-wording.ts";
import { joined, noteLines } from "../../services/wording.ts";
import { defineTool } from "../tool.ts";
import { cursorArgument, sectionArgument, specArgument } from "./arguments.ts";

export const getSpecSection = defineTool({
  name: "get_spec_section",
  title: "Read a section",
  description: "Reads a whole section verbatim, with what it refers to and what refers to it.",
  effect: "read",
  input: z.object({
    spec: specArgument.describe("File name, part of one, hfp or hfp@1.7"),
    section: sectionArgument.describe('"4.2.1", "Vol 3, Part F, 3.4.1.1", a title, "Table 3.2" or a test case id'),
    include_subsections: z.boolean().default(true),
    max_chars: z.int().min(500).max(40_000).default(8000),
    cursor: cursorArgument,
  }),
  sizes: ["max_chars"],
  command: { name: "get", positional: ["spec", "section"] },
  examples: [
    { spec: "lantern", section: "4.3" },
    { spec: "lantern service@1.0", section: "Error codes" },
  ],

  run: ({ spec, section, include_subsections, max_chars, cursor }, context) =>
    getSection(context, { spec, section }, { subsections: include_subsections, maxChars: max_chars, cursor }),

  render({ notes, citation, text, totalChars, nextCursor, subsections, references, referredToBy, testCase }, audience) {
    const list = (title: string, { items, more }: ShortList<string>, separator = "; "): string =>
      items.length > 0 ? title + [...items, ...(more > 0 ? [`and ${more} more`] : [])].join(separator) : "";
    const ending = [
      nextCursor &&
        audience.hint(`This goes on (${totalChars} characters in all): call again with cursor "${nextCursor}".`),
      list("Subsections, not shown: ", subsections),
      list("Refers to:\n- ", { ...references, items: references.items.map(describeTarget) }, "\n- "),
      list("Referred to by: ", referredToBy),
    ];
    const head = [
      noteLines(notes),
      audience.heading(2, formatCitation(citation)),
      [citation.title, ...citation.path].join(" > "),
      citation.link,
      ...(testCase ? [`Test case ${testCase.id}`, ...traceLines(testCase)] : []),
    ];
    return joined([joined(head), text || "(No text of its own.)", joined(ending)], "\n\n");
  },
});

function describeTarget({ text, spec, section, title, entry, absentVersion }: ReferenceTarget): string {
  const fetch = joined([spec && `spec "${spec}"`, section && `section "${section}"`], ", ");
  if (absentVersion && !fetch)
    return `${text} → unresolved: it cites version ${absentVersion}, which is not in the library`;
  const remark = joined(
    [!section?.includes(title ?? "") && title, absentVersion && `cites version ${absentVersion}, matched by title`],
    "; ",
  );
  return joined([text, entry, "→", fetch || "not in the library", remark && `(${remark})`], " ");
}
