import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { describeWith, needs, SHARED } from "../support/requirements.ts";
import { startProxy, startSite } from "../support/site.ts";
import { runCli, startServer, tempDir } from "../support/specwire.ts";

const PAGE = "/mqtt-v3.1.1-os.html";
const corpus = (name) => join(SHARED, "corpus/mqtt", name);
const GET = ["call", "mqtt_spec_get", '{"version":"3.1.1","section":"3.1.2.10"}'];

/** A copy of the built program, and a user of it. */
function installation({ bundled = false, env = {} } = {}) {
  const root = tempDir({ "package.json": '{"type":"module"}' });
  cpSync("dist", join(root, "dist"), { recursive: true, filter: (path) => bundled || !path.endsWith("mqtt") });
  symlinkSync(resolve("node_modules"), join(root, "node_modules"), "junction");
  const options = {
    bin: join(root, "dist/specwire.js"),
    env: { HOME: tempDir(), SPECWIRE_CACHE_DIR: tempDir(), ...env },
  };
  return { root, options, run: (...args) => runCli([...args, "--no-semantic"], options) };
}

const online = (url, extra = {}) => installation({ env: { HF_HUB_OFFLINE: "0", SPECWIRE_SOURCES: url, ...extra } });

describeWith([needs.shared], "MQTT without a bundle", () => {
  const html = () => readFileSync(corpus(PAGE));

  it("gives the URL and the command, and still answers from the fact tables", async () => {
    const { call } = await startServer([], installation().options);
    const { text, isError } = await call("mqtt_spec_search", { version: "5.0", query: "will" });
    expect(isError).toBe(true);
    expect(text).toMatch(/specwire add mqtt@5\.0.*https:\/\/docs\.oasis-open\.org\/mqtt\/mqtt\/v5\.0/);
    for (const [kind, query, name] of [
      ["packet", "15", "AUTH"],
      ["property", "0x23", "Topic Alias"],
      ["reason_code", "0x8A", "Banned"],
    ]) {
      expect((await call("mqtt_spec_lookup", { version: "5.0", kind, query })).text).toContain(`"name":"${name}"`);
    }
  });

  it("uses a PDF in the library, but not an incomplete copy", async () => {
    const library = tempDir({ "cut.html": html().subarray(0, 400_000) });
    const { run } = installation();
    expect((await run(...GET, "--specs", library)).status).toBe(1);
    cpSync(corpus("mqtt-v3.1.1-os.pdf"), join(library, "standard.pdf"));
    expect((await run(...GET, "--specs", library)).stdout).toMatch(/^# 3\.1\.2\.10 Keep Alive.*os\.pdf#page=27/s);
  });

  it("takes a file by hand, and refuses the other version's", async () => {
    const { run } = installation();
    expect((await run("add", "mqtt@5.0", corpus(PAGE))).stderr).toContain('titled "MQTT 3.1.1"');
    expect((await run("add", "mqtt@3.1.1", corpus(PAGE))).status).toBe(0);
    expect((await run(...GET, "--specs", tempDir())).stdout).toContain("[MQTT-3.1.2-24]");
  });

  it("fetches once, through a redirect and a proxy", async () => {
    const site = await startSite({
      [PAGE]: (response) => response.writeHead(302, { location: "/new" }).end(),
      "/new": html(),
    });
    const proxy = await startProxy(site.url);
    const { options, run } = online(site.url, { HTTP_PROXY: proxy.url });
    const { call } = await startServer(["--no-semantic"], options);
    const answers = await Promise.all([1, 2, 3].map(() => call("mqtt_spec_outline", { version: "3.1.1" })));
    expect(answers.map(({ isError }) => isError)).toEqual([false, false, false]);
    // A damaged index is made again from the text that was kept.
    writeFileSync(join(options.env.SPECWIRE_CACHE_DIR, "mqtt/mqtt-3.1.1.sqlite"), "damaged");
    expect((await run(...GET)).status).toBe(0);
    expect(site.requests).toEqual([PAGE, "/new"]);
    expect(proxy.requests).toContain(new URL(site.url).host);
  });

  it.each([
    [
      "a dropped connection",
      () => (response) => response.writeHead(200, { "content-length": 1e6 }).write("<html>", () => response.destroy()),
      "Could not download",
    ],
    ["half the page", () => html().subarray(0, 500_000), "incomplete"],
    ["all but its end", () => html().subarray(0, -3000), "cut off"],
    ["an error page", () => "<title>Just a moment</title><p>Checking your browser", 'titled "Just a moment"'],
    ["status 404", () => undefined, "answered 404"],
    [
      "a draft",
      () => Buffer.from(html().toString("latin1").replace("29 October", "18 May"), "latin1"),
      "dated 2014-05-18",
    ],
  ])("keeps nothing of %s, and succeeds later", async (_, page, reason) => {
    const pages: Record<string, unknown> = { [PAGE]: page() };
    const { run } = online((await startSite(pages)).url);
    expect((await run(...GET)).stderr).toMatch(new RegExp(`^MQTT 3.1.1: .*${reason}.*specwire add mqtt@3.1.1`));
    pages[PAGE] = html();
    expect((await run(...GET)).status).toBe(0);
  });

  it("never answers from a bundled index that was changed", async () => {
    const { root, run } = installation({ bundled: true });
    expect((await run(...GET)).status).toBe(0);
    const path = join(root, "dist/mqtt/mqtt-3.1.1.sqlite");
    writeFileSync(path, readFileSync(path, "latin1").replaceAll("MUST NOT", "MUST    "), "latin1");
    expect((await run(...GET)).stderr).toContain("The bundled index is damaged");
  });
});
