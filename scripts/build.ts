/** Bundles the program into dist/: a few files load in half the time of its modules. */

import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type BuildOptions, build, type InputOptions, type OutputOptions, type Plugin } from "rolldown";
import manifest from "../package.json" with { type: "json" };
import { sha256 } from "../src/system/files.ts";
import { buildViewer } from "./build-viewer.ts";
import { bundleMqtt } from "./bundle-mqtt.ts";
import { writeDeclarations } from "./declarations.ts";
import { modulesIn, writeThirdPartyNotices } from "./third-party-notices.ts";
import { warmUp } from "./warm-up.ts";

const LARGE_TABLE_CHARS = 50_000;
const READ_WORKER = "src/services/read-worker.ts";

/** For work on the program alone, leaving out the library and the warm-up is twice as quick. */
const withLibrary = !process.argv.includes("--no-library");

const ENTRY_POINTS = {
  "read-process": "src/library/indexing/read-process.ts",
  "read-worker": READ_WORKER,
  "render-worker": "src/reading/pictures/render-worker.ts",
  "capture-worker": "src/services/captures/worker.ts",
  "capture-index-worker": "src/services/captures/index-worker.ts",
  "embed-process": "src/library/indexing/embed-process.ts",
  ...(withLibrary ? { index: "src/index.ts" } : {}),
  // It needs the build's index format, and is no part of a package.
  ...(process.argv.includes("--fit") ? { "fit-ranking": "scripts/fit-ranking.ts" } : {}),
};

/** zod keeps its settings in globals, which a program that imports specwire would share with its own zod. */
const privateZod: Plugin = {
  name: "private-zod",
  transform: {
    filter: { id: /zod.v4.core.(?:core|registries)\.js$/ },
    handler: (code) => ({ code: code.replaceAll("globalThis", "import.meta"), map: null }),
  },
};

/** With DEBUG set, MQTT.js and its packet writer would print a broker's credentials. */
const withoutDebug: Plugin = {
  name: "without-debug",
  load: {
    filter: { id: /node_modules.debug.src.index\.js$/ },
    handler: () => "module.exports = () => () => {};",
  },
};

const tablesAsText: Plugin = {
  name: "tables-as-text",
  load: {
    filter: { id: /src.protocols.*\.json$/ },
    handler: (id) => ({ code: `export default ${tableCode(JSON.parse(readFileSync(id, "utf8")))};`, moduleType: "js" }),
  },
};

/** V8 reads a table faster as JSON than as an object literal, and fastest in ASCII. A large one's parts wait until used. */
function tableCode(table: object): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(table).replace(/[^ -~]/g, escaped);
  if (json.length < LARGE_TABLE_CHARS || Array.isArray(table))
    return `/* @__PURE__ */ JSON.parse(${JSON.stringify(json)})`;
  const getters = Object.entries(table).map(([name, part]) => {
    const key = JSON.stringify(name);
    return `get ${key}() { return Object.defineProperty(this, ${key}, { value: ${tableCode(part)} })[${key}]; }`;
  });
  return `{ ${getters.join(", ")} }`;
}

/** Each decoder is a dynamic import, which would cut what they share into a dozen small files. Earlier groups choose first. */
const CAPTURE_CHUNKS = [
  { name: "assigned-numbers", test: /assigned-numbers.lookup\.ts$/ },
  {
    name: "capture",
    test: /protocols.(?:layer|layout|describe)\.ts$|hci.kinds\.ts$|captures.(?:journal|packet|decoders|link-types|files.format)\.ts$/,
  },
  { name: "clauses", test: /services.clauses\.ts$/ },
  { name: "capture-files", test: /captures.(?:dissect|tls.key-log|reports)\.ts$|piped-capture\.ts$/ },
  {
    name: "bluetooth-link",
    test: /bluetooth.(?:channels|peers|advertising|common-fields|refusals|monitor-records|link-settings)\.ts$/,
  },
  { name: "hid-reports", test: /bluetooth.(?:hid.reports|hid-devices)\.ts$/ },
  { name: "fixed-channels", test: /captures.bluetooth.(?:attributes|le-pairing)\.ts$/ },
  { name: "mqtt-packets", test: /protocols.mqtt.wire.decode\.ts$/ },
  {
    name: "network",
    test: /captures.(?:network.network|(?:tls|websocket).connection|mqtt.flow|mqtt-sn.sessions)\.ts$/,
  },
];

const MODULES: OutputOptions = { entryFileNames: "[name].mjs", chunkFileNames: "[name]-[hash].mjs" };
const COMMON_JS: OutputOptions = { format: "cjs", strict: true, dynamicImportInCjs: false };

const options: InputOptions = {
  plugins: [withoutDebug, tablesAsText],
  platform: "node",
  // ws tries the last two, and does without them.
  external: [
    ...Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
    "bufferutil",
    "utf-8-validate",
  ],
  transform: { target: "node20" },
};

/** Any change to the code that reads documents gives a new index, with no version number to remember. */
async function indexFormat(): Promise<string> {
  const { output } = await build({
    ...options,
    input: READ_WORKER,
    output: { minify: true, codeSplitting: false },
    write: false,
  });
  return sha256(output[0].code + manifest.dependencies["@embedpdf/pdfium"]).slice(0, 12);
}

const format = await indexFormat();
const define = { BUILD: JSON.stringify({ version: manifest.version, indexFormat: format }) };
rmSync("dist", { recursive: true, force: true });

function bundle(name: string, path: string, output: OutputOptions): BuildOptions {
  // All that loads at the start is one file. The entry stays out: it may await code that imports that file.
  const start = {
    name: `${name}-start`,
    tags: ["$initial" as const],
    test: (id: string) => !id.replaceAll("\\", "/").endsWith(path),
  };
  return {
    ...options,
    input: { [name]: path },
    plugins: [name === "index" && privateZod, options.plugins],
    transform: { ...options.transform, define },
    output: {
      dir: "dist",
      minify: true,
      // V8 then holds the source in one byte a character.
      charset: "ascii",
      sourcemap: true,
      sourcemapExcludeSources: true,
      codeSplitting: { groups: [start, ...CAPTURE_CHUNKS] },
      ...output,
    },
  };
}

// Each by itself: what they share would be cut into many small files, which are slow to load.
const bundles = await build([
  // V8 keeps the compiled code of scripts alone, and so the launcher runs this one as CommonJS.
  bundle("cli", "src/cli/main.ts", { ...COMMON_JS, entryFileNames: "[name]-[hash].js" }),
  ...Object.entries(ENTRY_POINTS).map(([name, path]) => bundle(name, path, MODULES)),
]);
await build({
  ...options,
  input: "src/cli/launch.ts",
  transform: { ...options.transform, define: { CLI_BUNDLE: JSON.stringify(`./${bundles[0]!.output[0].fileName}`) } },
  output: { ...COMMON_JS, file: manifest.bin.specwire },
});
// The launcher's name ends in .js, and Node's loader of ES modules would add a tenth to every start.
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
chmodSync(manifest.bin.specwire, 0o755);
writeThirdPartyNotices([...modulesIn(bundles), ...(await buildViewer())]);
if (withLibrary) writeDeclarations();
await bundleMqtt(format);
if (withLibrary) warmUp(manifest.bin.specwire);
