import { readFileSync } from "node:fs";
import fc from "fast-check";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { indented } from "../../src/ui/app/broker/indent.ts";
import { mqttClient, PATIENTLY, rawDevice } from "../support/broker.ts";
import { mqttPackets } from "../support/captures.ts";
import { startMosquitto } from "../support/mosquitto.ts";
import { describeWith, needs } from "../support/requirements.ts";
import { expectSound, NEEDS_BROWSER, openPage, startViewer } from "../support/viewer.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
const LOGIN = { username: "annika", password: "hunter22" };
const v5 = mqttPackets("5.0");

it("lays out JSON as JSON.stringify does, and keeps the digits that were sent", () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 4 }), (value) => {
    expect(indented(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
  });
  fc.assert(property, { seed: 1 });
  expect(indented("[ 12345678901234567890, 1.0 ]")).toBe("[\n  12345678901234567890,\n  1.0\n]");
});

describeWith([NEEDS_BROWSER, needs.program("mosquitto")], "the viewer's broker screen", () => {
  let [open, locked, viewer] = [null, null, null];
  beforeAll(async () => {
    open = await startMosquitto();
    locked = await startMosquitto({ users: { [LOGIN.username]: LOGIN.password } });
    const withLogin = locked.url.replace("//", `//${LOGIN.username}:${LOGIN.password}@`);
    const brokers = ["--broker", `open=${open.url}`, "--broker", `locked=${withLogin}`];
    viewer = await startViewer([...brokers, "--allow-publish", "test/#", "--no-semantic"]);
  });
  afterAll(() => Promise.all([open.stop(), locked.stop()]));

  it("shows the live tree, a topic's history and a plot of a number in JSON, and no credential", async () => {
    const device = await mqttClient(locked.url, LOGIN);
    await device.publishAsync(`lab/${MARKUP}`, MARKUP, { qos: 1, retain: true });
    await device.publishAsync("yard/gate", "shut", { qos: 1, retain: true });
    const page = await openPage(viewer, "#/broker");
    const answers = [];
    page.on("response", (response) => answers.push(response.text().catch(() => "")));
    await page.getByRole("combobox", { name: "Broker" }).selectOption("locked");
    expect(await page.getByRole("treeitem", { name: /onerror/ }).textContent()).toContain(`"${MARKUP}"retained`);

    for (const celsius of [20, 21.5, 23])
      await device.publishAsync("lab/oven", JSON.stringify({ door: 0, heat: { celsius } }), { qos: 1 });
    await page.getByRole("treeitem", { name: /oven/ }).click();
    await page.getByRole("combobox", { name: "Plot" }).selectOption("heat.celsius");
    await page.getByRole("listbox", { name: "History" }).getByRole("option").nth(2).click();
    await page.locator("pre", { hasText: '"celsius": 20' }).waitFor();
    await page
      .locator("figure", { hasText: /heat\.celsius.*20.*23/ })
      .locator("canvas")
      .waitFor();
    await expectSound(page, "broker-topics");

    const names = () => page.locator(".topic-name").allTextContents();
    await page.getByRole("tree").press("ArrowLeft");
    await page.getByRole("heading", { name: "lab", exact: true }).waitFor();
    await page.getByRole("tree").press("ArrowLeft");
    await expect.poll(names, PATIENTLY).toEqual(["lab", "yard/gate"]);
    await page.getByRole("searchbox").fill("+/gate");
    await expect.poll(names, PATIENTLY).toEqual(["yard/gate"]);

    await locked.halt();
    await page.getByText(/Not connected since/).waitFor();
    const received = (await Promise.all(answers)).join() + (await page.content());
    expect(received).toContain(`The broker ${locked.url}`);
    expect(received).not.toMatch(/annika|hunter22/);
    await page.close();
  });

  it("starts the proxy, shows a finding as it comes, and stops", async () => {
    const page = await openPage(viewer, "#/broker?tab=proxy");
    await page.getByLabel("Port").fill("0");
    await page.getByLabel("Faults").fill("explode");
    await page.getByRole("button", { name: "Start" }).click();
    await page.getByRole("alert").getByText("explode").waitFor();
    await page.getByLabel("Faults").fill("");
    await page.getByRole("button", { name: "Start" }).click();
    const address = await page.locator(".sheet code").first().textContent();
    const device = await rawDevice(Number(address.split(":").at(-1)));
    device.send(v5.connect(), v5.publish(0, `${MARKUP}/#`));
    const finding = page.getByRole("article").filter({ hasText: "violation" });
    expect(await finding.textContent()).toMatch(/wildcard.*MQTT 5\.0, §3\.3\.2/);
    await expectSound(page, "broker-proxy");
    await page.getByRole("button", { name: "Stop" }).click();
    await page.getByText("stopped", { exact: true }).waitFor();
    await page.close();
  });

  it("runs the conformance checks within --allow-publish, and filters and exports the report", async () => {
    const page = await openPage(viewer, "#/broker?tab=conformance");
    await page.getByLabel("Below topic").fill("plant");
    await page.getByRole("button", { name: "Run the checks" }).click();
    await page.getByRole("alert").getByText("Nothing was sent").waitFor();
    await page.getByLabel("Below topic").fill("");
    await page.getByLabel("MQTT").selectOption("3.1.1");
    await page.getByRole("button", { name: "Run the checks" }).click();
    await page.getByText(/\d+ of \d+ checks/).waitFor();
    const passed = page.getByRole("button", { name: /^pass/ });
    await passed.click();
    const amount = Number(/\d+/.exec(await passed.textContent()));
    expect(amount).toBeGreaterThan(50);
    await page.reload();
    await vi.waitUntil(async () => (await page.locator("details").count()) === amount, PATIENTLY);
    await page.locator("summary").first().click();
    await page
      .getByRole("cell", { name: /CONNECT/ })
      .first()
      .waitFor();
    await expectSound(page, "broker-conformance");
    const saving = page.waitForEvent("download");
    await page.getByRole("button", { name: "JSON" }).click();
    expect(JSON.parse(readFileSync(await (await saving).path(), "utf8")).counts.pass).toBe(amount);
    await page.close();
  });

  it("only watches under --read-only", async () => {
    const careful = await startViewer(["--broker", open.url, "--read-only", "--no-semantic"]);
    const page = await openPage(careful, "#/broker");
    await page.getByText(/messages? since/).waitFor();
    for (const tab of ["Proxy", "Conformance"]) {
      await page.getByRole("link", { name: tab }).click();
      await page.getByRole("heading", { name: new RegExp(`${tab}.* is off`, "i") }).waitFor();
    }
    await page.close();
  });

  it("shows no other broker in place of one that an old address names", async () => {
    const page = await openPage(viewer, "#/broker?broker=gone&tab=conformance");
    await page.getByRole("heading", { name: 'No broker is named "gone"' }).waitFor();
    await page.close();
  });
});
