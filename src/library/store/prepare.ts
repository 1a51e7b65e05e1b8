import { createHash } from "node:crypto";
import { acronymsOf } from "../../documents/acronyms.ts";
import { entriesOf } from "../../documents/entries.ts";
import type { Place } from "../../documents/keys.ts";
import { type KeywordStyle, keywordStyle } from "../../documents/requirements.ts";
import { type SectionFacts, sectionFacts } from "../../documents/section-facts.ts";
import type { Block, Heading, Identity, SpecDocument } from "../../model/document.ts";
import { piecesOf } from "../../model/pieces.ts";
import { embeddingText, splitPassages, tableContext } from "../passages.ts";
import { spacedTerms, termsOf } from "../terms.ts";
import { passageTraits, sectionTraits } from "../traits.ts";

export interface Summary {
  identity: Identity;
  keywordStyle: KeywordStyle;
  acronyms: Record<string, string>;
  /** Has numbered sections, as a specification does and notes about one do not. */
  numbered: boolean;
  pageCount: number;
  firstPage: number;
  /** How many specifications follow it in its file. */
  joinedCount: number;
  sectionCount: number;
  passageCount: number;
  termCount: number;
}

export interface Outline {
  headings: Heading[];
  printedPages: Record<number, string>;
  /** Characters in each section's own text. */
  sizes: number[];
}

export interface StoredSection {
  blocks: Block[];
  facts: SectionFacts;
  /** For each piece, its `spacedTerms`, by which an answer picks the pieces to show. */
  pieceTerms: string[];
}

/** What ranking needs of every passage and section, as numbers that load without parsing. */
export interface Layout {
  passageSection: Int32Array;
  /** A passage's first piece in its section. */
  passageStart: Int32Array;
  /** In terms. */
  passageLength: Int32Array;
  /** TRAIT bits. */
  passageTraits: Int32Array;
  /** The first passage at or after each section, and one more entry for the end. */
  sectionStart: Int32Array;
  /** The section that follows each section's descendants. */
  sectionEnd: Int32Array;
  /** In terms. */
  headingLength: Int32Array;
}

export interface PreparedDocument {
  summary: Summary;
  outline: Outline;
  layout: Layout;
  sections: StoredSection[];
  passageTerms: string[];
  headingTerms: string[];
  entries: Map<string, Place[]>;
  /** The key of each passage's vector; 0 for one that gets none. */
  vectorKeys: Float64Array;
}

export function prepareDocument(document: SpecDocument): PreparedDocument {
  const { identity, pageCount, firstPage = 1, printedPages, sections, joined = [] } = document;
  const pieces = sections.map((section) => piecesOf(section.blocks));
  const pieceTerms = pieces.map((own) => own.map((piece) => spacedTerms(piece.text)));
  const style = keywordStyle(pieces.flat().map((piece) => piece.text));
  const passages: { section: number; start: number; terms: string; length: number; key: number; traits: number }[] = [];
  const sectionStart: number[] = [];
  sections.forEach((section, index) => {
    sectionStart.push(passages.length);
    if (section.role === "contents") return;
    // A heading with no text of its own can still be the answer to its number or title.
    const split = pieces[index]!.length > 0 ? splitPassages(pieces[index]!) : [{ from: 0, to: 0 }];
    for (const passage of split) {
      const context = spacedTerms(tableContext(pieces[index]!, passage));
      const terms = [context, ...pieceTerms[index]!.slice(passage.from, passage.to)].join("").match(/\S+/g) ?? [];
      const key =
        section.role === "body" && passage.to > 0 ? vectorKey(embeddingText(section, pieces[index]!, passage)) : 0;
      const traits =
        sectionTraits(sections, index) | passageTraits(pieces[index]!.slice(passage.from, passage.to), style);
      passages.push({ section: index, start: passage.from, terms: terms.join(" "), length: terms.length, key, traits });
    }
  });
  const sectionEnd = Int32Array.from(sections, (_, index) => index + 1);
  for (let index = sections.length - 1; index >= 0; index--) {
    const { parent } = sections[index]!;
    if (parent >= 0) sectionEnd[parent] = Math.max(sectionEnd[parent]!, sectionEnd[index]!);
  }
  const headingTerms = sections.map((section) => termsOf(section.title));
  const termCount = passages.reduce((sum, passage) => sum + passage.length, 0);
  return {
    summary: {
      identity,
      keywordStyle: style,
      acronyms: acronymsOf(sections),
      numbered: sections.some((section) => section.number),
      pageCount,
      firstPage,
      joinedCount: joined.length,
      sectionCount: sections.length,
      passageCount: passages.length,
      termCount,
    },
    outline: {
      headings: sections.map(({ blocks: _, ...heading }) => heading),
      printedPages,
      sizes: pieces.map((own) => own.reduce((sum, piece) => sum + piece.text.length + 1, 0)),
    },
    layout: {
      passageSection: Int32Array.from(passages, (passage) => passage.section),
      passageStart: Int32Array.from(passages, (passage) => passage.start),
      passageLength: Int32Array.from(passages, (passage) => passage.length),
      sectionStart: Int32Array.from([...sectionStart, passages.length]),
      sectionEnd,
      headingLength: Int32Array.from(headingTerms, (terms) => terms.length),
      passageTraits: Int32Array.from(passages, (passage) => passage.traits),
    },
    sections: sections.map(({ blocks }, index) => ({
      blocks,
      facts: sectionFacts(blocks, pieces[index]!, style),
      pieceTerms: pieceTerms[index]!,
    })),
    passageTerms: passages.map((passage) => passage.terms),
    headingTerms: headingTerms.map((terms) => terms.join(" ")),
    entries: entriesOf(sections, pieces),
    vectorKeys: Float64Array.from(passages, (passage) => passage.key),
  };
}

/** 52 bits of a digest, which a number holds exactly. Equal texts share a vector, across documents too. */
function vectorKey(text: string): number {
  return Number.parseInt(createHash("sha256").update(text).digest("hex").slice(0, 13), 16) || 1;
}
