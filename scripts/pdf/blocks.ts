import type { Figure, List, Paragraph, Table } from "./elements.ts";
import { figureStrips } from "./figure.ts";
import type { Strip } from "./flow.ts";
import { listStrips, textStrips } from "./prose.ts";
import { tableStrips } from "./table.ts";

/** The elements that a section's text is made of. */
export type Block = Paragraph | List | Table | Figure;

export function blockStrips(block: Block): Strip[] {
  switch (block.kind) {
    case "paragraph":
      return textStrips(block.text);
    case "list":
      return listStrips(block.items);
    case "table":
      return tableStrips(block);
    case "figure":
      return figureStrips(block);
  }
}
