/** What makes a start quick must never change an answer, or stop one. */
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { fullEncoder, sparingEncoder } from "../../src/embedding/tokenizer.ts";
import { describeWith, MODEL_DIR, needs } from "../support/requirements.ts";
import { runCli, tempDir } from "../support/specwire.ts";

/** A copy of the built command line, without compiled code. */
function installation() {
  const root = tempDir();
  mkdirSync(join(root, "dist"));
  for (const file of readdirSync("dist").filter((name) => /\.js(?:on)?$/.test(name)))
    cpSync(join("dist", file), join(root, "dist", file));
  symlinkSync(resolve("node_modules"), join(root, "node_modules"), "junction");
  const cache = join(root, "dist/code-cache");
  const files = () =>
    readdirSync(cache, { recursive: true })
      .filter((name) => name.endsWith(".bin"))
      .map((name) => join(cache, name));
  const run = async (env = {}) => {
    const outcome = await runCli(["decode", "att", "0a 01 00"], { bin: join(root, "dist/specwire.js"), env });
    expect(outcome).toEqual({ status: 0, stdout: expect.stringContaining("ATT_READ_REQ"), stderr: "" });
  };
  return { cache, files, run };
}

it("keeps compiled code once, and replaces what is cut short or was made under other flags", async () => {
  const { files, run } = installation();
  const stamps = () => files().map((file) => statSync(file, { bigint: true }).mtimeNs);
  await run();
  const first = stamps();
  expect(first.length).toBeGreaterThan(2);
  await run();
  expect(stamps()).toEqual(first);
  for (const file of files()) truncateSync(file, 100);
  await run();
  expect(Math.min(...files().map((file) => statSync(file).size))).toBeGreaterThan(100);
  await run({ NODE_OPTIONS: "--max-old-space-size=512" });
});

it("replaces compiled code that is damaged within", async () => {
  const { files, run } = installation();
  await run();
  const damage = (file) => readFileSync(file).fill(0, 200, 1200);
  for (const file of files()) writeFileSync(file, damage(file));
  await run();
  for (const file of files()) expect(readFileSync(file).equals(damage(file))).toBe(false);
});

it("keeps apart the compiled code of each platform and build of Node", async () => {
  const { cache, run } = installation();
  await run();
  const { version, platform, arch, execPath } = process;
  expect(readdirSync(cache)).toEqual([`${version}-${platform}-${arch}-${statSync(execPath).size}`]);
});

it("runs where compiled code cannot be kept", async () => {
  const { cache, run } = installation();
  writeFileSync(cache, "not a folder");
  await run();
});

it("names the sources in a stack trace, if Node is asked for source maps", async () => {
  const tracer = join(tempDir(), "trace-output.cjs");
  writeFileSync(tracer, "process.stdout.write = () => { console.error(new Error().stack); process.exit(); };");
  const env = { NODE_OPTIONS: `--enable-source-maps --require ${JSON.stringify(tracer)}` };
  expect((await runCli(["decode", "att", "0a 01 00"], { env })).stderr).toMatch(/src.cli.[\w-]+\.ts:\d+/);
});

describeWith([needs.model], "the sparing tokenizer", () => {
  it("gives the ids of the full one", () => {
    const json = readFileSync(join(MODEL_DIR, "tokenizer.json"), "utf8");
    const full = fullEncoder(json);
    const words = [
      "Überhitzung",
      "telecommunications",
      'a "quoted" \\ [SEP] ##ing',
      "AT+BRSF=0x2A37",
      "蓝牙 한글",
      "x".repeat(120),
      "",
    ];
    const text = fc.array(fc.oneof(fc.constantFrom(...words), fc.lorem(), fc.string({ unit: "binary" })));
    const check = (parts) => {
      expect(sparingEncoder(json)(parts.join(" "))).toEqual(full(parts.join(" ")));
    };
    fc.assert(fc.property(text, check), { seed: 1, examples: [[words], [[]]] });
  });
});
