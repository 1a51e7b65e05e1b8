import { execFile, execFileSync, spawn } from "node:child_process";
import { appendFileSync, chmodSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { readQuestions } from "../../bench/evidence.ts";
import { postJsonRpc, searchLoad } from "../../bench/load.ts";
import { median } from "../../bench/measure.ts";
import { freePort } from "../../bench/servers.ts";
import { connectHttp, startHttpServer } from "../support/http.ts";
import { nodeBin } from "../support/install.ts";
import { describeWith, MODEL_DIR, needs, SHARED } from "../support/requirements.ts";
import { EXAMPLES, runCli, tempDir } from "../support/specwire.ts";

const run = promisify(execFile);

async function exampleServer() {
  const { url } = await startHttpServer(["--specs", EXAMPLES, "--no-semantic"]);
  await (await connectHttp(url)).call("refresh_index");
  return url;
}

test("the official conformance scenarios that need no test tools pass", async () => {
  const [url, folder, bin] = [await exampleServer(), tempDir(), nodeBin(22)];
  await run("npm", ["install", "--prefix", folder, "@modelcontextprotocol/conformance@0.1.16"]);
  const suite = join(folder, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
  for (const scenario of [
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "prompts-list",
    "dns-rebinding-protection",
  ]) {
    const { stdout } = await run(join(bin, "node"), [suite, "server", "--url", url, "--scenario", scenario], {
      cwd: folder,
    });
    expect(stdout, scenario).toMatch(/Passed: ([1-9])\/\1, 0 failed/);
  }
});

describeWith([needs.program("python3")], "the official Python client", () => {
  test("searches over HTTP", async () => {
    const [url, venv] = [await exampleServer(), tempDir()];
    await run("python3", ["-m", "venv", venv]);
    await run(join(venv, "bin/python"), ["-m", "pip", "install", "--quiet", "mcp>=2,<3"]);
    const script = `
import asyncio, sys
from mcp import Client
async def main():
    async with Client(sys.argv[1]) as client:
        print((await client.call_tool("search_specifications", {"query": "overheats"})).content[0].text)
asyncio.run(main())`;
    expect((await run(join(venv, "bin/python"), ["-c", script, url])).stdout).toContain("§4.3.1");
  });
});

describeWith([needs.model, needs.program("nginx")], "replicas behind nginx, as the docs set them up", () => {
  test("serve one read-only index, cursors included, while one is killed", async (context) => {
    const [built, cache] = [tempDir(), tempDir()];
    await runCli(["index", "--specs", EXAMPLES, "--cache-dir", built, "--model-dir", MODEL_DIR]);
    try {
      execFileSync("mount", ["--bind", "-o", "ro", built, cache]);
    } catch {
      context.skip("a read-only mount needs root");
    }
    onTestFinished(() => execFileSync("umount", ["--lazy", cache]));
    const replicas = [];
    for (let count = 0; count < 3; count++) {
      // Each has a copy of the library, with paths and times that the index has never seen.
      const specs = tempDir();
      cpSync(EXAMPLES, specs, { recursive: true });
      const flags = ["--specs", specs, "--cache-dir", cache, "--model-dir", MODEL_DIR, "--allow-host", "127.0.0.1"];
      replicas.push(await startHttpServer(flags, { env: { SPECWIRE_TOKEN: "sesame" } }));
    }

    const [port, prefix] = [await freePort(), tempDir()];
    const ports = replicas.map(({ url }) => new URL(url).port);
    const site = /```nginx\n(.*?)```/s
      .exec(readFileSync("docs/team-server.md", "utf8"))[1]
      .replace(/:800(\d)/g, (_, number) => `:${ports[number - 1]}`)
      .replace(/listen .*;/, `listen 127.0.0.1:${port};`)
      .replace(/ssl_.*;/g, "");
    const temp = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
      .map((kind) => `${kind}_temp_path ${kind};`)
      .join(" ");
    writeFileSync(
      join(prefix, "nginx.conf"),
      `daemon off; pid pid; events {} http { access_log off; ${temp} ${site} }`,
    );
    chmodSync(prefix, 0o755);
    const nginx = spawn("nginx", ["-p", prefix, "-c", "nginx.conf", "-e", "error.log"]);
    onTestFinished(() => nginx.kill());
    await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}/health`)).status).toBe(200);

    const { call } = await connectHttp(`http://127.0.0.1:${port}/mcp`, { token: "sesame" });
    const readWhole = async () => {
      const pages = [];
      for (let cursor = null; cursor !== undefined; cursor = /cursor "(.*?)"/.exec(pages.at(-1))?.[1]) {
        const { text, isError } = await call("get_spec_section", {
          spec: "lantern",
          section: "3",
          max_chars: 600,
          cursor,
        });
        expect(isError, text).toBe(false);
        pages.push(text.replace(/file:\S+/g, ""));
      }
      return pages;
    };
    const before = await readWhole();
    expect(before.length).toBeGreaterThan(3);
    const during = Promise.all(Array.from({ length: 10 }, readWhole));
    await sleep(30);
    replicas[0].child.kill("SIGKILL");
    for (const pages of await during) expect(pages).toEqual(before);
    const { text } = await call("search_specifications", { query: "device gets too hot", mode: "semantic" });
    expect(text).toContain("§4.3");
    expect(text).not.toMatch(/not finished|indexing/i);
  });
});

describeWith([needs.shared], "50 clients for two minutes while documents are indexed again", () => {
  test("get no error, and the server's memory stays flat", async () => {
    const specs = tempDir();
    cpSync(join(SHARED, "corpus/bluetooth"), specs, { recursive: true });
    const { url, child } = await startHttpServer(["--specs", specs, "--no-semantic"]);
    await postJsonRpc(url, "tools/call", { name: "refresh_index" });
    const megabytes = [];
    const names = ["MshPRFv1.0.1.pdf", "HFP_v1.9.pdf", "A2DP_v1.4.1.pdf"];
    const changing = setInterval(() => {
      megabytes.push(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1024);
      appendFileSync(join(specs, names[megabytes.length % names.length]), "\n");
    }, 3000);
    const queries = readQuestions(join(SHARED, "eval/bluetooth.jsonl")).map(({ terms }) => terms);
    const { errors, perSecond } = await searchLoad(url, queries, 50, 120).finally(() => clearInterval(changing));
    const [early, late] = [median(megabytes.slice(10, 20)), median(megabytes.slice(-10))];
    console.log(
      `${perSecond.toFixed(0)} searches a second; ${early.toFixed(0)} MB in the second half minute, ${late.toFixed(0)} MB in the last`,
    );
    expect(errors).toEqual([]);
    expect(late).toBeLessThan(1.2 * early);
  });
});
