import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { beforeAll, describe, expect, test } from "vitest";
import type { Spec } from "../../src/library/spec.ts";
import { Renderer } from "../../src/reading/pictures/renderer.ts";
import { sha256 } from "../../src/system/files.ts";
import { endlessPdf } from "../support/pdfs.ts";
import { EXAMPLES, runCli, startServer, tempDir } from "../support/specwire.ts";

const flags = ["--specs", EXAMPLES, "--cache-dir", tempDir(), "--no-semantic"];
let call = null;
beforeAll(async () => {
  await runCli([...flags, "index"]);
  ({ call } = await startServer(flags));
});

describe("choosing the document", () => {
  test("the newest version answers and names the others, unless one is named or pinned", async () => {
    const args = { spec: "lantern", section: "Overheating" };
    expect((await call("get_spec_section", args)).text).toMatch(
      /Also there: Lantern Service@1.0.\n## Lantern Service 1.1, §4.3.1/,
    );
    expect((await call("get_spec_section", { ...args, spec: "v1.0" })).text).toMatch(/^## Lantern Service 1.0, §4.2.1/);
    const pinned = await runCli([...flags, "--pin", "lantern service@1.0", "get", "lantern", "Overheating"]);
    expect(pinned.stdout).toContain("## Lantern Service 1.0, §4.2.1");
  });

  test("part of a name takes a version too", async () => {
    expect((await call("get_spec_outline", { spec: "lantern@1.0" })).text).toContain("Outline of Lantern Service 1.0");
    expect((await call("get_spec_outline", { spec: "lantern@1.2" })).isError).toBe(true);
  });

  test("a version that is not there is not replaced by another", async () => {
    const answer = await call("get_spec_outline", { spec: "lantern service@2.0" });
    expect(answer).toMatchObject({ isError: true, text: expect.stringContaining("Lantern_Service_v1.1.pdf") });
  });
});

test("a section comes with page marks, its references and its referrers", async () => {
  const { text } = await call("get_spec_section", { spec: "lantern", section: "§3.2" });
  expect(text).toContain("### 3.2.2 Procedure flow\n[p. 5]");
  expect(text).toContain('- Table 2.1 → section "2.3" (Error codes)');
  expect(text).toContain("Referred to by: 3.1.2 Notifications");
});

test("a cursor works in another process", async () => {
  const { text } = await call("get_spec_section", { spec: "lantern", section: "4", max_chars: 500 });
  const [, cursor] = /cursor "(.*)"/.exec(text);
  const { stdout } = await runCli([...flags, "get", "lantern", "4", "--cursor", cursor]);
  expect([text, stdout].map((page) => [page.includes("Power-up"), page.includes("Link loss")])).toEqual([
    [true, false],
    [false, true],
  ]);
});

test("an outline gives pages and sizes", async () => {
  const { text } = await call("get_spec_outline", { spec: "lantern", parent: "4", depth: 1 });
  expect(text).toMatch(/^4\.3 Thermal protection \(p\. 6, \d+ chars, 2 subsections\)$/m);
});

test("assigned numbers answer with an empty library, and a miss is an error", async () => {
  const empty = await startServer(["--no-semantic"]);
  expect((await empty.call("lookup_spec", { query: "2a19" })).text).toMatch(
    /^## Assigned Numbers \d{4}-.*Battery Level/s,
  );
  expect(await empty.call("lookup_spec", { query: "limescale" })).toMatchObject({ isError: true });
});

test("a checklist holds every requirement of the level", async () => {
  const { text } = await call("list_spec_requirements", { spec: "lantern", level: "shall" });
  const { stdout } = await runCli([...flags, "requirements", "lantern", "--level", "shall", "--format", "csv"]);
  const rows = stdout.trim().split("\n").slice(1);
  expect(text).toContain(`: ${rows.length} requirements`);
  expect(rows.filter((row) => !/^"[^"]+","[^"]*shall/.test(row))).toEqual([]);
});

test("a comparison keeps to a section, under its old number too", async () => {
  const versions = { from: "lantern service@1.0", to: "lantern service@1.1" };
  const { text } = await call("compare_spec_versions", { ...versions, section: "4.3" });
  expect(text).toContain(
    "section 4.2 Thermal protection → 4.3 Thermal protection\nSummary: level changed: 1; text changed: 1.",
  );
  expect(text).toContain("Differs in: “75” → “70”");
  expect((await call("compare_spec_versions", { ...versions, to: versions.from })).text).toContain("No changes.");
});

describe("pictures", () => {
  const view = async (args) => {
    const { content, text } = await call("view_spec_page", { spec: "lantern", ...args });
    const { width, height, data } = PNG.sync.read(Buffer.from(content[1].data, "base64"));
    const pixels = Array.from(new Uint32Array(data.buffer, data.byteOffset, width * height));
    const yellowRows = pixels.flatMap((pixel, index) => (pixel === 0xff00ffff ? index / width / height : []));
    return { text, width, height, yellowRows, inked: pixels.some((pixel) => (pixel & 0xff) < 64) };
  };

  test("a page is of bounded size, and only the given text is marked", async () => {
    const [plain, marked] = [await view({ page: 6 }), await view({ page: 6, highlight: "4.1 power-UP" })];
    expect(plain).toMatchObject({ inked: true, yellowRows: [] });
    expect(Math.max(plain.width, plain.height)).toBeLessThanOrEqual(1568);
    expect(marked.yellowRows.at(-1) - marked.yellowRows[0]).toBeLessThan(0.03);
    expect((await view({ page: 6, highlight: "teapot" })).text).toContain("Nothing is highlighted");
  });

  test("of a quote with cuts and rows, the page's part is marked; of one that the section lacks, nothing", async () => {
    const rows = "| Opcode | Procedure | Requirement | Parameter |\n|-|-|-|-|\n[…]\n| 0x02 | Extinguish | M | None. |";
    const quote = `[pp. 4–5]\nTable 3.2 defines the opcodes. The Server shall ignore any octets that follow the parameter.\n[p. 5]\n${rows}`;
    for (const page of [4, 5]) expect((await view({ page, highlight: quote })).yellowRows.length).toBeGreaterThan(0);
    expect((await view({ page: 5, highlight: rows.replace("Extinguish", "Explode") })).yellowRows).toEqual([]);
  });

  test("a figure is cropped to what it holds", async () => {
    const figure = await view({ figure: "fig. 3.1", highlight: "Confirmation" });
    expect(figure.height).toBeLessThan(figure.width / 2);
    expect(figure.yellowRows.length).toBeGreaterThan(0);
    expect((await view({ figure: "setting the brightness", highlight: "Procedure timeout" })).yellowRows).toEqual([]);
  });

  test("a table is cropped with its caption", async () => {
    const { yellowRows } = await view({ figure: "Table 2.1", page: 4, highlight: "Table 2.1" });
    expect(yellowRows.length).toBeGreaterThan(0);
  });

  test("a table of two pages says so, and a page that is not there is refused", async () => {
    expect((await view({ figure: "Table 2.1", page: 4 })).text).toMatch(/pp\. 3–4.*§2\.3, p\. 4/s);
    expect((await call("view_spec_page", { spec: "lantern", page: 99 })).text).toContain("Its pages are 1 to 7");
  });

  test("the command saves a file, and replaces one only when told to", async () => {
    const cwd = tempDir({ "page.png": "mine" });
    const args = [...flags, "page", "lantern", "3", "-o", "page.png"];
    expect(await runCli(args, { cwd })).toMatchObject({ status: 1, stderr: expect.stringContaining("--overwrite") });
    await runCli([...args, "--overwrite"], { cwd });
    expect(PNG.sync.read(readFileSync(join(cwd, "page.png"))).width).toBeGreaterThan(900);
  });

  test("a page that misses the deadline, or a changed file, fails alone", async () => {
    const { signal } = new AbortController();
    const fileAt = (path, hash = sha256(readFileSync(path))) =>
      ({ provenance: { source: { path } }, hash, stored: { scan() {} } }) as unknown as Spec;
    const path = join(EXAMPLES, "Lantern_Service_v1.0.pdf");
    const endless = fileAt(join(tempDir({ "endless.pdf": endlessPdf() }), "endless.pdf"));
    await expect(new Renderer(100).render(endless, 1, {}, signal)).rejects.toThrow("it took more than");
    const renderer = new Renderer();
    await expect(renderer.render(fileAt(path, "other"), 1, {}, signal)).rejects.toThrow("has just changed");
    expect((await renderer.render(fileAt(path), 1, {}, signal)).width).toBeGreaterThan(900);
    await renderer.close();
  });
});
