import * as z from "zod";
import { formatCitation } from "../../model/citation.ts";
import { continuation } from "../../reading/paging.ts";
import type { CitedChange, CitedSide, ComparisonAnswer } from "../../services/compare.ts";
import { joined, noteLines, someOf } from "../../services/wording.ts";
import { csvTable, markdownTable, markdownText } from "../table-export.ts";
import { defineTool } from "../tool.ts";
import { cursorArgument, roleArgument, sectionArgument, specArgument } from "./arguments.ts";
import { pageChars } from "./paging.ts";

const FOLDED = "Name a section that was added or removed to list its plain text too.";
const IGNORED = "Layout, numbering, moves of plain text, pictures, and front and back matter are not compared.";
/** Of each kind, in the summary. */
const MAX_NEWS = 12;
const COLUMNS = [
  "Change",
  "New",
  "Old citation",
  "Old level",
  "Old text",
  "New citation",
  "New level",
  "New text",
  "Difference",
];

export const compareSpecVersions = defineTool({
  name: "compare_spec_versions",
  title: "Compare two versions",
  description: "Lists what changed between two versions, new features and requirements first, although renumbered.",
  effect: "read",
  input: z.object({
    from: specArgument.describe("As hfp@1.8"),
    to: specArgument,
    section: sectionArgument.optional().describe("As named in `to`, or else in `from`"),
    role: roleArgument,
    cursor: cursorArgument,
  }),
  command: { name: "diff", positional: ["from", "to", "section"] },
  examples: [{ from: "lantern service@1.0", to: "lantern service@1.1" }],

  async run({ cursor, ...asked }, context) {
    const { compareSpecs } = await import("../../services/compare.ts");
    return compareSpecs(context, asked, {
      cursor,
      sizeOf: (change) => describeChange(change).length,
      maxChars: pageChars(context),
    });
  },

  render(answer, audience) {
    const { notes, changes } = answer;
    const lines = changes.items.flatMap((change, index) => {
      const opensGroup = index === 0 || groupOf(change) !== groupOf(changes.items[index - 1]!);
      return [opensGroup && `\n${audience.heading(2, groupOf(change))}`, describeChange(change)];
    });
    return joined([
      noteLines(notes),
      titleOf(answer),
      ...summaryOf(answer, audience.most(MAX_NEWS)),
      ...lines,
      continuation(changes),
    ]);
  },
  formats: {
    markdown(answer) {
      const head = [...answer.notes, ...summaryOf(answer, Number.POSITIVE_INFINITY)].map(markdownText);
      const table = markdownTable(COLUMNS, answer.changes.items.map(cellsOf));
      return [`# Changes: ${markdownText(titleOf(answer))}`, ...head, table].join("\n\n");
    },
    csv: ({ changes }) => csvTable(COLUMNS, changes.items.map(cellsOf)),
  },
});

function titleOf({ from, to, scope }: ComparisonAnswer): string {
  return joined([`${from} → ${to}`, scope], ", ");
}

function summaryOf({ counts, news, scope }: ComparisonAnswer, maxNews: number): string[] {
  const totals = Object.entries(counts).map(([kind, amount]) => `${kind}: ${amount}`);
  const folded = !scope && ("section added" in counts || "section removed" in counts) && FOLDED;
  return [
    totals.length > 0 ? `Summary: ${totals.join("; ")}.` : "No changes.",
    ...Object.entries(news).map(
      ([kind, names]) =>
        `New ${kind}s: ${someOf(
          names.map((name) => `“${name}”`),
          maxNews,
        )}.`,
    ),
    joined([IGNORED, folded], " "),
  ];
}

function groupOf({ kind, novelty }: CitedChange): string {
  return novelty ? `New ${novelty.kind}s` : kind.replace(/^./, (first) => first.toUpperCase());
}

function cellsOf({ kind, novelty, before, after, difference }: CitedChange): string[] {
  const cells = (side?: CitedSide): string[] =>
    side ? [formatCitation(side.citation), side.levels.join(", "), side.text] : ["", "", ""];
  return [kind, novelty?.kind ?? "", ...cells(before), ...cells(after), difference?.join(" → ") ?? ""];
}

function describeChange({ kind, before, after, difference }: CitedChange): string {
  const levels = [before, after].map((side) => side?.levels.join(", ") || "no level");
  const line = (side?: CitedSide): string | undefined => side && `${formatCitation(side.citation)}: ${side.text}`;
  const lines = [
    kind === "level changed" && levels.join(" → "),
    line(before),
    line(after),
    difference && `Differs in: “${difference[0]}” → “${difference[1]}”`,
  ];
  return `- ${joined(lines, "\n  ")}`;
}
