import { resolve } from "node:path";
import { getToolUiResourceUri, isToolVisibilityAppOnly } from "@modelcontextprotocol/ext-apps/app-bridge";
import { EXTENSION_ID, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/server";
import { build } from "rolldown";
import { beforeAll, expect, it } from "vitest";
import { connectHttp, startHttpServer } from "../support/http.ts";
import { describeWith } from "../support/requirements.ts";
import { EXAMPLES, startServer, tempDir } from "../support/specwire.ts";
import { expectSound, NEEDS_BROWSER, newPage, viewerBin } from "../support/viewer.ts";

const LAMP = resolve("examples/captures/lamp-pairing.btsnoop");
const FLAGS = ["--specs", EXAMPLES, "--no-semantic", "--cache-dir", tempDir()];
const WITH_APPS = { capabilities: { extensions: { [EXTENSION_ID]: { mimeTypes: [RESOURCE_MIME_TYPE] } } } };

let server = null;
beforeAll(async () => {
  server = await startServer([...FLAGS, "--toolsets", "+adapter"], { clientOptions: WITH_APPS, bin: viewerBin() });
  await server.call("refresh_index");
});

const withViews = ({ tools }) => tools.filter(getToolUiResourceUri).map(({ name }) => name);

it("offers two views, and their one tool, to a client that shows Apps", async () => {
  const listed = await server.client.listTools();
  expect(withViews(listed)).toEqual(["view_spec_page", "analyze_capture"]);
  expect(listed.tools.filter(isToolVisibilityAppOnly).map(({ name }) => name)).toEqual(["call_from_view"]);
  const { resources } = await server.client.listResources();
  expect(resources.filter(({ mimeType }) => mimeType === RESOURCE_MIME_TYPE)).toHaveLength(2);
});

it("offers them over HTTP to a client of 2026", async () => {
  const { url } = await startHttpServer(FLAGS);
  const clientOptions = { ...WITH_APPS, versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const { client } = await connectHttp(url, { clientOptions });
  expect(withViews(await client.listTools())).toHaveLength(2);
});

it("gives other clients nothing of them, and both kinds the same answer", async () => {
  const plain = await startServer(FLAGS);
  expect(JSON.stringify([await plain.client.listTools(), await plain.client.listResources()])).not.toMatch(/ui:|_view/);
  await expect(plain.call("call_from_view", { tool: "describe_setup" })).rejects.toThrow(/no tool/);
  const args = { filepath: LAMP };
  expect(await server.call("analyze_capture", args)).toEqual(await plain.call("analyze_capture", args));
});

it.each(["add_document", "bt_adapter_power"])("lets no view call %s", async (tool) => {
  expect((await server.call("call_from_view", { tool, args: {} })).text).toMatch(/can only read/);
});

describeWith([NEEDS_BROWSER], "a view behind the official AppBridge", () => {
  let hostScript = "";
  beforeAll(async () => {
    const options = { input: "test/support/app-host.ts", platform: "browser", write: false };
    hostScript = (await build({ ...options, output: { format: "iife", codeSplitting: false } })).output[0].code;
  });

  async function showCall(name, args) {
    const { client } = server;
    const uri = getToolUiResourceUri((await client.listTools()).tools.find((tool) => tool.name === name));
    const [{ text: html, mimeType }] = (await client.readResource({ uri })).contents;
    expect(mimeType).toBe(RESOURCE_MIME_TYPE);
    const result = await client.callTool({ name, arguments: args });
    const page = await newPage("none");
    await page.exposeFunction("callTool", (params) => client.callTool(params));
    await page.addScriptTag({ content: hostScript });
    await page.evaluate((given) => window.showApp(...given), [html, args, result]);
    return { page, app: page.frames()[1] };
  }

  it("shows a page with its quote marked, turns it, and follows the host's theme", async () => {
    const args = { spec: "lantern", page: "6", figure: null, highlight: "Lamp Too Hot" };
    const { page, app } = await showCall("view_spec_page", args);
    await app.getByRole("link", { name: /Lantern Service 1\.1.*p\. 6/ }).waitFor();
    await app.locator("svg rect").first().waitFor();
    await expectSound(page, "app-page", app);
    await app.getByRole("button", { name: "Next page" }).click();
    await app.getByRole("link", { name: /p\. 7/ }).click();
    await app.getByRole("tree").waitFor();
    await app.getByRole("link", { name: "Back" }).click();
    await app.getByRole("button", { name: "Next page" }).waitFor();

    await page.evaluate(() => window.bridge.setHostContext({ theme: "dark" }));
    const background = () => app.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await expect.poll(background, { timeout: 30_000 }).toBe("rgb(22, 25, 30)");
  });

  it("shows a capture's findings, and leads from one to its frame", async () => {
    const { page, app } = await showCall("analyze_capture", { filepath: LAMP, keys: null });
    await app
      .getByRole("region", { name: "Findings" })
      .getByRole("link", { name: /frame \d+/i })
      .first()
      .click();
    await app.getByRole("tree").waitFor();
    await expectSound(page, "app-capture", app);
    await app.getByRole("link", { name: "Packets", exact: true }).click();
    await app.getByLabel("Go to frame").fill("20");
    await app.getByLabel("Go to frame").press("Enter");
    await app.getByRole("heading", { name: "Frame 20" }).waitFor();
  });

  it("takes arguments as a model sends them", async () => {
    const capture = { filepath: [LAMP], keys: "123456", mqtt_version: 5, keylog: "null" };
    const { app } = await showCall("analyze_capture", capture);
    await app.getByText("The keys were not needed").waitFor();
    const page = await showCall("view_spec_page", { spec: "lantern", page: " 3", figure: "null", highlight: "" });
    await page.app.getByRole("link", { name: /p\. 3/ }).waitFor();
  });

  it("shows the error of a call that failed", async () => {
    const { app } = await showCall("view_spec_page", { page: 1 });
    expect(await app.getByRole("alert").innerText()).toMatch(/spec is required/);
  });
});
