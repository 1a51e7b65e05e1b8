import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, it } from "vitest";
import { btsnoop, pcap } from "../../scripts/captures/files.ts";
import { HciLog } from "../../scripts/captures/hci-log.ts";
import { mqttPacket, mqttString, TcpLog } from "../../scripts/captures/tcp-log.ts";
import { DATA, LTK, onAir, START } from "../support/air.ts";
import { captureFile, mqttPackets } from "../support/captures.ts";
import { describeWith, needs } from "../support/requirements.ts";
import { EXAMPLES, PATIENT, runCli, tempDir } from "../support/specwire.ts";
import { recordTls, selfSigned } from "../support/tls.ts";
import { expectSound, NEEDS_BROWSER, newPage, openPage, startViewer, WIDTHS } from "../support/viewer.ts";

const ATT = 4;
const MARKUP = "<img src=x onerror=alert(1)>";
const { connect, connack, publish } = mqttPackets("5.0");
const reading = (topic, celsius) => mqttPacket(0x30, mqttString(topic), 0, Buffer.from(JSON.stringify({ celsius })));

/** Frame 4 holds a password, and the second packet of frame 9 breaks a rule. */
function hostileMqtt() {
  const hello = connect({ flags: 0xc2, clientId: mqttString(MARKUP), rest: ["user", "hunter22"].map(mqttString) });
  const log = new TcpLog().open().client(hello).server(connack());
  for (const celsius of [20, 23.5, 21]) log.wait(1).client(reading(`home/${MARKUP}`, celsius));
  return captureFile(pcap(1, log.client(reading("home/door", 4), publish(0, `</span>${MARKUP}#`)).frames));
}

/** Frame N, from 4 on, notifies a heart rate. */
function heartRates(count) {
  const log = new HciLog().leConnected().send(ATT, "08 0100 ffff 0328").receive(ATT, "09 07 0200 10 0300 372a");
  for (let beat = 0; beat < count; beat++) log.receive(ATT, "1b 0300 00", beat === 1234 ? 199 : 60 + (beat % 20));
  return log;
}

