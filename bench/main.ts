/** `npm run bench [SUITE…]` prints the tables of docs/benchmarks.md. Run it on an idle machine. */
import { availableParallelism, cpus } from "node:os";
import { CORPUS, MissingInputs, requireInputs } from "./environment.ts";

const SUITES: Record<string, () => Promise<{ run: () => Promise<void> }>> = {
  bluetooth: () => import("./bluetooth.ts"),
  scale: () => import("./scale.ts"),
  "scale-search": async () => ({ run: (await import("./scale.ts")).runSearch }),
  pdftotext: () => import("./pdftotext.ts"),
  "index-growth": () => import("./index-growth.ts"),
  start: () => import("./start.ts"),
  tools: () => import("./tools.ts"),
  "tools-large": async () => ({ run: (await import("./tools.ts")).runLarge }),
  adding: async () => ({ run: (await import("./upkeep.ts")).runAdding }),
  idle: async () => ({ run: (await import("./upkeep.ts")).runIdle }),
  memory: async () => ({ run: (await import("./scale.ts")).runWithEmbeddings }),
  viewer: () => import("./viewer.ts"),
  team: () => import("./team.ts"),
  sections: async () => ({ run: (await import("./reading.ts")).printAccuracy }),
  reading: async () => ({ run: (await import("./reading.ts")).printTimes }),
  "test-cases": () => import("./checklists/test-cases.ts"),
  changes: () => import("./checklists/changes.ts"),
  growth: () => import("./checklists/growth.ts"),
  mqtt: () => import("./mqtt.ts"),
  broker: () => import("./broker.ts"),
  "broker-holding": async () => ({ run: (await import("./broker.ts")).runHolding }),
  conformance: () => import("./conformance.ts"),
  ranking: () => import("./ranking.ts"),
  find: () => import("./find.ts"),
  mcbluetooth: () => import("./radio/contract.ts"),
  radio: () => import("./radio/speed.ts"),
  dump: () => import("./radio/dump.ts"),
  captures: () => import("./captures/against-tshark.ts"),
  paging: () => import("./captures/paging.ts"),
  "capture-growth": () => import("./captures/growth.ts"),
  gigabyte: async () => ({ run: (await import("./captures/against-tshark.ts")).runGigabyte }),
};

const NEED_NO_CORPUS = [
  "growth",
  "index-growth",
  "mcbluetooth",
  "radio",
  "dump",
  "captures",
  "paging",
  "capture-growth",
  "gigabyte",
];

/** These measure the files of a folder, as in `npm run bench decode-depth DIR`, and run only when named. */
const FOLDER_SUITES: Record<string, () => Promise<{ run: (folder: string | undefined) => Promise<void> }>> = {
  verdicts: () => import("./verdicts.ts"),
  highlights: () => import("./highlights/run.ts"),
  formats: () => import("./formats.ts"),
  "first-contact": () => import("./first-contact/run.ts"),
  "decode-depth": () => import("./decode-depth.ts"),
  "folder-speed": () => import("./folder-speed.ts"),
};

const folderSuite = FOLDER_SUITES[process.argv[2] ?? ""];
const names = folderSuite ? [] : process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
const unknown = names.find((name) => !(name in SUITES));
if (unknown) throw new Error(`There is no suite "${unknown}". Use some of: ${Object.keys(SUITES).join(", ")}.`);

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
for (const name of names) {
  try {
    if (!NEED_NO_CORPUS.includes(name)) requireInputs([CORPUS]);
    await (await SUITES[name]!()).run();
  } catch (error) {
    if (!(error instanceof MissingInputs)) throw error;
    console.log(`\nSkipped ${name}. ${error.message}`);
  }
}
if (folderSuite) await (await folderSuite()).run(process.argv[3]);
