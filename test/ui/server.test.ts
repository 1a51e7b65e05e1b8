import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { dirname, join, resolve } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { connectHttp, startHttpServer } from "../support/http.ts";
import { describeWith, needs } from "../support/requirements.ts";
import { EXAMPLES, runCli, startCli, tempDir } from "../support/specwire.ts";
import { startViewer, viewerBin } from "../support/viewer.ts";

const LAMP = resolve("examples/captures/lamp-pairing.btsnoop");
const LANTERN = join(EXAMPLES, "Lantern_Service_v1.0.pdf");

/** `fetch` would not send a Host of our choosing. */
function post({ origin, token }, path, body, headers = {}) {
  return new Promise((answered, failed) => {
    const options = { method: "POST", headers: { authorization: `Bearer ${token}`, ...headers } };
    request(origin + path, options, async (response) => {
      const lines = (await textOf(response)).trim().split("\n");
      answered({ status: response.statusCode, ...JSON.parse(lines.at(-1)) });
    })
      .on("error", failed)
      .end(body);
  });
}

const callOn = (server, tool, args = {}, headers = {}) =>
  post(server, "/api/call", JSON.stringify({ tool, args }), headers);
const uploadTo = (server, name, file) =>
  post(server, `/api/upload?name=${encodeURIComponent(name)}`, readFileSync(file));

