import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { describeWith, MODEL_DIR, needs } from "../support/requirements.ts";
import { tempDir } from "../support/specwire.ts";

const run = (command, args, options) =>
  execFileSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], ...options });

/** Any use of a compiler fails. */
const NO_COMPILER = { CC: "false", CXX: "false", MAKE: "false" };

describeWith([needs.model, needs.program("git"), needs.program("du")], "an installed package", () => {
  const sources = { git: `git+${pathToFileURL(process.cwd())}`, tarball: "" };
  beforeAll(() => {
    const folder = tempDir();
    // The build is there already, and other tests are running from it.
    run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
    sources.tarball = join(folder, readdirSync(folder)[0]);
  });

  function install(source, major, flags = []) {
    const node = tempDir();
    run("npm", ["install", "--prefix", node, `node-${process.platform}-${process.arch}@${major}`]);
    const nodeBin = join(node, "node_modules", `node-${process.platform}-${process.arch}`, "bin");
    const cwd = tempDir({ "package.json": "{}" });
    const env = {
      ...process.env,
      ...NO_COMPILER,
      PATH: nodeBin + delimiter + process.env.PATH,
      SPECWIRE_SOURCES: tempDir(),
    };
    expect(run("node", ["--version"], { env })).toMatch(`v${major}.`);
    run("npm", ["install", ...flags, source], { cwd, env });
    const args = [
      "search",
      "--json",
      "--specs",
      "node_modules/specwire/examples/specs",
      "--cache-dir",
      "cache",
      "--model-dir",
      MODEL_DIR,
      "overheating",
    ];
    return { cwd, answer: JSON.parse(run("node_modules/.bin/specwire", args, { cwd, env })) };
  }

  test.each([20, 22, 24].flatMap((major) => ["tarball", "git"].map((from) => [from, major])))(
    "from a %s on Node %i answers in hybrid mode",
    (from, major) => {
      const { cwd, answer } = install(sources[from], major);
      expect(answer.mode).toBe("hybrid");
      expect(answer.results[0].citation.section).toBe("4.3.1");
      expect(
        Number.parseInt(
          run("du", ["-sm", "node_modules", MODEL_DIR, "--total"], { cwd }).trim().split("\n").at(-1),
          10,
        ),
      ).toBeLessThan(250);
    },
  );

  test("without its optional dependencies answers by keyword", () => {
    const { cwd, answer } = install(sources.tarball, 22, ["--omit=optional"]);
    expect(existsSync(join(cwd, "node_modules/onnxruntime-node"))).toBe(false);
    expect(answer.mode).toBe("bm25");
    expect(answer.results[0].citation.section).toBe("4.3.1");
  });
});
