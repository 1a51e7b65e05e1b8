/** Bundles the program into dist/: a few files load in half the time of its modules. */
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { build, type InputOptions, type Plugin } from "rolldown";
import manifest from "../package.json" with { type: "json" };
import { sha256 } from "../src/system/files.ts";
import { buildViewer } from "./build-viewer.ts";
import { bundleMqtt } from "./bundle-mqtt.ts";
import { writeDeclarations } from "./declarations.ts";
import { modulesIn, writeThirdPartyNotices } from "./third-party-notices.ts";

const READ_WORKER = "src/services/read-worker.ts";

/** A third quicker, for work on the program alone. */
const withLibrary = !process.argv.includes("--no-library");

const ENTRY_POINTS = {
  specwire: "src/cli/main.ts",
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

/** V8 reads a large table faster as JSON than as an object literal. */
const tablesAsText: Plugin = {
  name: "tables-as-text",
  load: {
    filter: { id: /src.protocols.*\.json$/ },
    handler(id) {
      const json = JSON.stringify(JSON.parse(readFileSync(id, "utf8")));
      return { code: `export default /* @__PURE__ */ JSON.parse(${JSON.stringify(json)});`, moduleType: "js" };
    },
  },
};

/** Each decoder is a dynamic import, which would cut what they share into a dozen small files. Earlier groups choose first. */
const CAPTURE_CHUNKS = [
  { name: "assigned-numbers", test: /assigned-numbers.lookup\.ts$/ },
  {
    name: "capture",
    test: /protocols.(?:layer|layout|describe)\.ts$|hci.kinds\.ts$|captures.(?:journal|packet|decoders|link-types|files.format)\.ts$/,
  },
  { name: "capture-files", test: /captures.(?:dissect|tls.key-log)\.ts$|piped-capture\.ts$/ },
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

const options: InputOptions = {
  plugins: [privateZod, withoutDebug, tablesAsText],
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
// Each by itself: what they share would be cut into many small files, which are slow to load.
const bundles = await build(
  Object.entries(ENTRY_POINTS).map(([name, path]) => ({
    ...options,
    input: { [name]: path },
    transform: { ...options.transform, define },
    output: {
      dir: "dist",
      minify: true,
      sourcemap: true,
      sourcemapExcludeSources: true,
      // All that loads at the start is one file. The entry stays out: it awaits code that imports that file.
      codeSplitting: {
        groups: [
          {
            name: `${name}-start`,
            tags: ["$initial" as const],
            test: (id: string) => !id.replaceAll("\\", "/").endsWith(path),
          },
          ...CAPTURE_CHUNKS,
        ],
      },
    },
  })),
);
chmodSync(manifest.bin.specwire, 0o755);
writeThirdPartyNotices([...modulesIn(bundles), ...(await buildViewer())]);
if (withLibrary) writeDeclarations();
await bundleMqtt(format);
