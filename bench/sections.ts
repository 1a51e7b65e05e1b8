/** How well sections are found and read. Tests hold the same measures to their targets. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseHeading } from "../src/documents/conventions.ts";
import { readBookmarks } from "../src/documents/pdf/bookmarks.ts";
import { Pdf } from "../src/documents/pdf/pdfium.ts";
import { readPdf } from "../src/documents/pdf/read-pdf.ts";
import { sha256 } from "../src/system/files.ts";
import { SHARED } from "./environment.ts";
import { holdsFact, readQuestions } from "./evidence.ts";

type Call = (tool: string, args: Record<string, unknown>) => Promise<string>;

/** An answer with all of its further pages. */
export async function allPages(call: Call, tool: string, args: Record<string, unknown>): Promise<string> {
  const cursorIn = (text: string): string | undefined => /call again with cursor "(.*)"/.exec(text)?.[1];
  const pages = [await call(tool, args)];
  for (let cursor = cursorIn(pages[0]!); cursor; cursor = cursorIn(pages.at(-1)!)) {
    pages.push(await call(tool, { ...args, cursor }));
  }
  return pages.join("\n");
}

/** The facts of the questions that are not in the section where their labels put them. */
export async function factsOutsideTheirSections(call: Call): Promise<{ total: number; missed: string[] }> {
  const questions = ["bluetooth", "mqtt"].flatMap((set) => readQuestions(join(SHARED, `eval/${set}.jsonl`)));
  const missed: string[] = [];
  for (const { id, doc, version, evidence } of questions) {
    for (const fact of evidence) {
      const args = { spec: version ? `mqtt@${version}` : (fact.doc ?? doc), section: fact.section };
      const text = await allPages(call, "get_spec_section", args).catch(() => "");
      if (!holdsFact(text, fact)) missed.push(`${id} §${fact.section}`);
    }
  }
  return { total: questions.flatMap(({ evidence }) => evidence).length, missed };
}

export interface HeadingScore {
  file: string;
  /** Numbered bookmarks. */
  wanted: number;
  missed: string[];
  /** Numbered sections that typography gives. */
  found: number;
  /** Those with no bookmark, at a depth that the bookmarks cover. */
  unmatched: string[];
}

/** Reads each bookmarked PDF with its bookmarks hidden. A section is right with the bookmark's number and page. */
export async function scoreHiddenBookmarks(): Promise<HeadingScore[]> {
  const corpus = join(SHARED, "corpus");
  const files = readdirSync(corpus, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".pdf"));
  const distinct = new Map(files.sort().map((file) => [sha256(readFileSync(join(corpus, file))), file]));
  const scores: HeadingScore[] = [];
  for (const file of distinct.values()) {
    const bytes = readFileSync(join(corpus, file));
    const wanted = await numberedBookmarks(bytes);
    if (wanted.length === 0) continue;
    const found = (await readPdf(bytes, { ignoreBookmarks: true })).sections.filter(({ number }) => number);
    const deepest = Math.max(...wanted.map(depthOf));
    const judged = found.filter((section) => depthOf(section) <= deepest);
    scores.push({
      file,
      wanted: wanted.length,
      missed: without(wanted, found),
      found: judged.length,
      unmatched: without(judged, wanted),
    });
  }
  return scores;
}

interface Numbered {
  number: string;
  page: number;
}

async function numberedBookmarks(bytes: Uint8Array): Promise<Numbered[]> {
  const pdf = await Pdf.open(bytes);
  const bookmarks = readBookmarks(pdf).map(({ text, page }) => ({ number: parseHeading(text).number, page }));
  pdf.close();
  return bookmarks.filter(({ number }) => number);
}

/** A bookmark often points at the foot of the page before its heading. */
function without(some: Numbered[], others: Numbered[]): string[] {
  return some
    .filter(({ number, page }) => !others.some((other) => other.number === number && Math.abs(other.page - page) <= 1))
    .map(({ number, page }) => `${number} (p. ${page})`);
}

function depthOf({ number }: Numbered): number {
  return number.split(".").length;
}
