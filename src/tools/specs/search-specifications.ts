import * as z from "zod";
import { DEFAULT_MAX_CHARS, MAX_QUERY_LENGTH, MODES, type Mode } from "../../search/options.ts";
import type { AnswerBudget } from "../../search/pack/pack.ts";
import type { Evidence } from "../../search/pack/selection.ts";
import { AGENT, audienceOf } from "../../services/audience.ts";
import type { Ranked } from "../../services/search.ts";
import type { LibraryPlan } from "../../services/search-plans.ts";
import { defineTool } from "../tool.ts";
import { evidenceNotes, isIndexing, searchNotes, versionNotes } from "./search-notes.ts";
import { renderResult, type SearchResult, toResult } from "./search-results.ts";

const CHARS_PER_RESULT = 2000;
const MAX_CHARS = 24_000;
/** The main results and this many related passages tell which notes on versions an answer will need. */
const LIKELY_RELATED = 2;
const SEPARATOR = "\n\n";

export interface SearchAnswer {
  /** The mode that ran, which is `bm25` when `hybrid` has no model. */
  mode: Mode;
  /** The library probably holds no answer. Never set while indexing is unfinished. */
  doubtful: boolean;
  notes: string[];
  results: SearchResult[];
}

export const searchSpecifications = defineTool({
  name: "search_specifications",
  title: "Search the specifications",
  description:
    "Finds the passages of the user's specifications that decide a question, quoted with document, version, section " +
    "and page. Name the specification if you know it (HFP, or HFP 1.7 for an older version). Values, commands, " +
    "identifiers, section numbers and quoted phrases are matched exactly.",
  effect: "read",
  input: z.object({
    query: z.string().trim().min(1).max(MAX_QUERY_LENGTH).describe("A question or keywords; separate its parts with ;"),
    mode: z.enum(MODES).default("hybrid").describe("bm25 matches words, semantic meaning, hybrid both"),
    top_k: z.int().min(1).max(100).default(3).describe("Number of main results"),
    filter_pdfs: z.string().max(2000).optional().describe("Comma-separated parts of file names, or hfp@1.7"),
    max_chars: z.int().min(500).optional().describe("Most characters: 12000 by default, up to 24000"),
  }),
  command: { name: "search", positional: ["query"] },
  examples: [{ query: "what happens when the lamp overheats" }, { query: "0x81", mode: "bm25", top_k: 1 }],

  async run({ query, mode, top_k: topK, filter_pdfs: filter, max_chars }, context): Promise<SearchAnswer> {
    const { searchLibrary } = await import("../../services/search.ts");
    const { library } = context;
    const maxChars = Math.min(
      audienceOf(context).most(MAX_CHARS),
      max_chars ?? Math.max(DEFAULT_MAX_CHARS, CHARS_PER_RESULT * topK),
    );
    let notes: string[] = [];
    const found = await searchLibrary(context, { query, mode, filter, topK }, (ranked) => {
      notes = searchNotes(library, ranked);
      return budgetFor(ranked, notes, topK, maxChars);
    });
    return {
      mode: mode === "hybrid" && library.semantic.obstacle ? "bm25" : mode,
      doubtful: found.doubtful && !isIndexing(library, found),
      notes: [...notes, ...evidenceNotes(found, found.evidence, topK)],
      results: found.evidence.map(toResult),
    };
  },
  render: renderAnswer,
});

function budgetFor(ranked: Ranked<LibraryPlan>, notes: string[], topK: number, maxChars: number): AnswerBudget {
  const leading = ranked.hits.slice(0, topK + LIKELY_RELATED).map(({ spec }) => spec);
  return {
    topK,
    maxChars,
    notesSize: renderNotes([...notes, ...versionNotes(ranked, leading)]).length,
    sizeOf: (evidence) => renderResult(toResult(evidence), topK).length + SEPARATOR.length,
    measure(evidence: Evidence[]) {
      const answer = { notes: [...notes, ...evidenceNotes(ranked, evidence, topK)], results: evidence.map(toResult) };
      return { notesSize: renderNotes(answer.notes).length, totalSize: renderAnswer(answer).length };
    },
  };
}

function renderAnswer({ notes, results }: Pick<SearchAnswer, "notes" | "results">, audience = AGENT): string {
  const shown = results.map((result, index) => renderResult(result, index + 1, audience));
  return [renderNotes(notes), ...shown].filter(Boolean).join(SEPARATOR);
}

function renderNotes(notes: string[]): string {
  return notes.map((note) => `> ${note}`).join("\n");
}