/** Labels that touch a lifeline, an arrow or another label. */
function crossings() {
  const boxes = (selector) => [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  const lines = boxes(".sequence-cell:not(:last-child)").map(
    ({ right, top, height }) => new DOMRect(right - 1, top, 1, height),
  );
  const arrows = boxes(".sequence-cell.line").map(
    ({ left, bottom, width }) => new DOMRect(left, bottom - 11, width, 2),
  );
  const labels = boxes(".sequence-label");
  const touch = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return {
    labels: labels.length,
    crossed: labels.filter((a) => [...lines, ...arrows, ...labels].some((b) => touch(a, b))).length,
  };
}

const eventually = (read) => expect.poll(read, PATIENT);
const marked = async (page) => (await page.locator(".capture-digits mark").allInnerTexts()).join(" ");
const tab = (page, name) => page.getByRole("navigation", { name: "Views of the capture" }).getByRole("link", { name });

describeWith([NEEDS_BROWSER], "a capture in the viewer", () => {
  let viewer = null;
  const open = (file, params = {}) => openPage(viewer, `#/captures?${new URLSearchParams({ file, ...params })}`);
  beforeAll(async () => {
    viewer = await startViewer(["--specs", EXAMPLES, "--no-semantic"]);
  });

  it("leads from an example's finding to its frame and its bytes", async () => {
    const page = await openPage(viewer, "#/captures");
    await page.getByRole("link", { name: "sensor-dropped.pcap" }).waitFor();
    await expectSound(page, "captures-start");
    await page.getByRole("link", { name: "sensor-dropped.pcap" }).click();
    await page.getByText("above the Maximum QoS of 1").click();
    await page.getByRole("treeitem", { name: /^Topic Name "room/ }).click();
    await eventually(() => marked(page)).toBe("72 6f 6f 6d 2f 61 6c 61 72 6d");
    await page.locator(".capture-digits").getByText("14").click();
    expect(await page.getByRole("treeitem", { selected: true }).innerText()).toMatch(/^Remaining Length\s+20$/);
    await page.getByRole("tree").press("ArrowUp");
    await eventually(() => marked(page)).toBe("34");
    await expectSound(page, "captures-finding");

    await page.getByRole("link", { name: "Frame 5" }).press("Enter");
    await page
      .getByRole("treeitem", { name: /CONNACK/ })
      .first()
      .waitFor();
    expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Frame");
    await page.keyboard.press("Escape");
    expect([await page.locator(":focus").innerText(), page.url().includes("frame=")]).toEqual(["5", false]);
  });

  describeWith([needs.shared], "with the MQTT standard", () => {
    it("leads from a finding to its clause, and back", async () => {
      const page = await openPage(viewer, "#/captures");
      await page.getByRole("link", { name: "sensor-dropped.pcap" }).click();
      await page.getByText("above the Maximum QoS of 1").click();
      await page.getByRole("heading", { name: "Frame 8" }).waitFor();
      await page.getByRole("link", { name: /§3\.2\.2\.3\.4/ }).click();
      expect(page.url()).toContain("#/read?");
      await page.goBack();
      await page.getByRole("heading", { name: "Frame 8" }).waitFor();
    });
  });

  it("takes a chosen file, keeps a peer's text as text, and masks a password in fields and bytes", async () => {
    const page = await openPage(viewer, "#/captures");
    await page
      .getByLabel("Choose a capture")
      .setInputFiles({ name: "my log.pcap", mimeType: "x/y", buffer: readFileSync(hostileMqtt()) });
    await page.locator(".tone-violation p", { hasText: MARKUP }).click();
    await page.getByText("packet 2 of 2").waitFor();

    await tab(page, "Packets").click();
    await page.getByRole("option", { name: /CONNECT/ }).click();
    await page.getByRole("treeitem", { name: /^Password \(masked\)/ }).click();
    await eventually(() => marked(page)).toBe("** ** ** ** ** ** ** **");
    expect(await page.locator("body").textContent()).not.toMatch(/hunter|68756e/);
    await page.getByRole("tree").press("Escape");

    await tab(page, "Topics").click();
    await page.getByRole("link", { name: MARKUP, exact: true }).waitFor();
    await expectSound(page, "captures-topics");
    await page.getByRole("link", { name: MARKUP, exact: true }).click();
    await page.getByText("20 to 23.5").waitFor();
    expect(await page.locator("tbody tr").count()).toBe(3);
    await expectSound(page, "captures-values");
    expect(await page.locator("img").count()).toBe(0);
  });

  it("marks the bytes of a reassembled packet in that packet, and not in its last fragment", async () => {
    const page = await open(
      captureFile(btsnoop(new HciLog().leConnected().l2cap(false, ATT, "52 2a00 a1a2a3a4a5a6", 9).frames)),
      { frame: 3 },
    );
    await page.getByRole("treeitem", { name: /^Value/ }).click();
    await eventually(() => marked(page)).toBe("a1 a2 a3 a4 a5 a6");
    expect(await page.locator(".capture-run:has(mark) p").innerText()).toBe("L2CAP, ATT: 13 bytes");
  });

  it("scrolls, jumps and filters in a long list, and finds a peak in the plot", async () => {
    const page = await open(captureFile(btsnoop(heartRates(5000).frames)), { tab: "packets" });
    const selected = () => page.locator('[role="option"][aria-selected="true"] .capture-frame').allInnerTexts();
    await page.getByLabel("Go to frame").fill("4,321");
    await page.keyboard.press("Enter");
    await eventually(selected).toEqual(["4321"]);
    await page.getByRole("listbox").press("End");
    await page.getByRole("heading", { name: "Frame 5003" }).waitFor();
    await expectSound(page, "captures-packets");
    await page.getByRole("searchbox").fill('"199 bpm"');
    await page.getByText(/^1 packet\./).waitFor();
    await page.getByRole("searchbox").fill("smp");
    await page.getByText("No packet matches").waitFor();

    await tab(page, "GATT").click();
    await page.getByRole("link", { name: "notified 5,000×" }).waitFor();
    await expectSound(page, "captures-gatt");
    await tab(page, "Connections").click();
    await page.getByText("interval 30 ms", { exact: true }).waitFor();
    await expectSound(page, "captures-connections");
    await tab(page, "Plots").click();
    await page.getByText("60 to 199 bpm; the peaks and dips of 5,000 values").waitFor();
    await expectSound(page, "captures-plots");
    const points = page.getByRole("slider", { name: /Heart Rate/ });
    const area = points.locator(".u-over");
    const firstTime = async () => {
      await area.hover({ position: { x: 1, y: 20 } });
      return Number(/at ([\d.]+) s/.exec(await points.getAttribute("aria-valuetext"))?.[1]);
    };
    await area.dragTo(area, { sourcePosition: { x: 300, y: 20 }, targetPosition: { x: 500, y: 20 } });
    await eventually(firstTime).toBeGreaterThan(20);
    await page.getByRole("button", { name: "Zoom out" }).click();
    await eventually(firstTime).toBeLessThan(1);
    await points.press("Home");
    await points.press("Enter");
    await page.getByRole("heading", { name: "Frame 4", exact: true }).waitFor();
  });

  it("draws a sequence whose labels cross nothing, by protocol", async () => {
    const page = await open(join(EXAMPLES, "../captures/lamp-pairing.btsnoop"), { tab: "sequence" });
    await page.getByText("LE Create Connection", { exact: true }).waitFor();
    await expectSound(page, "captures-sequence");
    for (const width of [WIDTHS.half, WIDTHS.laptop]) {
      await page.setViewportSize(width);
      const { labels, crossed } = await page.evaluate(crossings);
      expect([labels > 10, crossed]).toEqual([true, 0]);
    }
    await page.getByLabel("Protocol").selectOption("SMP");
    await eventually(() => page.locator(".sequence-lane").allInnerTexts()).toEqual(["host", "C0:FF:EE:00:00:01"]);
    await page.getByText("8 packets").waitFor();
  });

  it("asks for a key, and keeps it out of the address and the storage", async () => {
    const page = await open(onAir([...START, DATA]), { frame: 4 });
    await page.getByRole("treeitem", { name: /Encrypted PDU/ }).waitFor();
    const enter = async (key) => {
      await page.getByLabel("LTK or passkey").fill(key);
      await page.keyboard.press("Enter");
    };
    await enter("nonsense");
    await page.getByRole("alert").getByText("neither an LTK nor a passkey").waitFor();
    await expectSound(page, "captures-key");
    await enter(LTK);
    await page.getByRole("treeitem", { name: /^Opcode.*LL_START_ENC_RSP/ }).click();
    await eventually(() => marked(page)).toBe("06");
    const kept = await page.evaluate(() =>
      JSON.stringify([location.href, localStorage, sessionStorage, document.body.innerHTML]),
    );
    expect(kept.toUpperCase()).not.toContain(LTK);
  });

  describeWith([needs.program("openssl")], "with TLS", () => {
    it("takes a dropped key log, and a dropped capture for none", async () => {
      const { frames, keyLog } = await recordTls({ identity: selfSigned(), script: [connect(), connack()] });
      const page = await open(captureFile(pcap(1, frames)));
      await page.getByText("Nothing was checked").waitFor();
      const drop = (name, content) =>
        page.evaluate(
          ([fileName, bytes]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], fileName));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
          },
          [name, [...Buffer.from(content)]],
        );
      await drop("second.pcap", pcap(1, frames));
      await page.getByRole("heading", { name: "second.pcap" }).waitFor();
      await page.getByText("Nothing was checked").waitFor();
      await drop("keys.log", keyLog);
      await tab(page, "Topics").waitFor();
    });
  });

  it("judges a connection without its CONNECT once its version is chosen", async () => {
    const log = new TcpLog().client(reading("a", 1)).client(publish(0, "b/#"));
    const page = await open(captureFile(pcap(1, log.frames)));
    await page.getByLabel("MQTT version").selectOption("5.0");
    await page.locator("article.tone-violation").waitFor();
  });

  it("says what is wrong with a typed path, and that an empty capture is not judged", async () => {
    const page = await openPage(viewer, "#/captures");
    await page.getByLabel("Path of a capture").fill(`"${captureFile("no capture at all")}"`);
    await page.keyboard.press("Enter");
    expect(await page.getByRole("alert").innerText()).toMatch(/not a capture/);
    await page.getByRole("link", { name: "Open another" }).click();
    await page.getByLabel("Path of a capture").fill(captureFile(btsnoop([])));
    await page.keyboard.press("Enter");
    await page.getByText("Nothing was checked").waitFor();
  });

  it("saves the same page as --html", async () => {
    const [capture, file] = [hostileMqtt(), join(tempDir(), "report.html")];
    const page = await open(capture);
    const [saved] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Save as HTML" }).click(),
    ]);
    await runCli(["capture", capture, "--html", file]);
    expect(readFileSync(await saved.path(), "utf8")).toBe(readFileSync(file, "utf8"));
  });
});

