/** Libraries of any size with the vocabulary of real specifications. They are made here, and never kept in git. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { type Element, heading, paragraph, table, typesetSpec } from "../scripts/pdf/typeset.ts";
import { syntheticCore } from "../scripts/synthetic-core.ts";
import { readPdf } from "../src/documents/pdf/read-pdf.ts";
import type { Section } from "../src/model/document.ts";
import { writeAtomically } from "../src/system/files.ts";
import { CORPUS, WORK } from "./environment.ts";

/** Gives about 440 pages. */
const CHARS_PER_DOCUMENT = 770_000;
const MAX_SECTION_CHARS = 12_000;
const SECTIONS_PER_CHAPTER = 20;

let realSections: Section[] | undefined;

/** The path of the stand-in for the Core, or of its first pages. Made once, since that takes a minute. */
export async function corePdf(lastPage?: number): Promise<string> {
  const path = join(WORK, "synthetic", lastPage ? `core-${lastPage}.pdf` : "core.pdf");
  if (!existsSync(path)) await writeAtomically(path, await syntheticCore(join(CORPUS, "core-structure"), { lastPage }));
  return path;
}

/** The path of a document of sections drawn at random from the corpus, under a title of its own. */
export async function syntheticDocument(number: number): Promise<string> {
  const path = join(WORK, "synthetic", `synthetic-${number}.pdf`);
  if (existsSync(path)) return path;
  realSections ??= await readCorpus();
  const content: Element[] = [];
  let size = 0;
  const draws = fc.sample(fc.noBias(fc.nat(realSections.length - 1)), { seed: number, numRuns: 3000 });
  for (let index = 0; size < CHARS_PER_DOCUMENT; index++) {
    const section = realSections[draws[index]!]!;
    const [chapter, position] = [Math.floor(index / SECTIONS_PER_CHAPTER) + 1, (index % SECTIONS_PER_CHAPTER) + 1];
    if (position === 1) content.push(heading(`${chapter}`, "Requirements"));
    const elements = elementsOf(section);
    content.push(heading(`${chapter}.${position}`, ascii(section.title)), ...elements);
    size += JSON.stringify(elements).length;
  }
  const title = `Synthetic Specification S${number}`;
  const footer = (page: number, count: number): string[] => [`Page ${page} of ${count}`];
  await writeAtomically(path, await typesetSpec({ title, coverLines: ["Version: v1.0"], footer, content }));
  return path;
}

async function readCorpus(): Promise<Section[]> {
  const sections: Section[] = [];
  for (const name of readdirSync(CORPUS).filter((file) => file.endsWith(".pdf"))) {
    sections.push(...(await readPdf(readFileSync(join(CORPUS, name)))).sections);
  }
  return sections.filter(
    ({ role, blocks }) => role === "body" && blocks.length > 0 && JSON.stringify(blocks).length < MAX_SECTION_CHARS,
  );
}

function elementsOf({ blocks }: Section): Element[] {
  return blocks.flatMap((block): Element[] => {
    if (block.kind !== "table") return block.kind === "figure" ? [] : [paragraph(ascii(block.text))];
    const rows = block.rows.map((row) => row.cells.map((cell) => ascii(cell).slice(0, 300)));
    return block.header.length > 1 && block.header.length < 6 ? [table({ header: block.header.map(ascii), rows })] : [];
  });
}

function ascii(text: string): string {
  return text.replace(/[^ -~]+/g, " ").trim();
}
