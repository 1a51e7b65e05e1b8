import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeWith, needs } from "../support/requirements.ts";
import { EXAMPLES, tempDir } from "../support/specwire.ts";
import { expectSound, NEEDS_BROWSER, openPage, startViewer } from "../support/viewer.ts";

const LANTERN = readFileSync(join(EXAMPLES, "Lantern_Service_v1.0.pdf"));
const MARKUP = "<img src=x onerror=alert(1)>";

function drop(page, files) {
  return page.evaluate((given) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(given)) dataTransfer.items.add(new File([text], name));
    document.querySelector("main").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, files);
}

describeWith([NEEDS_BROWSER], "the library screen", () => {
  it("shows an empty library's way in, by the examples", async () => {
    const library = tempDir();
    const page = await openPage(await startViewer(["--specs", library, "--no-semantic"]));
    await page.getByRole("heading", { name: "Your library is empty" }).waitFor();
    expect(await page.getByRole("link", { name: "lamp-pairing.btsnoop" }).getAttribute("href")).toMatch(
      "#/captures?file=",
    );
    await expectSound(page, "welcome");

    await page.getByRole("button", { name: "Add it to the library" }).click();
    await page.getByRole("link", { name: "Lantern Service 1.1" }).waitFor();
    expect(readdirSync(library).sort()).toEqual(readdirSync(EXAMPLES).sort());
  });

  it("is where each screen leads while it is empty", async () => {
    const page = await openPage(await startViewer(["--specs", tempDir(), "--no-semantic"]));
    for (const name of ["Search", "Read", "Find", "Compare", "Checklist"]) {
      await page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name }).click();
      await page.getByRole("link", { name: "See how to begin" }).click();
      await page.getByRole("heading", { name: "Your library is empty" }).waitFor();
    }
  });

  it("says what could not be read and why, and takes dropped and chosen files", async () => {
    const library = tempDir({ "lantern.pdf": LANTERN, "cut off.pdf": LANTERN.subarray(0, 300), "notes.xlsx": "x" });
    const page = await openPage(await startViewer(["--specs", library, "--no-semantic"]), "#/library");
    const unread = page.getByRole("region", { name: "Not read" });
    expect(await unread.getByRole("row", { name: /cut off\.pdf/ }).innerText()).toMatch(
      /truncated\. Download it again/,
    );
    expect(await unread.getByRole("row", { name: /notes\.xlsx/ }).innerText()).toMatch(/specwire reads PDF/);

    const guide = `# Guide \`${MARKUP}\`\n\nVersion 2.0\n\n## 1 Scope\n\nThe lamp shall blink when it is asked to.\n`;
    await drop(page, { "broken.pdf": "no PDF", "guide.md": guide });
    await page
      .getByRole("row", { name: /guide\.md/ })
      .getByText(MARKUP)
      .first()
      .waitFor();
    expect(await page.getByRole("listitem").filter({ hasText: "broken.pdf" }).innerText()).toMatch(/Not added/);
    expect(await page.locator("main img").count()).toBe(0);

    await page.getByLabel("Choose files").setInputFiles(join(library, "lantern.pdf"));
    await page.getByText("Already there").waitFor();
    expect(readdirSync(library).sort()).toEqual(["cut off.pdf", "guide.md", "lantern.pdf", "notes.xlsx"]);
    await expectSound(page, "library");

    await page.getByLabel("Filter the documents").fill("LANTERN");
    const names = page.getByRole("region", { name: "Documents" }).getByRole("link");
    await expect.poll(() => names.allInnerTexts()).toEqual(["Lantern Service 1.0"]);
  });
});

// The build takes the standards from the shared folder.
describeWith([NEEDS_BROWSER, needs.shared], "the welcome", () => {
  it("offers the built-in standards", async () => {
    const page = await openPage(await startViewer(["--specs", tempDir(), "--no-semantic"]));
    await page.getByRole("link", { name: "Read MQTT 5.0" }).click();
    await page.getByRole("treeitem", { name: /MQTT Control Packet format/ }).waitFor();
  });
});
