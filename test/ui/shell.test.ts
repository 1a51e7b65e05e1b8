import { expect, it } from "vitest";
import { describeWith } from "../support/requirements.ts";
import { EXAMPLES } from "../support/specwire.ts";
import { expectSound, NEEDS_BROWSER, openPage, startViewer } from "../support/viewer.ts";

describeWith([NEEDS_BROWSER], "the viewer's shell", () => {
  it("opens from the printed address, and takes the token out of it", async () => {
    const viewer = await startViewer(["--specs", EXAMPLES, "--no-semantic"]);
    const page = await openPage(viewer);
    await page.getByRole("link", { name: "Library" }).click();
    expect(page.url()).toBe(`${viewer.origin}/#/library`);
    await page.getByRole("heading", { level: 2 }).first().waitFor();
    await expectSound(page, "shell");
  });
});