describeWith([NEEDS_BROWSER], "the HTML page", () => {
  it("shows findings, plots, arrows and fields, loads nothing, and keeps a peer's text as text", async () => {
    const file = join(tempDir(), "report.html");
    const args = ["capture", hostileMqtt(), "--html", file];
    expect((await runCli(args)).status).toBe(0);
    expect((await runCli(args)).stderr).toContain("already exists");
    expect(readFileSync(file, "utf8")).not.toMatch(/hunter22|68 75 6e/);

    const page = await newPage("nowhere");
    await page.goto(pathToFileURL(file).href);
    expect(await page.locator("img, script").count()).toBe(0);
    expect(await page.locator(".finding.violation").innerText()).toContain(MARKUP);
    expect(await page.locator("figure").first().innerText()).toMatch(/^celsius home\/<img.*20 to 23\.5$/s);
    const heads = await page
      .locator(".sequence-cell.line")
      .evaluateAll((all) => all.map(({ classList }) => classList[2]));
    expect(heads.slice(0, 3)).toEqual(["to-right", "to-left", "to-right"]);
    for (const width of [WIDTHS.half, WIDTHS.laptop]) {
      await page.setViewportSize(width);
      expect(await page.evaluate(crossings)).toEqual({ labels: 7, crossed: 0 });
    }
    await expectSound(page, "captures-html");
    await page.locator(".finding a").first().click();
    const topic = page.locator(":target td", { hasText: /^Topic Name$/ });
    expect(await topic.isVisible()).toBe(false);
    await page.locator(":target summary").click();
    expect(await topic.isVisible()).toBe(true);
  });
});
