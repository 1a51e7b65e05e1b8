/** Comparisons, checklists and test cases, each whole. `text` and `kinds` are for an export of what a screen shows. */
import * as z from "zod";
import type { ListPage } from "../../reading/paging.ts";
import { specArgument } from "../specs/arguments.ts";
import { compareSpecVersions } from "../specs/compare-spec-versions.ts";
import { listSpecRequirements } from "../specs/list-spec-requirements.ts";
import { listSpecTests } from "../specs/list-spec-tests.ts";
import { defineTool } from "../tool.ts";
import { filterChanges, filterRequirements, sectionKey } from "./list-filters.ts";

const WHOLE = { sizeOf: () => 0, maxChars: Number.POSITIVE_INFINITY };
const CURSOR = { cursor: true } as const;
const text = z.string().max(1000).optional();

const listFilterChoices = defineTool({
  name: "list_filter_choices",
  title: "List a document's roles and sections",
  description: "Gives the roles and the upper sections by which a list can be narrowed.",
  effect: "read",
  input: z.object({ spec: specArgument }),
  run: async ({ spec }, call) => (await import("../../services/filter-choices.ts")).filterChoices(call, spec),
});

const wholeComparison = defineTool({
  name: "list_all_changes",
  title: "Compare two versions, whole",
  description: "Gives every change between two versions, uncut.",
  effect: "read",
  input: compareSpecVersions.input.omit(CURSOR).extend({ kinds: z.array(z.string()).default([]), text }),
  verbatim: ["text"],
  async run({ kinds, text, ...asked }, call) {
    const answer = await (await import("../../services/compare.ts")).compareSpecs(call, asked, WHOLE);
    const items = filterChanges(answer.changes.items, kinds, text);
    const notes = [...answer.notes, ...filterNotes(items, answer.changes, [...kinds, text])];
    return { ...answer, notes, changes: { items, left: 0 } };
  },
  formats: compareSpecVersions.formats,
});

const wholeChecklist = defineTool({
  name: "list_all_requirements",
  title: "List requirements, whole",
  description: "Gives every requirement of a document or section, and the test cases of each section.",
  effect: "read",
  input: listSpecRequirements.input.omit(CURSOR).extend({ text }),
  verbatim: ["text"],
  async run({ text, ...asked }, call) {
    const { listRequirements } = await import("../../services/requirements.ts");
    const answer = await listRequirements(call, { ...asked, withTests: true }, WHOLE);
    const kept = filterRequirements(answer.requirements.items, text);
    // An export repeats a section's test cases in each of its rows. A screen needs them once.
    const items = call.format ? kept : kept.map(({ tests: _, ...requirement }) => requirement);
    return {
      ...answer,
      notes: [...answer.notes, ...filterNotes(items, answer.requirements, [text])],
      requirements: { items, left: 0 },
      testsBySection: Object.fromEntries(kept.map(({ citation, tests }) => [sectionKey(citation), tests])),
    };
  },
  formats: listSpecRequirements.formats,
});

const wholeTestList = defineTool({
  name: "list_all_tests",
  title: "List test cases, whole",
  description: "Gives every test case that cites a document or section.",
  effect: "read",
  input: listSpecTests.input.omit(CURSOR),
  run: async (asked, call) => (await import("../../services/tests.ts")).listTests(call, asked, WHOLE),
});

function filterNotes(kept: unknown[], all: ListPage<unknown>, filters: (string | undefined)[]): string[] {
  if (kept.length === all.items.length) return [];
  return [
    `Only ${kept.length} of ${all.items.length} are listed, by the filter: ${filters.filter(Boolean).join(", ")}.`,
  ];
}

export const tools = [listFilterChoices, wholeComparison, wholeChecklist, wholeTestList];
