import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, afterEach, expect, inject } from "vitest";
import { needs } from "./requirements.ts";
import { BIN, startCli } from "./specwire.ts";

export const NEEDS_BROWSER = needs.program("chromium");
export const WIDTHS = { laptop: { width: 1440, height: 860 }, half: { width: 720, height: 860 } };

const servers = [];
const complaints = [];
let browser = null;

afterAll(async () => {
  await (await browser)?.close();
  for (const { child } of servers) child.kill();
  await Promise.all(servers.map(({ done }) => done));
});

afterEach(() => expect(takeComplaints()).toEqual([]));

/** Console errors, exceptions and requests to other origins. Any that a test does not take fail it. */
export function takeComplaints() {
  return complaints.splice(0);
}

/** The installed package's command. The other projects of tests install none. */
export function viewerBin() {
  return inject("installedBin") ?? BIN;
}

/** `specwire ui` on a free port. */
export async function startViewer(args, options = {}) {
  const server = startCli(["ui", "--no-open", "--port", "0", ...args], { bin: viewerBin(), ...options });
  servers.push(server);
  const address = await new Promise((listening, failed) => {
    server.child.stdout.once("data", (text) => listening(text.trim()));
    server.done.then(({ stderr }) => failed(new Error(stderr)));
  });
  return { ...server, address, origin: new URL(address).origin, token: /token=(.*)/.exec(address)[1] };
}

/** A page with storage of its own, whose faults fail the test. */
export async function newPage(origin) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser ??= chromium.launch({ executablePath });
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await (await browser).newPage({ viewport: WIDTHS.laptop, permissions });
  page.setDefaultTimeout(process.env.CI ? 90_000 : 30_000);
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("request", (request) => {
    const url = request.url();
    if (/^https?:/.test(url) && !url.startsWith(`${origin}/`)) complaints.push(`It asked for ${url}`);
  });
  return page;
}

/** @param place as in "#/read?spec=lantern" */
export async function openPage(viewer, place = "") {
  const page = await newPage(viewer.origin);
  await page.goto(
    place ? `${viewer.origin}/${place}${place.includes("?") ? "&" : "?"}token=${viewer.token}` : viewer.address,
  );
  return page;
}

/**
 * In both themes and widths: no serious axe finding, and nothing wider than the window.
 * With SPECWIRE_TEST_SCREENSHOTS set, all four are saved in that folder.
 * @param frame where the screen is, if not in the page itself
 */
export async function expectSound(page, name, frame = page) {
  const folder = process.env.SPECWIRE_TEST_SCREENSHOTS;
  if (folder) mkdirSync(folder, { recursive: true });
  if (!(await frame.evaluate(() => "axe" in window))) await frame.evaluate(axe.source);
  for (const [width, theme, isAudited] of [
    ["half", "dark", true],
    ["half", "light", false],
    ["laptop", "dark", false],
    ["laptop", "light", true],
  ]) {
    if (!isAudited && !folder) continue;
    await page.setViewportSize(WIDTHS[width]);
    await page.emulateMedia({ colorScheme: theme });
    await frame.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    if (folder) await page.screenshot({ path: join(folder, `${name}-${width}-${theme}.png`) });
    if (isAudited) expect(await frame.evaluate(audit), `${name}, ${width}, ${theme}`).toEqual([]);
  }
}

async function audit() {
  const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const overflowing = [document.documentElement, document.querySelector("main")].filter(
    (element) => element && element.scrollWidth > element.clientWidth,
  );
  return [
    ...serious.map(({ id, nodes: [first] }) => `${id}: ${first.html.slice(0, 200)} ${first.failureSummary}`),
    ...overflowing.map(({ tagName }) => `${tagName} scrolls sideways`),
  ];
}
