import { beforeAll, expect, it } from "vitest";
import { describeWith } from "../support/requirements.ts";
import { EXAMPLES } from "../support/specwire.ts";
import { expectSound, NEEDS_BROWSER, newPage, openPage, startViewer, takeComplaints } from "../support/viewer.ts";

const FLAGS = ["--specs", EXAMPLES, "--no-semantic"];

describeWith([NEEDS_BROWSER], "the viewer's shell", () => {
  let viewer = null;
  beforeAll(async () => {
    viewer = await startViewer(FLAGS);
  });

  it("takes the token out of the address, and stays signed in", async () => {
    const page = await openPage(viewer);
    await page.getByRole("link", { name: "Library" }).click();
    expect(page.url()).toBe(`${viewer.origin}/#/library`);
    await page.reload();
    await page.getByRole("heading", { name: "2 documents" }).waitFor();
    await page.goBack();
    expect(page.url()).toBe(`${viewer.origin}/#/search`);
  });

  it("asks for the token at a bare address, and then goes where the link led", async () => {
    const page = await newPage(viewer.origin);
    await page.goto(`${viewer.origin}/#/library`);
    await page.getByLabel("Token").fill("guess");
    await page.keyboard.press("Enter");
    await page.getByText("did not accept").waitFor();
    expect(takeComplaints()).toEqual([expect.stringMatching(/401/)]);
    await expectSound(page, "sign-in");
    await page.getByLabel("Token").fill(` ${viewer.token} `);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "2 documents" }).waitFor();
  });

  it("is used by keyboard, and remembers a chosen theme", async () => {
    const page = await openPage(viewer, "#/library");
    await page.getByRole("link", { name: "Lantern Service 1.1" }).waitFor();
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    await page.keyboard.press("Tab");
    expect(await focused()).toBe("Skip to the content");
    await page.keyboard.press("/");
    expect(await focused()).toBe("Filter the documents");

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe("rgb(255, 255, 255)");
    await page.getByRole("button", { name: "Use the dark theme" }).press("Enter");
    await page.reload();
    await page.getByRole("button", { name: "Use the light theme" }).waitFor();
    expect(await background()).toBe("rgb(22, 25, 30)");
  });

  it("keeps the browser from opening a file that is dropped where none is taken", async () => {
    const page = await openPage(viewer, "#/search");
    const opensIt = await page.getByRole("searchbox").evaluate((field) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["text"], "notes.txt"));
      const init = { dataTransfer, bubbles: true, cancelable: true };
      return ["dragover", "drop"].map((type) => field.dispatchEvent(new DragEvent(type, init)));
    });
    expect(opensIt).toEqual([false, false]);
  });

  it("offers the broker's screen only when one is named", async () => {
    const page = await openPage(viewer, "#/broker");
    await page.getByText("--broker URL").waitFor();
    expect(await page.getByRole("navigation", { name: "Screens" }).innerText()).not.toMatch("Broker");
  });

  it("says so when its server has gone", async () => {
    const own = await startViewer(FLAGS);
    const page = await openPage(own, "#/library");
    await page.getByRole("link", { name: "Lantern Service 1.1" }).waitFor();
    own.child.kill();
    expect(await page.getByRole("alert").first().innerText()).toMatch(/does not answer\. Start it again/);
    await page.close();
    for (const complaint of takeComplaints()) expect(complaint).toMatch(/Failed to load resource/);
  });
});
