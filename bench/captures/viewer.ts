/** A capture of over a million frames in the viewer, in Chromium. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { writeLargeCapture } from "../../scripts/captures/large.ts";
import { emptyDir } from "../environment.ts";
import { duration, median, milliseconds, printTable } from "../measure.ts";
import { BIN } from "../servers.ts";

const MEGABYTES = 75;
const JUMPS = 30;
/** A prime, so that the jumps fall all over the capture. */
const STRIDE = 617_129;
const FRAMES = 1_000_000;

/** In the page: until the frame's row, all rows around it and its fields are drawn. */
const timeJump = (frame: number): string => `(async () => {
  const text = (selector) => document.querySelector(selector)?.textContent;
  const field = document.querySelector(".capture-go");
  field.value = ${frame};
  const start = performance.now();
  field.form.requestSubmit();
  do await new Promise(requestAnimationFrame);
  while (text('[role="option"][aria-selected="true"] .capture-frame') !== "${frame}" ||
    document.querySelector('.capture-placeholder, [aria-busy="true"]') || text(".capture-panel h3") !== "Frame ${frame}");
  return performance.now() - start;
})()`;

/** In the page: a notch of the wheel for each picture. */
const TIME_SCROLLING = `(async () => {
  const pictures = [];
  for (let last = await new Promise(requestAnimationFrame); pictures.length < 300; ) {
    document.querySelector(".capture-list").dispatchEvent(new WheelEvent("wheel", { deltaY: 100, cancelable: true }));
    const now = await new Promise(requestAnimationFrame);
    pictures.push({ ms: now - last, lacksRows: document.querySelector(".capture-placeholder") !== null });
    last = now;
  }
  return pictures;
})()`;

export async function run(): Promise<void> {
  const folder = emptyDir("capture-viewer");
  const file = join(folder, "capture");
  writeLargeCapture(file, "LE sensor", MEGABYTES);
  const settings = ["--specs", folder, "--cache-dir", join(folder, ".cache"), "--no-semantic"];
  const server = spawn("node", [BIN, "ui", file, "--no-open", "--port", "0", ...settings]);
  const address = once(server.stdout, "data");
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
    page.setDefaultTimeout(0);
    printTable("A large capture in the viewer", ["Step", "Time"], await measure(page, String(await address).trim()));
  } finally {
    await browser.close();
    server.kill();
    rmSync(file);
  }
}

async function measure(page: Page, address: string): Promise<string[][]> {
  const openTab = async (name: string, awaited: string): Promise<void> => {
    await page.getByRole("link", { name, exact: true }).click();
    await page.locator(awaited).first().waitFor();
  };
  const findings = await milliseconds(() => page.goto(address).then(() => page.locator(".capture-findings").waitFor()));
  const counted = await milliseconds(() => openTab("Packets", ".capture-list-foot:not(:has-text('so far'))"));
  const count = await page.locator(".capture-list-foot").innerText();
  const jumps: number[] = [];
  for (let jump = 1; jump <= JUMPS; jump++) jumps.push(await page.evaluate(timeJump(1 + ((jump * STRIDE) % FRAMES))));
  const pictures = await page.evaluate<{ ms: number; lacksRows: boolean }[]>(TIME_SCROLLING);
  const plots = await milliseconds(() => openTab("Plots", ".plot"));
  const spread = (times: number[]): string =>
    `median ${duration(median(times))}, worst ${duration(Math.max(...times))}`;
  return [
    ["Findings", duration(findings)],
    [`Then, until the list holds ${count.replace(/\.$/, "")}`, duration(counted)],
    ["Jump to a frame", spread(jumps)],
    ["A picture while scrolling", spread(pictures.map(({ ms }) => ms))],
    ["Pictures that lack rows", `${pictures.filter(({ lacksRows }) => lacksRows).length} of ${pictures.length}`],
    ["Plots", duration(plots)],
  ];
}
