/** Bundles the program into dist/: one file loads in half the time of its modules. */
import { chmodSync, rmSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { sha256 } from "../src/system/files.ts";
import { bundleMqtt } from "./bundle-mqtt.ts";

const READ_WORKER = "src/library/indexing/read-worker.ts";

const options: BuildOptions = {
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  minify: true,
  outdir: "dist",
  external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
  // CommonJS packages in an ES bundle need a `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
  },
  logLevel: "warning",
};

/** Any change to the code that reads documents gives a new index, with no version number to remember. */
async function indexFormat(): Promise<string> {
  const { outputFiles } = await build({ ...options, entryPoints: [READ_WORKER], write: false });
  return sha256(outputFiles![0]!.text + manifest.dependencies["@embedpdf/pdfium"]).slice(0, 12);
}

const format = await indexFormat();
rmSync("dist", { recursive: true, force: true });
await build({
  ...options,
  splitting: true,
  sourcemap: true,
  sourcesContent: false,
  entryPoints: {
    specwire: "src/cli/main.ts",
    "read-process": "src/library/indexing/read-process.ts",
    "read-worker": READ_WORKER,
    "render-worker": "src/reading/pictures/render-worker.ts",
    "capture-worker": "src/tools/wire/capture-worker.ts",
    "embed-process": "src/library/indexing/embed-process.ts",
    // It needs the build's index format, and is no part of a package.
    ...(process.argv.includes("--fit") ? { "fit-ranking": "scripts/fit-ranking.ts" } : {}),
  },
  define: { BUILD: JSON.stringify({ version: manifest.version, indexFormat: format }) },
});
chmodSync(manifest.bin.specwire, 0o755);
await bundleMqtt(format);
