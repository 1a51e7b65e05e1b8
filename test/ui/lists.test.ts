import { readFileSync } from "node:fs";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { changedWords } from "../../src/ui/app/compare/changed-words.ts";
import { describeWith } from "../support/requirements.ts";
import { runCli, tempDir } from "../support/specwire.ts";
import { expectSound, NEEDS_BROWSER, openPage, startViewer } from "../support/viewer.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
const CUPS = 2000;
const [CHANGES, REQUIREMENTS] = [CUPS + 3, CUPS + 4].map((amount) => amount.toLocaleString("en"));
const cups = Array.from({ length: CUPS }, (_, cup) => `The KU shall fill cup c${cup}.`).join("\n\n");
const profile = (version, limit, level, more) => `# Kettle Profile

Version ${version}

## 1 Roles

Kettle Unit (KU) – It heats. Tea Gateway (TG) – It asks for water.

## 2 Boiling

The KU shall stop at ${limit} degrees. The TG ${level} wait for the whistle. The KU may show \`${MARKUP}\` on its lid.

| Feature | Support in KU |
| --- | --- |
| Hum | O |

${more}`;
const SUITE = `# Kettle Profile Test Suite

## 1 References

[1] Kettle Profile, Version 1.1

## 2 Boiling

Reference

[1] 2

| Test Case |
| --- |
| KP/KU/BV-01-C [One cup] |

## 3 Test case mapping

| Item | Feature | Test Case(s) |
| --- | --- | --- |
| KP 1/1 | Small pot | KP/KU/BV-01-C |
`;

describe("changed words", () => {
  const marked = (...texts) =>
    changedWords(...texts).map((ranges, side) => ranges.map(({ start, end }) => texts[side].slice(start, end)));

  it("are whole words and numbers, with neighbours in one mark", () => {
    expect(marked("It should wait 1.5 s.", "It shall not wait 1.25 s.")).toEqual([
      ["should", "1.5"],
      ["shall not", "1.25"],
    ]);
  });

  it("leave the same words unmarked in both texts", () => {
    const text = fc.array(fc.constantFrom("a", "bc", " ", "1.5", "\n", "-", "😀")).map((parts) => parts.join(""));
    const property = fc.property(text, text, (...texts) => {
      const [before, after] = changedWords(...texts).map((ranges, side) =>
        ranges
          .reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), texts[side])
          .replace(/\s/g, ""),
      );
      expect(before).toBe(after);
    });
    fc.assert(property, { seed: 1 });
  });
});

describeWith([NEEDS_BROWSER], "the viewer's lists", () => {
  let viewer = null;
  beforeAll(async () => {
    const folder = tempDir({
      "old.md": profile("1.0", 100, "should", ""),
      "new.md": profile("1.1", 98, "shall", `## 3 Filling\n\n${cups}`),
      "suite.md": SUITE,
    });
    const flags = ["--specs", folder, "--cache-dir", tempDir(), "--no-semantic"];
    await runCli(["index", ...flags]);
    viewer = await startViewer(flags);
  });

  const select = (page, name) => page.getByRole("combobox", { name });
  const tally = (page, text) => page.getByRole("status").getByText(text, { exact: true }).waitFor();
  async function exported(page, format) {
    const saving = page.waitForEvent("download");
    await page.getByRole("button", { name: format }).click();
    return readFileSync(await (await saving).path(), "utf8");
  }

  it("compares two versions, filters by the address, and leads to each side's place", async () => {
    const page = await openPage(viewer, "#/compare");
    await page.getByRole("link", { name: "Kettle Profile 1.0 → Kettle Profile 1.1" }).click();
    await tally(page, `${CHANGES} changes`);
    await page.getByRole("button", { name: "requirement reworded" }).click();
    await page.getByRole("button", { name: "level changed" }).click();
    await page.reload();
    await tally(page, `2 of ${CHANGES} changes`);
    expect(await page.locator("del").allTextContents()).toEqual(["should", "100"]);
    expect(await page.locator("ins").allTextContents()).toEqual(["shall", "98"]);
    await expectSound(page, "compare");

    await select(page, "Role").selectOption("TG");
    await tally(page, "1 of 2 changes");
    expect((await exported(page, "CSV")).split("\n")).toEqual([
      expect.stringContaining("Old citation"),
      expect.stringMatching(/^"level changed".*should wait.*shall wait/),
    ]);
    await page.getByRole("link", { name: "Kettle Profile 1.0, §2" }).click();
    await page.locator("mark", { hasText: "should wait" }).waitFor();
    await page.goBack();
    await tally(page, "1 of 2 changes");
  });

  it("lists every requirement, draws only those in view, and exports what the filters leave", async () => {
    const page = await openPage(viewer, "#/checklist");
    await select(page, "Document").selectOption({ label: "Kettle Profile 1.1" });
    await tally(page, `${REQUIREMENTS} requirements`);
    await page.getByText(MARKUP).waitFor();
    await expectSound(page, "checklist");
    await page.locator(".long-list-chunk").last().scrollIntoViewIfNeeded();
    await page.getByText(`cup c${CUPS - 1}.`).waitFor();
    expect(await page.getByRole("article").count()).toBeLessThan(CUPS / 10);

    await select(page, "Level").selectOption("shall");
    await select(page, "Section").selectOption("2");
    await tally(page, "2 requirements");
    await page.getByRole("searchbox").fill("DEGREES stop");
    await tally(page, "1 of 2 requirements");
    const markdown = await exported(page, "Markdown");
    expect(markdown).toMatch(/Only 1 of 2 are listed.*stop at 98 degrees.*KP\/KU\/BV-01-C/s);
    expect(markdown).not.toContain("whistle");

    await page.getByRole("link", { name: "Tests: KP/KU/BV-01-C" }).click();
    await tally(page, "1 test case");
    expect(await page.getByRole("article").textContent()).toMatch(
      /One cup.*Kettle Profile 1\.1, §2.*KP 1\/1 Small pot/,
    );
    await expectSound(page, "test-cases");
  });

  it("comes back to the link by which a long list was left", async () => {
    const page = await openPage(viewer, "#/checklist?spec=new.md");
    await page.locator(".long-list-chunk").nth(40).scrollIntoViewIfNeeded();
    const row = page.getByRole("article").filter({ hasText: "cup c1010." });
    await row.getByRole("link").press("Enter");
    await page.locator("mark", { hasText: "cup c1010." }).waitFor();
    await page.goBack();
    const { y } = await row.locator("a:focus").boundingBox();
    expect(y).toBeGreaterThan(0);
    expect(y).toBeLessThan(page.viewportSize().height);
  });

  it("lists the text of a section that only the older version has", async () => {
    const page = await openPage(viewer, "#/compare?from=new.md&to=old.md&kind=section+removed");
    await page.getByRole("link", { name: "Show its changes" }).click();
    await page.getByText(/^in section 3.* → \(none\)$/).waitFor();
    await page.getByText("cup c0.").waitFor();
  });

  it("leads from a table's requirement to its row", async () => {
    const page = await openPage(viewer, "#/checklist?spec=old.md&q=hum");
    await page.getByRole("article").getByRole("link").click();
    await page.getByRole("cell", { name: "Hum" }).locator("mark").waitFor();
  });

  it("says why a filter of the address does not fit", async () => {
    const page = await openPage(viewer, "#/checklist?spec=new.md&role=Teapot");
    await page.getByRole("alert").getByText('names no role "Teapot"').waitFor();
    await select(page, "Role").selectOption("");
    await tally(page, `${REQUIREMENTS} requirements`);
  });
});
