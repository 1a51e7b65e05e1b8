/** `npm run bench highlights DIR`: whether quotes drawn at random from a folder's PDFs are marked where they stand. */
import { join } from "node:path";
import fc from "fast-check";
import { piecesOf } from "../../src/model/pieces.ts";
import type { PageBox } from "../../src/reading/pictures/printed-text.ts";
import type { Place } from "../../src/services/places.ts";
import type { Runs, SectionView, ShownSection } from "../../src/services/section-view.ts";
import { WORK } from "../environment.ts";
import { printTable } from "../measure.ts";
import { startViewerServer, type ViewerServer } from "../viewer-server.ts";
import { lettersOf, wordsUnder } from "./oracle.ts";

type Verdict = "right" | "not found" | "other words" | "too little" | "out of order";

interface Quote {
  place: Place;
  piece: number;
  kind: string;
  /** A paragraph, or a row's cells. */
  texts: string[];
  /** Those of the row above. An equal cell may span both rows, and need not be marked. */
  above?: string[];
}

interface Trial {
  kind: string;
  place: Place;
  verdict: Verdict;
}

const SEED = 1;
/** From each document. */
const DRAWS = { quotes: 16, acrossPages: 2, occurrences: 4 };
/** Of the marked letters, the share in words of the quote; and of the quote's letters, the share marked. */
const NEEDED = { own: 0.9, covered: 0.7 };
const ACROSS_PAGES = "across pages";
/** In points. */
const SAME_LINE = 4;

export async function run(folder: string | undefined): Promise<void> {
  if (!folder) throw new Error("Name a folder: npm run bench highlights DIR");
  const server = await startViewerServer([
    "--specs",
    folder,
    "--cache-dir",
    join(WORK, "highlights-cache"),
    "--no-semantic",
  ]);
  const trials: Trial[] = [];
  const { documents } = await server.call("list_document_choices", {});
  const pdfs = documents.filter(({ file }) => /\.pdf$/i.test(file));
  try {
    for (const { spec } of pdfs) {
      const quotes = await quotesOf(server, spec);
      const across = quotes.filter(({ kind }) => kind === ACROSS_PAGES);
      const drawn = new Set([...draw(quotes, DRAWS.quotes), ...draw(across, DRAWS.acrossPages)]);
      for (const quote of drawn) trials.push(await tryQuote(server, folder, quote));
      const words = quotes.flatMap(({ texts }) => texts.join(" ").match(/\b[a-z]{5,}\b/gi) ?? []);
      for (const word of draw(words, DRAWS.occurrences)) trials.push(await tryOccurrence(server, folder, spec, word));
    }
  } finally {
    server.close();
  }

  const rowOf = (kind: string, own: Trial[]): string[] => {
    const found = own.filter(({ verdict }) => verdict !== "not found");
    const right = found.filter(({ verdict }) => verdict === "right");
    const share = ({ length }: Trial[]): string => `${length} (${((100 * length) / own.length).toFixed(1)}%)`;
    return [kind, String(own.length), share(found), share(right)];
  };
  const kinds = [...new Set(trials.map(({ kind }) => kind))].sort();
  printTable(
    `Highlights in ${pdfs.length} PDFs`,
    ["Kind", "Drawn", "Marked", "Marked rightly"],
    [
      ...kinds.map((kind) =>
        rowOf(
          kind,
          trials.filter((trial) => trial.kind === kind),
        ),
      ),
      rowOf("all", trials),
    ],
  );
  const failed = trials.filter(({ verdict }) => verdict !== "right");
  printTable(
    "The others",
    ["Verdict", "Kind", "Place"],
    failed.map(({ verdict, kind, place }) => [verdict, kind, JSON.stringify(place)]),
  );
}

function draw<T>(items: T[], count: number): T[] {
  if (items.length === 0) return [];
  const places = fc.sample(fc.noBias(fc.nat(items.length - 1)), { seed: SEED, numRuns: count });
  return [...new Set(places)].map((index) => items[index]!);
}

