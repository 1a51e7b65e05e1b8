/** Bundles the browser's code: dist/ui/ for `specwire ui`, and one page with all inline for MCP Apps. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type InputOptions, type RolldownOutput } from "rolldown";
import { sha256 } from "../src/system/files.ts";
import { modulesIn } from "./third-party-notices.ts";

const APP = "src/ui/app";
const OUTPUT = "dist/ui";
const FONT = "node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";

const options: InputOptions = {
  platform: "browser",
  tsconfig: join(APP, "tsconfig.json"),
  transform: { target: "es2022" },
  // Such as a module of Node's, which a value imported from the server's side has brought along.
  onLog: (level, log, handle) => handle(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log),
};

/** @returns the paths of all that it has bundled */
export async function buildViewer(): Promise<string[]> {
  mkdirSync(OUTPUT, { recursive: true });
  const style = allStyles();
  const bundles = await Promise.all([buildApplication(fontFace() + style), buildMcpApp(style)]);
  return [FONT, ...modulesIn(bundles)];
}

/** The shared sheets come first, so that a screen's own rules win. */
function allStyles(): string {
  const sheets = readdirSync(APP, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".css"));
  const rank = (name: string): number => (name.startsWith("styles") ? 0 : name.startsWith("components") ? 1 : 2);
  const own = sheets.sort().sort((a, b) => rank(a) - rank(b));
  const paths = ["node_modules/uplot/dist/uPlot.min.css", ...own.map((name) => join(APP, name))];
  return paths.map((path) => readFileSync(path, "utf8")).join("\n");
}

/** An MCP host may refuse fonts, and so its page keeps the system's. */
function fontFace(): string {
  const file = writeNamedByContent("inter", ".woff2", readFileSync(FONT));
  return `@font-face { font-family: Inter; font-weight: 100 900; font-display: swap; src: url(${file}); }\n`;
}

async function buildApplication(style: string): Promise<RolldownOutput> {
  const bundle = await build({
    ...options,
    input: { viewer: join(APP, "main.tsx") },
    output: {
      dir: OUTPUT,
      minify: true,
      entryFileNames: "[name]-[hash].js",
      codeSplitting: { groups: [{ name: "shell", tags: ["$initial"] }] },
    },
  });
  const [entry] = bundle.output;
  const page = readFileSync(join(APP, "index.html"), "utf8")
    .replace("viewer.css", writeNamedByContent("viewer", ".css", style))
    .replace("icon.svg", writeNamedByContent("icon", ".svg", readFileSync(join(APP, "icon.svg"), "utf8")))
    .replace("viewer.js", entry.fileName)
    .replace("shell.js", entry.imports[0] ?? entry.fileName);
  writeFileSync(join(OUTPUT, "index.html"), page);
  return bundle;
}

/** A host takes one page of HTML, and loads nothing else. */
async function buildMcpApp(style: string): Promise<RolldownOutput> {
  const input = join(APP, "framed/main.tsx");
  const bundle = await build({ ...options, input, write: false, output: { minify: true, codeSplitting: false } });
  const script = bundle.output[0].code;
  if (/<\/script|<!--/i.test(script)) throw new Error("The MCP App's code would end its script element early.");
  const page = readFileSync(join(APP, "framed/index.html"), "utf8")
    .replace("<style></style>", () => `<style>${style}</style>`)
    .replace("</script>", () => `${script}</script>`);
  writeFileSync("dist/mcp-app.html", page);
  return bundle;
}

function writeNamedByContent(stem: string, extension: string, content: string | Uint8Array): string {
  const name = `${stem}-${sha256(content).slice(0, 8)}${extension}`;
  writeFileSync(join(OUTPUT, name), content);
  return name;
}
