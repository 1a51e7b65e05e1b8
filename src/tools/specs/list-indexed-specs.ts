import * as z from "zod";
import { documentName } from "../../model/citation.ts";
import { headerLines, rowText } from "../../model/pieces.ts";
import { listDocuments } from "../../services/inventory.ts";
import { count, someOf } from "../../services/wording.ts";
import { defineTool } from "../tool.ts";

export const listIndexedSpecs = defineTool({
  name: "list_indexed_specs",
  title: "List the library",
  description: "Lists the indexed documents with file name, title, version, pages, sections and passages.",
  effect: "read",
  input: z.object({ offset: z.int().min(0).default(0).describe("Documents to skip") }),
  command: { name: "list", positional: [] },
  examples: [{}],

  run: ({ offset }, context) => listDocuments(context, offset),

  render({ total, documents, notes }) {
    const rows = documents.map((document) => {
      const { file, copies, chapters, title, pages, sections, passages } = document;
      const own = chapters ? someOf(chapters, 4) : file;
      const files = copies.length > 0 ? `${own} (same as ${someOf(copies, 3)})` : own;
      return rowText([files, title, documentName(document), ...[pages, sections, passages].map(String)]);
    });
    const head = headerLines(["File", "Title", "Version", "Pages", "Sections", "Passages"]);
    return [`${count(total, "document")} indexed.`, ...(rows.length > 0 ? head : []), ...rows, ...notes].join("\n");
  },
});