/** Every paragraph, item, row, note and figure that has a letter. */
async function quotesOf(server: ViewerServer, spec: string): Promise<Quote[]> {
  const quotes: Quote[] = [];
  for (let place: Place | undefined = { spec }; place; ) {
    const view: SectionView = await server.call("get_section_blocks", place);
    quotes.push(...view.sections.flatMap(quotesIn));
    place = view.next?.place;
  }
  return quotes.filter(({ texts }) => lettersOf(texts.join()));
}

function quotesIn({ place, blocks }: ShownSection): Quote[] {
  const plain = (runs: Runs): string => runs.map(({ text }) => text).join("");
  const pieces = blocks.flatMap((block): Pick<Quote, "kind" | "texts" | "above">[] => {
    const { kind, page, lastPage = page } = block;
    if (block.kind === "table") {
      const cells = block.rows.map((row) => row.map(({ text }) => plain(text)));
      const rows = cells.map((texts, index) => ({ kind: "row", texts, above: cells[index - 1] }));
      return [...rows, ...block.notes.map((note) => ({ kind: "paragraph or item", texts: [plain(note)] }))];
    }
    if (block.kind === "figure") return [{ kind, texts: [plain(block.text), plain(block.caption)] }];
    if (block.kind === "code")
      return piecesOf([{ kind: "code", page, text: plain(block.text) }]).map(({ text }) => ({ kind, texts: [text] }));
    return [{ kind: lastPage > page ? ACROSS_PAGES : "paragraph or item", texts: [plain(block.text)] }];
  });
  return pieces.map((quote, piece) => ({ ...quote, place, piece }));
}

async function tryQuote(
  server: ViewerServer,
  folder: string,
  { kind, texts, above = [], piece, ...quote }: Quote,
): Promise<Trial> {
  const placeAt = (index: number): Place => ({ ...quote.place, pieces: String(index) });
  const place = placeAt(piece);
  const { boxes, citation } = await server.call("locate_marks", place);
  if (boxes.length === 0) return { kind, place, verdict: "not found" };

  const letters = lettersOf(texts.join(" "));
  const words = wordsUnder(join(folder, citation.file), boxes);
  const own = words.filter((word) => letters.includes(word)).join("").length;
  if (own < NEEDED.own * words.join("").length) return { kind, place, verdict: "other words" };
  const due = lettersOf(texts.filter((text) => !above.includes(text)).join(" "));
  if (own < NEEDED.covered * due.length) return { kind, place, verdict: "too little" };

  // The right words may yet be those of another row or paragraph. Then they are not between its neighbours.
  const boxesAt = async (index: number): Promise<PageBox[]> =>
    index < 0 ? [] : (await server.call("locate_marks", placeAt(index))).boxes;
  const isInOrder = follows(await boxesAt(piece - 1), boxes) && follows(boxes, await boxesAt(piece + 1));
  return { kind, place, verdict: isInOrder ? "right" : "out of order" };
}

async function tryOccurrence(server: ViewerServer, folder: string, spec: string, text: string): Promise<Trial> {
  const { occurrences } = await server.call("list_occurrences", { text, spec, limit: 500 });
  const kind = "occurrence of a word";
  const [index] = draw([...occurrences.keys()], 1);
  if (index === undefined) return { kind, place: { spec, find: text }, verdict: "not found" };
  const { place } = occurrences[index]!;
  const { boxes, citation } = await server.call("locate_marks", place);
  if (boxes.length === 0) return { kind, place, verdict: "not found" };
  const words = wordsUnder(join(folder, citation.file), boxes, true);
  if (!words.join("").includes(lettersOf(text))) return { kind, place, verdict: "other words" };
  return { kind, place, verdict: "right" };
}

/** Whether the second begins after the first does: on a later page, further down, or in a column to its right. */
function follows(first: PageBox[], second: PageBox[]): boolean {
  const [before, after] = [first[0], second[0]];
  if (!before || !after) return true;
  if (before.page !== after.page) return before.page < after.page;
  const bottomOf = (boxes: PageBox[]): number =>
    Math.max(...boxes.filter(({ page }) => page === before.page).map(({ top }) => top));
  // A cell that spans rows stands at the same height in each, so a row may also follow by its last line.
  return (
    after.top > before.top + SAME_LINE || bottomOf(second) > bottomOf(first) + SAME_LINE || after.left >= before.right
  );
}
