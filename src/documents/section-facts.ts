import type { Block } from "../model/document.ts";
import type { Piece } from "../model/pieces.ts";
import { parseCaption } from "./conventions.ts";
import { type KeywordStyle, keywordsIn } from "./requirements.ts";

/** What a section holds, for a reader who sees only part of it. */
export interface SectionFacts {
  /** How often each requirement keyword occurs: { shall: 3, "should not": 1 }. */
  requirements: Record<string, number>;
  /** The first few hex values and UUIDs. */
  values: string[];
  valueCount: number;
  /** Labels such as "Table 3.1"; a table without a caption is "table". */
  tables: string[];
  figures: string[];
}

const VALUE = /\b(?:0[xX][\dA-Fa-f]+|[\dA-Fa-f]{8}(?:-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12})\b/g;
const VALUES_KEPT = 8;

export function sectionFacts(blocks: Block[], pieces: Piece[], style: KeywordStyle): SectionFacts {
  const requirements: Record<string, number> = {};
  for (const { text } of pieces.filter((piece) => piece.kind !== "code")) {
    for (const keyword of keywordsIn(text, style)) requirements[keyword] = (requirements[keyword] ?? 0) + 1;
  }
  const values = [...new Set(pieces.flatMap(({ text }) => text.match(VALUE) ?? []))];
  const labels = { table: [] as string[], figure: [] as string[] };
  for (const block of blocks) {
    if (block.kind !== "table" && block.kind !== "figure") continue;
    const caption = parseCaption(block.caption);
    const label = caption ? `${caption.kind === "table" ? "Table" : "Figure"} ${caption.label}` : block.kind;
    labels[caption?.kind ?? block.kind].push(label);
  }
  const { table: tables, figure: figures } = labels;
  return { requirements, values: values.slice(0, VALUES_KEPT), valueCount: values.length, tables, figures };
}
