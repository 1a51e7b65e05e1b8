/** What a user of the viewer waits for, in headless Chromium, by the page's own clock. */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { writeLargeCapture } from "../scripts/captures/large.ts";
import { CORPUS, folderOf, SHARED, WORK } from "./environment.ts";
import { readQuestions } from "./evidence.ts";
import { keywordFlags } from "./libraries.ts";
import { duration, median, milliseconds, printTable } from "./measure.ts";
import { BIN } from "./servers.ts";
import { corePdf } from "./synthetic-library.ts";
import { startViewerServer } from "./viewer-server.ts";

/** A little over a million frames. */
const CAPTURE_MB = 75;
const VISITS = 9;
const TYPED_QUERIES = 10;
const JUMPS = 30;
const SCROLL_STEPS = 240;

export async function run(): Promise<void> {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  const core = keywordFlags(folderOf("scale/core", [await corePdf()]));
  const embedded = ["--specs", CORPUS, "--cache-dir", join(WORK, "bluetooth/embedded")];
  const rows: string[][] = [];
  try {
    await withViewer(keywordFlags(CORPUS), async (address) => {
      rows.push(...(await firstVisits(browser, address)));
      rows.push(row("A key to its results, by keyword", await typing(await open(browser, address, "search"))));
      rows.push(...(await largeCapture(browser, address)));
    });
    await withViewer(embedded, async (address) => {
      rows.push(row("A key to its results, hybrid", await typing(await open(browser, address, "search"))));
    });
    await withViewer(core, async (address) => {
      const page = await open(browser, address, "read", { spec: "core" });
      // This opens nearly every branch.
      await page.getByLabel("Filter the outline").fill("e");
      rows.push(row("Between frames, scrolling the Core's outline", await scrolling(page)));
    });
  } finally {
    await browser.close();
  }
  printTable("Viewer", ["", "Median", "95th percentile"], rows);
}

function row(label: string, times: number[]): string[] {
  const high = times.toSorted((a, b) => a - b)[Math.ceil(0.95 * times.length) - 1]!;
  return [label, duration(median(times)), times.length > 1 ? duration(high) : ""];
}

async function withViewer(flags: string[], work: (address: string) => Promise<void>): Promise<void> {
  execFileSync(process.execPath, [BIN, "index", ...flags], { stdio: "ignore" });
  const server = await startViewerServer(flags);
  await work(server.address).finally(server.close);
}

/** With an empty cache, as on a first visit. */
async function open(browser: Browser, address: string, screen: string, params = {}): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  page.setDefaultTimeout(120_000);
  await page.goto(`${address.replace("#/?", `#/${screen}?`)}&${new URLSearchParams(params)}`);
  return page;
}

/** A script for the page. It gives the page's time once `condition` has held and that is drawn. */
function whenDrawn(condition: string): string {
  return `new Promise((done) => {
    const check = () => (${condition}) ? setTimeout(() => done(performance.now())) : requestAnimationFrame(check);
    requestAnimationFrame(check);
  })`;
}

async function firstVisits(browser: Browser, address: string): Promise<string[][]> {
  const visits: { paint: number; ready: number; bytes: number }[] = [];
  for (let visit = 0; visit < VISITS; visit++) {
    const page = await open(browser, address, "search");
    const ready = await page.evaluate<number>(whenDrawn('document.querySelector("input[type=search]")'));
    const painted = await page.waitForFunction('performance.getEntriesByName("first-contentful-paint")[0]?.startTime');
    const bytes = await page.evaluate<number>(`performance.getEntriesByType("resource")
      .filter(({ name }) => name.endsWith(".js")).reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)`);
    visits.push({ paint: (await painted.jsonValue()) as number, ready, bytes });
    await page.close();
  }
  return [
    row(
      "First paint",
      visits.map(({ paint }) => paint),
    ),
    row(
      "The search screen ready",
      visits.map(({ ready }) => ready),
    ),
    ["Compressed script until then", `${Math.round(visits[0]!.bytes / 1000)} kB`, ""],
  ];
}

/** From the key's event until `condition` holds on the screen. */
async function afterKey(page: Page, key: string, condition: string): Promise<number> {
  await page.evaluate(`addEventListener("keydown", ({ timeStamp }) => {
    window.waited = ${whenDrawn(condition)}.then((now) => now - timeStamp);
  }, { once: true, capture: true })`);
  await page.keyboard.press(key);
  return page.evaluate<number>("window.waited");
}

/** Each further letter of a query whose first word is there, at a typist's pace. */
async function typing(page: Page): Promise<number[]> {
  const times: number[] = [];
  for (const { terms } of readQuestions(join(SHARED, "eval/bluetooth.jsonl")).slice(0, TYPED_QUERIES)) {
    const [first, ...rest] = terms.split(" ");
    await page.getByRole("searchbox").fill(`${first} `);
    await page.getByRole("list", { name: "Results" }).waitFor();
    const letters = rest.join(" ").match(/[ -~]/g) ?? [];
    for (const letter of letters.slice(0, 20)) {
      const time = await afterKey(page, letter, '!document.querySelector(".spec-listing[aria-busy=true]")');
      if (letter !== " ") times.push(time);
      await page.waitForTimeout(Math.max(0, 150 - time));
    }
  }
  await page.close();
  return times;
}

async function largeCapture(browser: Browser, address: string): Promise<string[][]> {
  const file = join(WORK, "viewer-capture.btsnoop");
  if (!existsSync(file)) writeLargeCapture(file, "LE sensor", CAPTURE_MB);
  const page = await open(browser, address, "captures", { file });
  const timeTab = (name: string, awaited: Locator): Promise<number> =>
    milliseconds(async () => {
      await page.getByRole("link", { name, exact: true }).click();
      await awaited.first().waitFor();
    });
  const findings = await milliseconds(() => page.locator(".capture-findings").waitFor());
  const total = page.getByText(/^[\d,]+ packets\.?$/);
  const counting = await timeTab("Packets", total);
  const frames = Number((await total.innerText()).replace(/\D/g, ""));
  const jumps: number[] = [];
  for (let jump = 1; jump <= JUMPS; jump++) {
    // Steps of the golden ratio spread over the file, and never land near the last.
    const frame = Math.ceil(((jump * 0.618) % 1) * frames);
    await page.getByLabel("Go to frame").fill(String(frame));
    const isListed = `document.querySelector("[aria-selected=true] .capture-frame")?.textContent === "${frame}"`;
    const isOpen = `document.querySelector("[role=tree]") && !document.querySelector("[aria-busy=true], .capture-placeholder")`;
    jumps.push(await afterKey(page, "Enter", `${isListed} && ${isOpen}`));
  }
  const rows = [
    row(`A capture of ${frames.toLocaleString("en")} packets: its findings`, [findings]),
    row("Then, until all its rows are indexed", [counting]),
    row("A jump to a frame, with its fields", jumps),
    row("Between frames, scrolling its packets", await scrolling(page)),
    row("Its plots", [await timeTab("Plots", page.locator(".plot"))]),
  ];
  await page.close();
  return rows;
}

/** A quick turn of the wheel in each frame. At 60 frames a second they are 16.7 ms apart. */
function scrolling(page: Page): Promise<number[]> {
  return page.evaluate(`(async () => {
    const list = document.querySelector(".virtual-list");
    const times = [];
    for (let step = 0, last = await new Promise(requestAnimationFrame); step < ${SCROLL_STEPS}; step++) {
      if (list.dispatchEvent(new WheelEvent("wheel", { deltaY: 120, cancelable: true }))) list.scrollTop += 120;
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  })()`);
}
