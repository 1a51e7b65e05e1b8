import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import server from "../server.json" with { type: "json" };
import {
  freshClone,
  GIT_URL,
  INSTALL_NEEDS,
  installAndSearch,
  installGlobally,
  packedTarball,
  searchWith,
} from "./support/install.ts";
import { describeWith } from "./support/requirements.ts";

const SLOW = { timeout: 900_000 };

test("server.json describes this package, as the MCP registry requires", () => {
  expect(server).toMatchObject({
    name: manifest.mcpName,
    version: manifest.version,
    packages: [{ identifier: manifest.name, version: manifest.version }],
  });
  expect(server.description.length).toBeLessThanOrEqual(100);
});

describeWith(INSTALL_NEEDS, "installed from a tarball without a compiler", () => {
  let tarball = "";
  let whole = null;
  beforeAll(() => {
    tarball = packedTarball();
    whole = installAndSearch(tarball);
  }, SLOW.timeout);
  const node = (...args) => spawnSync(process.execPath, args, { cwd: whole.cwd, encoding: "utf8" });

  test("it answers in hybrid mode within 250 MB, or by keyword in far less", SLOW, () => {
    expect(whole).toMatchObject({ mode: "hybrid", section: "4.3.1" });
    expect(whole.megabytes).toBeLessThan(250);
    const lean = installAndSearch(tarball, { flags: ["--omit=optional"] });
    expect(lean).toMatchObject({ mode: "bm25", section: "4.3.1" });
    expect(lean.megabytes).toBeLessThan(whole.megabytes - 90);
  });

  test("the README's test of a capture passes", () => {
    const [, code] = /```js\n(.*?)```/s.exec(readFileSync("README.md", "utf8"));
    writeFileSync(join(whole.cwd, "readme.test.mjs"), code);
    cpSync("examples/captures", join(whole.cwd, "examples/captures"), { recursive: true });
    const { status, stdout } = node("--test", "--test-reporter=tap", "readme.test.mjs");
    expect(stdout).toContain("# pass 1");
    expect(status).toBe(0);
  });

  test("it holds the Claude Code plugin and its marketplace", () => {
    const filesOf = (root) =>
      [".claude-plugin", "plugin"].map((folder) => readdirSync(join(root, folder), { recursive: true }).sort());
    expect(filesOf(join(whole.cwd, "node_modules/specwire"))).toEqual(filesOf("."));
  });

  test("its types follow the tool's name, and need no other package", () => {
    cpSync("test/support/library-user.mts", join(whole.cwd, "user.mts"));
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--skipLibCheck", "false"];
    expect(node(resolve("node_modules/typescript/bin/tsc"), ...flags, "user.mts")).toMatchObject({
      stdout: "",
      status: 0,
    });
  });

  test("it holds the licence of every package that its source maps name", () => {
    const dist = join(whole.cwd, "node_modules/specwire/dist");
    const notices = readFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), "utf8").split(/^={80}\s+/m);
    const sources = readdirSync(dist)
      .filter((name) => name.endsWith(".map"))
      .flatMap((name) => JSON.parse(readFileSync(join(dist, name), "utf8")).sources);
    const bundled = new Set(sources.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
    expect(bundled).toContain("zod");
    // The MCP SDK carries ajv inside its own files.
    for (const name of [...bundled, "ajv"]) {
      const notice = notices.find((text) => text.startsWith(`${name} (`));
      expect(notice, name).toMatch(/copyright|permission|licen[cs]e/i);
      expect(notice.split("\n")[0]).not.toMatch(/GPL/);
    }
  });
});

describeWith(INSTALL_NEEDS, "installed from git without a compiler", () => {
  test("into a project, it answers in hybrid mode", SLOW, () => {
    expect(installAndSearch(GIT_URL)).toMatchObject({ mode: "hybrid", section: "4.3.1" });
  });

  test("globally, it answers in hybrid mode, and keeps none of the build's tools", SLOW, () => {
    const command = installGlobally([["install", "--global", GIT_URL]]);
    expect(searchWith(command)).toEqual({ mode: "hybrid", section: "4.3.1" });
    expect(readdirSync(join(realpathSync(command), "../../node_modules"))).not.toContain("rolldown");
  });

  test("in a checkout without the optional packages, it answers by keyword", SLOW, () => {
    const command = installGlobally(
      [
        ["ci", "--omit=optional"],
        ["link", "--omit=optional"],
      ],
      freshClone(),
    );
    expect(searchWith(command)).toEqual({ mode: "bm25", section: "4.3.1" });
  });
});
