import { execFileSync } from "node:child_process";
import { copyFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { heading, paragraph, table, typesetSpec } from "../scripts/pdf/typeset.ts";
import { CORPUS, emptyDir, WORK } from "./environment.ts";
import { duration, median, milliseconds, printTable } from "./measure.ts";
import { factsOutsideTheirSections, scoreHiddenBookmarks } from "./sections.ts";
import { BIN, connectSpecwire, type Server } from "./servers.ts";
import { corePdf } from "./synthetic-library.ts";

type Args = Record<string, unknown>;
/** A tool, and its arguments for the first call and for those that follow. */
type Case = [label: string, tool: string, calls: Args[]];

const SMALL = "HRS_SPEC_V10.pdf";
const FILLER_DOCUMENTS = 200;

/** `from` and `to` are two files, since a comparison with the same content has little to do. */
function casesFor(spec: string, other: string, sections: string[], queries: string[], pages: number[]): Case[] {
  return [
    ["Section", "get_spec_section", sections.map((section) => ({ spec, section }))],
    ["Outline", "get_spec_outline", [{ spec }, ...sections.map((parent) => ({ spec, parent }))]],
    ["Lookup", "lookup_spec", queries.map((query) => ({ spec, query }))],
    ["Requirements of a section", "list_spec_requirements", sections.map((section) => ({ spec, section }))],
    [
      "Requirements of all of it",
      "list_spec_requirements",
      ["shall", "should", "may"].map((level) => ({ spec, level })),
    ],
    ["Page image", "view_spec_page", pages.map((page) => ({ spec, page, highlight: "shall" }))],
    [
      "Comparison",
      "compare_spec_versions",
      [undefined, ...sections].map((section) => ({ from: other, to: spec, section })),
    ],
  ];
}

const SMALL_CASES = casesFor(
  SMALL,
  "BAS_SPEC_V10.pdf",
  ["3.1.1", "1.4", "2", "3.2", "3.3.1"],
  ["GATT", "Table 3.1", "ECG", "0x80"],
  [9, 10, 11, 12, 13],
);
const LARGE_CASES = casesFor(
  "core.pdf",
  "shorter.pdf",
  ["Vol 3, Part F, 3.4.1.1", "Vol 4, Part E, 7.8.5", "Vol 6, Part B, 4.4", "Vol 3, Part C, 9.3", "Vol 2, Part C, 4.2"],
  ["ATT_ERROR_RSP", "LE Set Advertising Data", "Authentication Failure", "0x0E"],
  [1505, 300, 2200, 3000, 3800],
);

async function serve(folders: string[]): Promise<Server> {
  const flags = [
    ...folders.flatMap((folder) => ["--specs", folder]),
    "--cache-dir",
    join(WORK, "reading-cache"),
    "--no-semantic",
  ];
  execFileSync(process.execPath, [BIN, "index", ...flags], { stdio: "ignore" });
  const server = await connectSpecwire(flags);
  await server.call("check_index_status");
  return server;
}

/** The first call, and the median of the others, which are for other places. */
async function timeCases(folders: string[], cases: Case[], rounds = 1): Promise<[first: number, later: number][]> {
  const server = await serve(folders);
  const results: [number, number][] = [];
  for (const [, tool, calls] of cases) {
    const times: number[] = [];
    for (const args of Array(rounds).fill(calls).flat()) times.push(await milliseconds(() => server.call(tool, args)));
    results.push([times[0]!, median(times.slice(1))]);
  }
  await server.close();
  return results;
}

/** Each has the acronym and the value that are looked up. */
function fillerPdf(index: number): Promise<Buffer> {
  const content = [
    heading("1", "Errors"),
    paragraph(`Widget ${index} shall answer with one of these.`),
    table({ header: ["Code", "Name"], rows: [["0x80", `Widget ${index} Busy`]], caption: "Table 3.1: Errors" }),
    heading("2", "Acronyms"),
    table({ header: ["Acronym", "Meaning"], rows: [["GATT", "Generic Attribute Profile"]] }),
  ];
  return typesetSpec({ title: `Widget ${index} Specification`, coverLines: ["Version: v1.0"], content });
}

export async function printTimes(): Promise<void> {
  const small = emptyDir("reading-small");
  for (const file of [SMALL, "BAS_SPEC_V10.pdf"]) copyFileSync(join(CORPUS, file), join(small, file));
  const large = emptyDir("reading-large");
  symlinkSync(await corePdf(), join(large, "core.pdf"));
  symlinkSync(await corePdf(3700), join(large, "shorter.pdf"));
  const [ofSmall, ofLarge] = [await timeCases([small], SMALL_CASES), await timeCases([large], LARGE_CASES)];
  printTable(
    "Time of a call",
    ["", "15 pages, first", "Later", "3,900 pages, first", "Later"],
    SMALL_CASES.map(([label], index) => [label, ...[...ofSmall[index]!, ...ofLarge[index]!].map(duration)]),
  );

  const many = emptyDir("reading-many");
  for (let index = 0; index < FILLER_DOCUMENTS; index++)
    writeFileSync(join(many, `widget-${index}.pdf`), await fillerPdf(index));
  const cases: Case[] = [
    ...SMALL_CASES.slice(0, 3),
    ["Lookup without a spec", "lookup_spec", ["0x2A37", "ECG", "Body Sensor Location"].map((query) => ({ query }))],
    ["The same, of what all define", "lookup_spec", ["GATT", "0x80"].map((query) => ({ query }))],
  ];
  const [alone, among] = [await timeCases([small], cases, 100), await timeCases([CORPUS, large, many], cases, 100)];
  printTable(
    "Median time by size of the library",
    ["", "2 documents", `The corpus, two Cores and ${FILLER_DOCUMENTS} more`],
    cases.map(([label], index) => [label, duration(alone[index]![1]), duration(among[index]![1])]),
  );
}

export async function printAccuracy(): Promise<void> {
  const server = await serve([CORPUS]);
  const { total, missed } = await factsOutsideTheirSections(server.call);
  await server.close();
  const scores = await scoreHiddenBookmarks();
  const sum = (of: (score: (typeof scores)[number]) => number): number =>
    scores.reduce((all, score) => all + of(score), 0);
  const share = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
  printTable(
    "Sections",
    ["", "Result"],
    [
      ["Quotes in their section", share(total - missed.length, total)],
      [
        `Found without bookmarks, in ${scores.length} PDFs`,
        share(
          sum((one) => one.wanted - one.missed.length),
          sum((one) => one.wanted),
        ),
      ],
      [
        "Found, but in no bookmark",
        share(
          sum((one) => one.unmatched.length),
          sum((one) => one.found),
        ),
      ],
    ],
  );
  if (missed.length > 0) console.log(`\nNot in their section: ${missed.join(", ")}`);
}
