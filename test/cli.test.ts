import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { LANTERN, sentencePdf } from "./support/pdfs.ts";
import { EXAMPLES, runCli, tempDir } from "./support/specwire.ts";

const library = ["--specs", EXAMPLES, "--cache-dir", tempDir()];

test("the README's first search prints what the README shows", async () => {
  const readme = readFileSync("README.md", "utf8");
  const [, specs, query] = /^npm ci && node dist\/specwire\.js search --specs (\S+) .*"(.*)"$/m.exec(readme);
  const { status, stdout } = await runCli(["search", "--specs", specs, query], { cwd: process.cwd() });
  expect(status).toBe(0);
  const shown = /```text\n(## 1\..*?)```/s
    .exec(readme)[1]
    .split("\n")
    .filter((line) => !line.startsWith("file:"));
  for (const line of shown) expect(stdout).toContain(line);
});

test("search takes flags made from the tool's arguments, and gives data with --json", async () => {
  const { stdout } = await runCli([
    "search",
    "lamp",
    "too",
    "hot",
    "--top-k",
    "1",
    "--mode",
    "bm25",
    "--json",
    ...library,
  ]);
  const main = JSON.parse(stdout).results.filter((result) => result.main);
  expect(main).toMatchObject([
    { citation: { document: "Lantern Service", version: "1.1", link: expect.stringMatching(/#page=\d$/) } },
  ]);
});

test("a yes-or-no flag takes no value, wherever it stands", async () => {
  const get = async (flag) => (await runCli(["get", flag, "lantern", "4.3", ...library])).stdout;
  expect(await get("--include-subsections")).toContain("70 degrees");
  expect(await get("--no-include-subsections")).toMatch(/^(?!.*70 degrees).*§4\.3/s);
});

test("search without a query reads one from each line", async () => {
  const { stdout } = await runCli(["search", "--top-k", "1", ...library], {
    input: "overheats\r\n\r\npower-up\r\nquit\r\nfading\r\n",
  });
  expect(stdout.match(/(?<=^## 1\..*§)[\d.]+/gm)).toEqual(["4.3.1", "4.1"]);
});

test("check_index_status tells what is new before anything indexes it", async () => {
  const { stdout } = await runCli(["call", "check_index_status", "--specs", EXAMPLES]);
  expect(stdout).toMatch(/out of date.*New: Lantern_Service_v1\.0\.pdf, Lantern_Service_v1\.1\.pdf/s);
});

test("folders come from ./specs or from the variable, and the cache from btmcp's", async () => {
  const project = tempDir({
    "specs/lantern.pdf": LANTERN,
    "more/kettle.pdf": await sentencePdf("Kettle Profile", "It boils."),
  });
  expect((await runCli(["call", "list_indexed_specs"], { cwd: project })).stdout).toMatch(/^1 document/);
  const env = { SPECWIRE_SPECS_DIR: ["specs", "more"].join(delimiter), BTMCP_CACHE_DIR: "kept" };
  expect((await runCli(["call", "list_indexed_specs"], { cwd: project, env })).stdout).toMatch(/^2 documents/);
  expect((await runCli(["call", "check_index_status", "--cache-dir", "kept"], { cwd: project, env })).stdout).toContain(
    "Fresh: 2 files",
  );
});

test("a folder may be given in quotes or as a URL, and a blank one is none", async () => {
  const cwd = tempDir({ "stray.pdf": LANTERN });
  for (const typed of [` "${EXAMPLES}" `, pathToFileURL(EXAMPLES).href]) {
    const { stdout } = await runCli(["call", "check_index_status", "--json", "--specs", typed, "--specs", ""], { cwd });
    expect(JSON.parse(stdout).folders).toEqual([EXAMPLES]);
  }
});

test("call reads its arguments from stdin, where no shell changes the quotes", async () => {
  const input = '\ufeff{"spec": "lantern", "section": "4.1"}\r\n';
  expect((await runCli(["call", "get_spec_section", "-", ...library], { input })).stdout).toContain("Power-up");
});

test.skipIf(process.platform === "win32")("a file's name cannot drive the terminal", async () => {
  const { stdout } = await runCli(["call", "list_indexed_specs", "--specs", tempDir({ "a\u001b[2Jb.pdf": LANTERN })]);
  expect(stdout).toContain("a\ufffd[2Jb.pdf");
});

test.each([
  [["serach", "x"], /Unknown command "serach"/],
  [["call", "nope"], /no tool "nope".*search_specifications/],
  [["call", "search_specifications", "{query: 1}"], /not JSON.*single quotes/],
  [["call", "decode_packet", '{"protocol": "att", "hex": [11, 72]}'], /Invalid hex/],
  [["serve", "--port", "9000"], /Add --http/],
  [["search", "x", "--pin", "hfp"], /names no version/],
  [["search", "x", "--toolsets", "radar"], /no toolset "radar"/],
  [["search", "x", "--cache-dir", join(EXAMPLES, "Lantern_Service_v1.1.pdf", "cache")], /cannot be used.*--cache-dir/],
])("%j fails with a remedy", async (args, message) => {
  expect(await runCli([...library, ...args])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
