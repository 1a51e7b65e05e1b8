import { expect, it } from "vitest";
import { notificationCapture } from "../support/long-capture.ts";
import { runCli, tempDir } from "../support/specwire.ts";

const SECTIONS = 600;
const body = Array.from(
  { length: SECTIONS },
  (_, index) =>
    `### 1.${index + 1} Rule number ${index + 1}\n\nThe lamp shall glow for ${index + 1} seconds when it is asked to do so.\n`,
);
const specs = tempDir({ "glow.md": `# Glow Protocol 1.0\n\n## 1 Rules\n\n${body.join("\n")}` });
const library = ["--specs", specs, "--cache-dir", tempDir(), "--no-semantic"];

it.each([
  [["get", "glow", "1"], `for ${SECTIONS} seconds`],
  [["call", "get_spec_section", '{"spec": "glow", "section": "1"}'], `for ${SECTIONS} seconds`],
  [["outline", "glow", "--depth", "3"], `Rule number ${SECTIONS}`],
  [["requirements", "glow"], `for ${SECTIONS} seconds`],
  [["find", "shall glow"], `for ${SECTIONS} seconds`],
])("%j prints all", async (args, last) => {
  const { stdout } = await runCli([...args, ...library]);
  expect(stdout).toContain(last);
  expect(stdout).not.toContain("cursor");
});

it("keeps to a size that is given, and names the flag that goes on", async () => {
  const args = ["get", "glow", "1", "--max-chars", "500", ...library];
  const [, cursor] = /go on with --cursor "(.*)"/.exec((await runCli(args)).stdout);
  const { stdout } = await runCli([...args, "--cursor", cursor]);
  expect(stdout).toContain("shall glow");
  expect(stdout).not.toContain("for 1 seconds");
});

it("shows every field of a packet", async () => {
  const { stdout } = await runCli(["decode", "att", `05 01${" 01 00 00 28".repeat(125)}`]);
  expect(stdout).toContain("@500 ");
});

const COUNT = 30_000;
const capture = notificationCapture(COUNT);

it.each([
  ["packets", COUNT + 1],
  ["values", COUNT],
])("streams all %s, as text, CSV and JSON", async (view, count) => {
  const print = async (...flags) => (await runCli(["capture", capture, "--view", view, ...flags])).stdout;
  for (const text of [await print(), await print("--format", "csv")]) {
    const [head, ...lines] = text.trimEnd().split("\n");
    expect(head).toMatch(/^"?frame/);
    expect(lines.map((line) => Number.parseInt(line, 10))).toEqual(
      Array.from({ length: count }, (_, row) => COUNT + 2 - count + row),
    );
  }
  const data = JSON.parse(await print("--json", "--limit", "29000"));
  expect(data.packets ?? data.rows).toHaveLength(29_000);
  expect(data.nextOffset).toBe(29_000);
});
