/** The built command under a real pseudo-terminal. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters as plain } from "node:util";
import stringWidth from "string-width";
import { beforeAll, expect, it } from "vitest";
import { notificationCapture } from "../support/long-capture.ts";
import { describeWith, needs } from "../support/requirements.ts";
import { EXAMPLES, runCli, tempDir } from "../support/specwire.ts";
import { runOnTerminal, startOnTerminal } from "../support/terminal.ts";

const ODD_LINES = [
  "## not a heading",
  "# is a wildcard, and + is one too",
  "*stars* and _bars_ <x> `ticks` [a](b)",
  "| 0 | 1 |",
];
const specs = tempDir({
  "odd.md": `# Odd Protocol 1.0\n\n## 1 Marks\n\n\`\`\`\n${ODD_LINES.join("\n")}\n\`\`\`\n\nCall get_spec_section with max_chars.\n\n### 1.1 Below\n\nA title \x1b]0;owned\x07 and \x9b2J go.\n`,
});
const library = ["--specs", EXAMPLES, "--specs", specs, "--cache-dir", tempDir(), "--no-semantic"];
const LAMP = join(EXAMPLES, "../captures/lamp-pairing.btsnoop");

describeWith([needs.linux, needs.program("script"), needs.program("less")], "on a terminal", () => {
  // Or the first command would draw its progress.
  beforeAll(() => runCli(["index", ...library]));

  it.each([60, 80, 160])("fits %i columns, and loses no word", async (columns) => {
    for (const args of [
      ["get", "lantern", "2", ...library],
      ["capture", LAMP],
    ]) {
      const { stdout } = await runCli(args);
      const screen = plain((await runOnTerminal(args, { columns })).screen);
      const lines = screen.split("\n").filter((line) => !line.startsWith("file:"));
      expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
      expect(screen).not.toMatch(/^#|\|-\|/m);
      const letters = (text) => [...text.replace(/[\s#|│─┼-]/g, "")].sort().join("");
      expect(letters(screen)).toBe(letters(stdout));
    }
  });

  it("links citations and highlights hits, unless NO_COLOR is set", async () => {
    const args = ["search", "blinking", ...library];
    const { screen } = await runOnTerminal(args);
    expect(screen).toContain("_v1.1.pdf#page=6\x07\x1b[36mLantern Service 1.1, §4.3.1, p");
    expect(screen).toContain("\x1b[33mblink\x1b[39m");
    expect((await runOnTerminal(args, { env: { NO_COLOR: "1" } })).screen).toBe(plain(screen));
    expect((await runCli(args, { env: { FORCE_COLOR: "1" } })).stdout).not.toContain("\x1b");
  });

  it("quotes verbatim, and obeys no escape sequence of a document", async () => {
    const { screen } = await runOnTerminal(["get", "odd", "1", ...library], { env: { NO_COLOR: "1" } });
    expect(screen).toContain(ODD_LINES.join("\n"));
    expect(screen).toContain("Call get_spec_section with max_chars.");
    expect(screen).toMatch(/^1\.1 Below$/m);
    expect(screen).not.toMatch(/[^\P{Cc}\n]/u);
  });

  it("pages a long answer, but no short one, and does without a pager that is missing", async () => {
    const paged = join(tempDir(), "paged");
    const env = { PAGER: `cat > '${paged}'` };
    const long = ["get", "lantern", "4", ...library];
    expect(await runOnTerminal(long, { env })).toEqual({ status: 0, screen: "" });
    expect(readFileSync(paged, "utf8")).toContain("Overheating");
    expect((await runOnTerminal(["decode", "att", "0a 01 00"], { env })).screen).toContain("ATT_READ_REQ");
    expect((await runOnTerminal([...long, "--no-pager"], { env })).screen).toContain("Overheating");
    expect((await runOnTerminal(long, { env: { PAGER: "no-such-pager -x" } })).screen).toContain("Overheating");
  });

  it("says so when the pager fails, and the answer with it", async () => {
    const { status, screen } = await runOnTerminal(["get", "lantern", "4", ...library], { env: { PAGER: "false" } });
    expect(screen).toContain("--no-pager");
    expect(status).toBe(1);
  });

  it("starts no pager on a terminal of unknown type", async () => {
    const env = { TERM: undefined, PAGER: "false" };
    const { status, screen } = await runOnTerminal(["get", "lantern", "4", ...library], { env });
    expect(screen).toContain("Lantern");
    expect(status).toBe(0);
  });

  it("sends a dumb terminal no escape sequence, even for progress", async () => {
    const args = ["index", "--specs", specs, "--cache-dir", tempDir(), "--no-semantic"];
    const { screen } = await runOnTerminal(args, { env: { TERM: "dumb" } });
    expect(screen).toContain("files read");
    expect(screen).not.toContain("\x1b");
  });

  it("ends cleanly when less is left in the middle of a long list", async () => {
    const args = ["capture", notificationCapture(60_000), "--list"];
    const { type, done } = startOnTerminal(args, { env: { PAGER: undefined } });
    await type("ATT_HANDLE_VALUE_NTF", "q");
    const { status, screen } = await done;
    expect(status).toBe(0);
    expect(screen).not.toMatch(/Cancelled|EPIPE|59999/);
  });
});
