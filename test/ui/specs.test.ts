import { beforeAll, expect, it } from "vitest";
import { LANTERN } from "../support/pdfs.ts";
import { describeWith } from "../support/requirements.ts";
import { tempDir } from "../support/specwire.ts";
import { expectSound, NEEDS_BROWSER, openPage, startViewer, WIDTHS } from "../support/viewer.ts";

const HOSTILE = "<img src=x onerror=alert(1)>";
const CHAPTERS = 400;
const KETTLE = [
  "# Kettle Profile 1.0",
  `## 1 Whistle \`${HOSTILE}\``,
  `The kettle shall whistle \`${HOSTILE}\` when it boils, and dim as in Section 4.3.1 of [1].`,
  "## 2 References",
  "[1] Lantern Service, Version 1.1",
  ...Array.from(
    { length: CHAPTERS },
    (_, index) => `## ${index + 3} Cup ${index + 1}\n\nPour the oolong into cup ${index + 1}.`,
  ),
].join("\n\n");

describeWith([NEEDS_BROWSER], "the viewer's specifications", () => {
  const viewers = {} as Record<string, Awaited<ReturnType<typeof startViewer>>>;
  const open = (place) => openPage(viewers.main, place);
  const marksOf = (page) => page.locator(".page-marks rect");
  const copied = (page) => page.evaluate(() => navigator.clipboard.readText());

  beforeAll(async () => {
    viewers.main = await startViewer([
      "--specs",
      tempDir({ "lantern.pdf": LANTERN, "kettle.md": KETTLE }),
      "--no-semantic",
    ]);
    const page = await open("#/read");
    for (const name of [/Lantern Service 1.1/, /Kettle/]) await page.getByRole("link", { name }).waitFor();
    await expectSound(page, "documents");
    await page.close();
  }, 300_000);

  it("searches as one types, marks the quote on its page, and comes back from the reader", async () => {
    const page = await open("#/search");
    const visits = await page.evaluate(() => history.length);
    await page.getByRole("searchbox").pressSequentially("when does it leave the overheated state, reco");
    await page.getByText("Showing results for").waitFor();
    await page.getByRole("img", { name: /p\. 7$/ }).waitFor();
    await expect.poll(() => page.locator("li[aria-current] h2").textContent()).toBe("4.3.2 Recovery");
    await expect.poll(() => marksOf(page).count()).toBe(3);
    expect(await page.evaluate(() => history.length)).toBe(visits);
    await expectSound(page, "search");

    await page.getByRole("button", { name: "Copy the citation" }).first().click();
    expect(await copied(page)).toBe("Lantern Service 1.1, §4.3.2, p. 7");
    await page.getByRole("searchbox").press("Enter");
    expect(await page.locator("article mark").textContent()).toMatch(
      /^The lamp shall leave the Overheated.*request\.$/,
    );
    await page.goBack();
    await page.getByRole("list", { name: "Results" }).waitFor();
    await page.getByRole("searchbox", { name: "Search the specifications" }).press("ArrowDown");
    expect(page.url()).toMatch(/q=when\+does.*&n=2$/);
  });

  it("says when nothing matches well, and shows a section where there is no page, with markup as text", async () => {
    const page = await open("#/search?q=lamp+warranty+refund+invoice");
    await page.getByText("Nothing matches well").waitFor();
    await page.getByRole("combobox").selectOption("kettle.md");
    await page.getByRole("searchbox").fill("whistle boils");
    await page.locator("article mark", { hasText: HOSTILE }).waitFor();
    expect(await page.locator("main img").count()).toBe(0);
    await page.getByRole("link", { name: "Section 4.3.1" }).click();
    await page.getByRole("heading", { name: "4.3.1 Overheating" }).waitFor();
  });

  it("opens the result of what was typed, although Enter came before the answer", async () => {
    const page = await open("#/search?q=whistle+boils");
    await page.locator("article mark", { hasText: "whistle" }).waitFor();
    const held = [];
    await page.route("**/api/call", (route) => held.push(route), { times: 1 });
    await page.getByRole("searchbox").fill("oolong");
    await page.keyboard.press("Enter");
    await expect.poll(() => held.length).toBe(1);
    await held[0].continue();
    await page.waitForURL(/#\/read/);
    expect(await page.locator("article mark").textContent()).toMatch(/^Pour the oolong/);
  });

  it("selects the last occurrence where an address names one that is gone", async () => {
    const page = await open("#/find?text=oolong&n=9999");
    await page
      .locator("article p", { hasText: `cup ${CHAPTERS}.` })
      .locator("mark")
      .waitFor();
    expect(page.url()).toMatch(`n=${CHAPTERS}`);
  });

  it("reads tables, figures and references, with the printed page on demand", async () => {
    const page = await open("#/read?spec=lantern&section=3.2");
    await page.getByRole("row", { name: /0x05 Fade O/ }).waitFor();
    expect(await page.getByRole("cell", { name: "Reserved for future use" }).getAttribute("colspan")).toBe("3");
    await page.getByRole("link", { name: "Figure 3.1" }).click();
    await page.getByRole("img", { name: /Write Request/ }).waitFor();
    await page.getByRole("button", { name: "Page", exact: true }).click();
    await page.getByRole("img", { name: /p\. 5$/ }).waitFor();
    await expectSound(page, "read");
    await page.getByRole("button", { name: "Next page" }).click();
    await page.getByRole("img", { name: /p\. 6$/ }).waitFor();
    expect(await marksOf(page).count()).toBe(0);
    await page.getByRole("button", { name: "Next section" }).click();
    await page.getByRole("heading", { level: 2, name: "3.2.3 Procedure timeout" }).waitFor();
  });

  it("comes back from a reference to where the text was left", async () => {
    const page = await open("#/read?spec=lantern&section=3");
    const text = page.getByRole("region", { name: "Text" });
    const scrolled = () => text.evaluate(({ scrollTop }) => scrollTop);
    const link = text.getByRole("link", { name: "Table 2.1" }).last();
    await link.scrollIntoViewIfNeeded();
    const left = await scrolled();
    expect(left).toBeGreaterThan(0);
    await link.click();
    await page.locator("figcaption mark", { hasText: "Table 2.1" }).waitFor();
    await page.goBack();
    await page.getByRole("heading", { name: "3 Characteristics" }).waitFor();
    expect(await scrolled()).toBe(left);
  });

  it("marks a quote on both of its pages, and says so when one is not found", async () => {
    const place = "#/read?spec=lantern&section=3.2.3&view=page";
    const page = await open(`${place}&pieces=0`);
    await page.getByRole("img", { name: /p\. 5$/ }).waitFor();
    await marksOf(page).first().waitFor();
    await page.getByRole("button", { name: "page 6" }).click();
    await page.getByRole("img", { name: /p\. 6$/ }).waitFor();
    await marksOf(page).first().waitFor();
    await page.goto(`${viewers.main.origin}/${place}&quote=The+Client+shall+panic`);
    await page.getByText("not found on the printed page").waitFor();
    expect(await page.locator(".page-marks rect, mark").count()).toBe(0);
  });

  it("walks a long outline by keyboard, drawing only the rows in view", async () => {
    const page = await open("#/read?spec=kettle.md&section=3");
    const tree = page.getByRole("tree");
    await tree.getByRole("treeitem", { name: "3 Cup 1", exact: true, selected: true }).waitFor();
    await tree.press("End");
    await page.getByRole("heading", { name: `Cup ${CHAPTERS}` }).waitFor();
    expect(await tree.getByRole("treeitem").count()).toBeLessThan(40);
    await page.setViewportSize(WIDTHS.half);
    await page.getByRole("button", { name: "Outline" }).click();
    await page.getByRole("searchbox").fill("whistle");
    await tree.getByRole("treeitem", { name: HOSTILE }).click();
    await page.getByRole("heading", { name: HOSTILE }).waitFor();
  });

  it("finds every occurrence, each with its own mark", async () => {
    const page = await open("#/find?text=oolong");
    await page.getByText(`${CHAPTERS} occurrences`).waitFor();
    await page.getByRole("listbox").press("End");
    await page.locator("article p:has(mark)", { hasText: `into cup ${CHAPTERS}.` }).waitFor();

    await page.getByRole("searchbox").fill("degrees celsius");
    await page.getByRole("option", { name: /reaches 90/ }).click();
    await page.getByRole("img", { name: /p\. 7$/ }).waitFor();
    const topOfMark = () => marksOf(page).getAttribute("y").then(Number);
    const first = await topOfMark();
    await expectSound(page, "find");
    await page.getByRole("listbox").press("ArrowDown");
    await expect.poll(topOfMark).toBeGreaterThan(first);
  });
});
