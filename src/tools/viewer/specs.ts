/** What the viewer's screens for specifications need beyond the public tools. */
import * as z from "zod";
import { MAX_QUERY_LENGTH } from "../../search/options.ts";
import { documentChoices, listedResult, searchAsTyped } from "../../services/browse.ts";
import { findWindow } from "../../services/find.ts";
import { drawForScreen } from "../../services/pictures.ts";
import { locatePlace } from "../../services/places.ts";
import { viewOutline, viewSection } from "../../services/section-view.ts";
import { sectionArgument, specArgument } from "../specs/arguments.ts";
import { findInSpecs } from "../specs/find-in-specs.ts";
import { doubtNotes, searchNotes, versionNotes } from "../specs/search-notes.ts";
import { viewSpecPage } from "../specs/view-spec-page.ts";
import { defineTool } from "../tool.ts";

const MAX_RESULTS = 20;
const MAX_QUOTE_CHARS = 8000;
const MAX_WINDOW = 500;
const MAX_WIDTH = 4000;

const literalArgument = findInSpecs.input.shape.text;
const placeInput = z.object({
  spec: specArgument,
  section: sectionArgument.optional(),
  page: z.int().min(1).optional(),
  pieces: z
    .string()
    .max(500)
    .regex(/^\d+(?:,\d+)*$/)
    .optional(),
  quote: z.string().max(MAX_QUOTE_CHARS).optional(),
  find: literalArgument.optional(),
  nth: z.int().min(1).optional(),
});

const specChoices = defineTool({
  name: "list_document_choices",
  title: "List the documents",
  description: "The library's documents and the built-in standards, each with a name that means it alone.",
  effect: "read",
  input: z.object({}),
  run: (_, context) => documentChoices(context),
});

const searchResults = defineTool({
  name: "search_as_typed",
  title: "Search for a list",
  description: "The likeliest paragraph or row of each of the best sections, with its place.",
  effect: "read",
  input: z.object({ query: z.string().trim().min(1).max(MAX_QUERY_LENGTH), spec: specArgument.optional() }),
  async run({ query, spec: filter }, context) {
    const { library } = context;
    const found = await searchAsTyped(context, query, filter);
    const hits = found.hits.slice(0, MAX_RESULTS);
    const shown = hits.map(({ spec }) => spec);
    const doubts = doubtNotes(library, found);
    return {
      completedTo: found.query === query ? undefined : found.query,
      doubts,
      notes: [...searchNotes(library, found).filter((note) => !doubts.includes(note)), ...versionNotes(found, shown)],
      results: hits.map((hit) => listedResult(hit, found)),
    };
  },
});

const occurrences = defineTool({
  name: "list_occurrences",
  title: "List occurrences",
  description: "Any stretch of the occurrences of a literal text, each with its place.",
  effect: "read",
  input: z.object({
    text: literalArgument,
    spec: specArgument.optional(),
    offset: z.int().min(0).default(0),
    limit: z.int().min(1).max(MAX_WINDOW),
  }),
  verbatim: ["text"],
  run: (args, context) => findWindow(context, args),
});

const outline = defineTool({
  name: "get_whole_outline",
  title: "The whole outline",
  description: "Every section of a document.",
  effect: "read",
  input: placeInput.pick({ spec: true, page: true }),
  run: (place, context) => viewOutline(context, place),
});

const section = defineTool({
  name: "get_section_blocks",
  title: "A section as blocks",
  description: "A section's paragraphs, lists, tables and figures, with its references as links and a text marked.",
  effect: "read",
  input: placeInput,
  verbatim: ["find", "quote", "section"],
  run: (place, context) => viewSection(context, place),
});

const marks = defineTool({
  name: "locate_marks",
  title: "Where a text is printed",
  description: "The boxes of a place's marked text on the pages of its PDF.",
  effect: "read",
  input: placeInput,
  verbatim: ["find", "quote", "section"],
  run: (place, context) => locatePlace(context, place),
});

const page = defineTool({
  name: "draw_page",
  title: "A page for the screen",
  description: "A page, a figure, or the band from top to bottom, at a width in pixels, with the boxes to highlight.",
  effect: "read",
  input: viewSpecPage.input.extend({
    width: z.int().min(100).max(MAX_WIDTH),
    top: z.number().optional(),
    bottom: z.number().optional(),
  }),
  run({ width, top = 0, bottom = 0, ...query }, context) {
    return drawForScreen(context, query, { width, band: top < bottom ? { top, bottom } : undefined });
  },
});

export const tools = [specChoices, searchResults, occurrences, outline, section, marks, page];
