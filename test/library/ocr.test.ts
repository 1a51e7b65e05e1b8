import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test, vi } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { Engine } from "../../src/documents/ocr/engine.ts";
import { Speller } from "../../src/documents/ocr/speller.ts";
import { runCli, startServer, tempDir } from "../support/specwire.ts";

/** The example, with pages 4 to 7 as images of 50 dots to the inch. */
const PART_SCANNED = readFileSync("test/fixtures/documents/Lantern_part_scanned.pdf");
const SAYS_OCR = /Pages 4 to 7: read by OCR/;
const flagsFor = (files) => ["--specs", tempDir(files), "--cache-dir", tempDir(), "--no-semantic"];

test("a command reads scanned pages, and every quote from one says that it is OCR", { timeout: 600_000 }, async () => {
  const flags = flagsFor({ "lantern.pdf": PART_SCANNED });
  const { stdout } = await runCli(["requirements", "lantern", ...flags]);
  expect(stdout).toMatch(/43 requirements \(29 shall, 1 shall not, 5 should, 7 may, 2 conditional\)/);
  expect(stdout).toMatch(SAYS_OCR);
  expect(stdout).toMatch(/§3\.2\.1 Opcodes\n.*The Server shall ignore any octets that \w+ the parameter\./);

  const { call } = await startServer(flags);
  for (const [tool, args] of [
    ["get_spec_section", { spec: "lantern", section: "4.2" }],
    ["search_specifications", { query: "cancel the fade" }],
    ["lookup_spec", { query: "LNTS" }],
    ["check_index_status", {}],
  ] as const) {
    expect((await call(tool, args)).text).toMatch(SAYS_OCR);
  }
  const marked = await call("view_spec_page", { spec: "lantern", page: 6, highlight: "cancel the fade" });
  expect(marked.text).toContain("1 place highlighted");
  expect((await call("get_spec_section", { spec: "lantern", section: "2.2" })).text).not.toMatch(/OCR/);
});

test("without the optional packages, the pages are named as not read", async () => {
  const install = tempDir({ "package.json": '{"type":"module"}' });
  cpSync("dist", join(install, "dist"), { recursive: true });
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(install, "node_modules", name)), { recursive: true });
    symlinkSync(resolve("node_modules", name), join(install, "node_modules", name), "junction");
  }
  const flags = flagsFor({ "lantern.pdf": PART_SCANNED });
  const run = async (...args) => (await runCli([...args, ...flags], { bin: join(install, "dist/specwire.js") })).stdout;
  expect(await run("requirements", "lantern")).toMatch(
    /Pages 4 to 7: only an image, whose text was not read.*: 7 requirements/s,
  );
  expect(await run("index")).toMatch(/Not read: 4 scanned pages of lantern\.pdf\. OCR needs the optional packages/);
});

test.each([
  ["Secticn", 40, "Section"],
  ["Secticn", 95, "Secticn"],
  ["last", 40, "last"],
  ["minimum", 40, "minimum"],
  ["unencrypted", 40, "unencrypted"],
  ["server", 40, "server"],
  ["0xc0de", 40, "0xc0de"],
])("the speller makes of %s, read with confidence %i, %s", (text, confidence, mended) => {
  const speller = new Speller([]);
  speller.learn([{ text: "lost, encrypted, serve, maximum" }]);
  expect(speller.mended({ text, confidence } as never)).toBe(mended);
});

test("an image that Tesseract remarks on neither fails nor prints", async () => {
  const warn = vi.spyOn(console, "warn");
  const engine = await Engine.load();
  const tooNarrow = { width: 2, height: 60, scale: 4, pixels: new Uint8Array(120).map((_, at) => (at % 2 ? 0 : 255)) };
  expect(engine.read(tooNarrow, "word")).toEqual([]);
  expect(warn).not.toHaveBeenCalled();
  engine.close();
  warn.mockRestore();
});