describe("specwire ui", () => {
  let viewer = null;
  beforeAll(async () => {
    viewer = await startViewer(["--specs", EXAMPLES, "--no-semantic"]);
  });

  it("listens on loopback, and serves its page under a strict content policy", async () => {
    expect(viewer.origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    const response = await fetch(viewer.origin);
    expect(response.headers.get("content-security-policy")).toMatch(
      /default-src 'none'; script-src 'self'; style-src 'self';/,
    );
    expect(response.headers.get("content-security-policy")).not.toMatch(/unsafe|\*|http/);
    expect(await response.text()).not.toMatch(new RegExp(`https?:|${viewer.token}`));
  });

  it("has under 300 kB of compressed script in all", () => {
    const folder = join(dirname(viewerBin()), "ui");
    const scripts = readdirSync(folder).filter((name) => name.endsWith(".js"));
    const sizes = scripts.map((name) => gzipSync(readFileSync(join(folder, name))).length);
    expect(sizes.length).toBeGreaterThan(0);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(300_000);
  });

  it("answers a call only with the token, its own Host and its own Origin", async () => {
    const statusWith = async (headers) => (await callOn(viewer, "list_indexed_specs", {}, headers)).status;
    expect(await statusWith({ origin: viewer.origin })).toBe(200);
    expect(await statusWith({ authorization: "" })).toBe(401);
    expect(await statusWith({ authorization: "Bearer guess" })).toBe(401);
    expect(await statusWith({ origin: "http://elsewhere.example" })).toBe(403);
    expect(await statusWith({ host: "elsewhere.example", origin: "http://elsewhere.example" })).toBe(403);
    expect((await post(viewer, "/api/upload", "x", { authorization: "" })).status).toBe(401);
    expect((await post(viewer, "/api/ticket", "")).status).toBe(401);
  });

  it("serves no file but its own", async () => {
    for (const path of ["/assets/..%2Fspecwire.js", "/assets/constructor", "/assets/missing.js"])
      expect((await fetch(viewer.origin + path)).status).toBe(404);
  });

  it("gives the data that the command line gives", async () => {
    const { stdout } = await runCli(["decode", "--json", "--specs", EXAMPLES, "--no-semantic", "mqtt", "c000"]);
    expect((await callOn(viewer, "decode_packet", { protocol: "mqtt", hex: "c000" })).data).toEqual(JSON.parse(stdout));
  });

  it("names what is wrong with a call", async () => {
    expect((await post(viewer, "/api/call", "{")).status).toBe(400);
    expect((await post(viewer, "/api/call", "x".repeat(2 ** 20 + 1))).status).toBe(413);
    expect(await callOn(viewer, "bt_scan")).toMatchObject({ ok: false, text: expect.stringMatching(/--toolsets/) });
  });

  it("keeps a dropped file private, below its own folder, and only while it runs", async () => {
    const own = await startViewer(["--offline"]);
    const { path } = await uploadTo(own, "../../my lamp.log", LAMP);
    const folder = dirname(dirname(path));
    expect(folder).toMatch(/specwire-ui-\w+$/);
    expect(readFileSync(path)).toEqual(readFileSync(LAMP));
    if (process.platform !== "win32") expect(statSync(folder).mode & 0o077).toBe(0);
    own.child.kill();
    await own.done;
    if (process.platform !== "win32") expect(existsSync(folder)).toBe(false);
  });

  it("adds nothing to the library with --read-only", async () => {
    const library = tempDir();
    const own = await startViewer(["--specs", library, "--read-only", "--offline"]);
    const { path } = await uploadTo(own, "lantern.pdf", LANTERN);
    expect((await callOn(own, "add_document", { path })).text).toMatch(/without --read-only/);
    expect(readdirSync(library)).toEqual([]);
  });

  it("refuses a port that is taken, and any address but loopback", async () => {
    const taken = await runCli(["ui", "--no-open", "--port", new URL(viewer.origin).port]);
    expect(taken).toMatchObject({ status: 1, stderr: expect.stringMatching(/Choose another --port/) });
    expect((await runCli(["ui", "--host", "0.0.0.0"])).stderr).toMatch(/serve --http --ui/);
  });
});

describeWith([needs.linux], "the browser that it opens", () => {
  it("gets a ticket that works once, and never the token", async () => {
    const folder = tempDir({ "xdg-open": '#!/bin/sh\nprintf %s "$1" > "$0.part" && mv "$0.part" "$0.url"\n' });
    chmodSync(join(folder, "xdg-open"), 0o755);
    const env = { PATH: `${folder}:${process.env.PATH}`, SPECWIRE_TOKEN: "the-secret" };
    const { child, done } = startCli(["ui", "--port", "0", "--offline"], { env });
    try {
      const opened = await vi.waitFor(() => readFileSync(join(folder, "xdg-open.url"), "utf8"), { timeout: 60_000 });
      expect(opened).not.toContain("the-secret");
      const headers = { "x-ticket": /ticket=(.*)/.exec(opened)[1] };
      const redeem = () => post({ origin: new URL(opened).origin }, "/api/ticket", "", headers);
      expect((await redeem()).token).toBe("the-secret");
      expect((await redeem()).status).toBe(401);
    } finally {
      child.kill();
      await done;
    }
  });
});

describe("a team server", () => {
  const token = "team-secret";
  const library = tempDir({ "lantern.pdf": readFileSync(LANTERN) });
  const cache = tempDir();
  let team = null;
  beforeAll(async () => {
    const flags = ["--ui", "--specs", library, "--cache-dir", cache, "--no-semantic"];
    const { url } = await startHttpServer(flags, { env: { SPECWIRE_TOKEN: token }, bin: viewerBin() });
    team = { url, origin: new URL(url).origin, token };
  });

  it("offers the viewer only when asked to, and then needs a token", async () => {
    const { url } = await startHttpServer(["--offline"]);
    expect((await fetch(new URL("/", url))).status).toBe(404);
    expect((await runCli(["serve", "--http", "--ui", "--port", "0"])).stderr).toMatch(/viewer needs a token/);
  });

  it("serves MCP beside it, without the viewer's own tools", async () => {
    const { client } = await connectHttp(team.url, { token });
    expect((await client.listTools()).tools).toHaveLength(20);
    await expect(client.callTool({ name: "describe_setup", arguments: {} })).rejects.toThrow(/no tool/);
  });

  it("reads dropped and example captures, and no other file of the server", async () => {
    const { path } = await uploadTo(team, "lamp.btsnoop", LAMP);
    const [example] = (await callOn(team, "describe_setup")).data.exampleCaptures;
    for (const filepath of [path, example.path])
      expect((await callOn(team, "analyze_capture", { filepath })).ok).toBe(true);
    const filepath = join(tempDir({ "lamp.btsnoop": readFileSync(LAMP) }), "lamp.btsnoop");
    expect((await callOn(team, "analyze_capture", { filepath })).text).toMatch(/outside the folders/);
  });

  it("names neither its temporary folder nor where it is installed", async () => {
    const { path } = await uploadTo(team, "lamp.btsnoop", LAMP);
    expect(path).toMatch(/^\[dropped\]\/\w+\/lamp\.btsnoop$/);
    const [example] = (await callOn(team, "describe_setup")).data.exampleCaptures;
    expect(example.path).toBe("[examples]/lamp-pairing.btsnoop");
    const analysis = await callOn(team, "analyze_capture", { filepath: path });
    expect(JSON.stringify(analysis)).not.toMatch("specwire-ui-");
    for (const filepath of ["elsewhere.pcap", "[examples]/../../package.json"]) {
      const { text } = await callOn(team, "analyze_capture", { filepath });
      expect(text).toMatch(`is outside the folders that tools may use (${library}, [dropped], [examples])`);
    }
  });

  it("leaves the library to its operator", async () => {
    const { path } = await uploadTo(team, "other.pdf", LANTERN);
    expect((await callOn(team, "add_document", { path })).text).toMatch(/operator/);
    expect(readdirSync(library)).toEqual(["lantern.pdf"]);
  });
});
