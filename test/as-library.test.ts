import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { endlessPdf } from "./support/pdfs.ts";
import { describeWith, MODEL_DIR, needs } from "./support/requirements.ts";
import { EXAMPLES, runCli, tempDir } from "./support/specwire.ts";

const LIBRARY = pathToFileURL(resolve("dist/index.mjs")).href;
const CAPTURE = resolve("examples/captures/lamp-pairing.btsnoop");
const { openSpecwire, ToolError } = await import(LIBRARY);

function open(options = {}) {
  return openSpecwire({ specs: EXAMPLES, cacheDir: tempDir(), semantic: false, ...options });
}

test("a first call indexes, and gives the command's text and data", async () => {
  const specwire = await open({ pin: "lantern@1.0" });
  const { data, text } = await specwire.call("search_specifications", { query: "overheating", mode: "bm25" });
  await specwire.close();
  const command = [
    "search",
    "overheating",
    "--mode",
    "bm25",
    "--specs",
    EXAMPLES,
    "--no-semantic",
    "--pin",
    "lantern@1.0",
  ];
  expect(text).toContain("Lantern Service 1.0, §4.2.1");
  expect((await runCli(command)).stdout).toBe(`${text}\n`);
  expect(JSON.parse((await runCli([...command, "--json"])).stdout)).toEqual(data);
});

test("a failed call rejects with its code and remedy, and the next one works", async () => {
  const specwire = await open();
  const failure = await specwire.call("analyze_capture", { filepath: "package.json" }).catch((error) => error);
  expect(failure).toBeInstanceOf(ToolError);
  expect(failure).toMatchObject({ code: "unreadable", message: expect.stringContaining("is not a capture") });
  await expect(specwire.call("bt_list_adapters")).rejects.toThrow("is off");
  expect((await specwire.call("analyze_capture", { filepath: CAPTURE })).data.frames).toBe(23);
  await specwire.close();
  await expect(specwire.call("list_indexed_specs")).rejects.toThrow("closed");
});

test("a wrong option is refused at once", async () => {
  await expect(open({ toolsets: "wires" })).rejects.toMatchObject({ name: "ToolError", code: "bad_input" });
  await expect(open({ cachedir: "x" })).rejects.toThrow(/no option "cachedir".*cacheDir/);
});

test("closing cancels a call that would not end", async () => {
  const specwire = await open({ specs: tempDir({ "endless.pdf": endlessPdf() }) });
  let failure = null;
  await new Promise((onProgress) => {
    failure = specwire.call("refresh_index", {}, { onProgress }).catch((error) => error);
  });
  await specwire.close();
  expect((await failure).code).toBe("cancelled");
});

describeWith([needs.model], "a program that uses every kind of worker", () => {
  test("prints nothing, finds its process unchanged, and exits after close", async () => {
    const options = { specs: EXAMPLES, cacheDir: tempDir(), modelDir: MODEL_DIR };
    const program = `
      import assert from "node:assert/strict";
      import { cachedDataVersionTag } from "node:v8";
      const state = () => ({
        listeners: process.eventNames().map((name) => [name, process.listenerCount(name)]),
        globals: Object.keys(globalThis),
        v8Flags: cachedDataVersionTag(),
        env: { ...process.env },
        log: console.log,
        cwd: process.cwd(),
        exitCode: process.exitCode,
      });
      const before = state();
      const { openSpecwire } = await import(${JSON.stringify(LIBRARY)});
      const specwire = await openSpecwire(${JSON.stringify(options)});
      assert.equal((await specwire.call("search_specifications", { query: "too hot" })).data.mode, "hybrid");
      assert.ok((await specwire.call("view_spec_page", { spec: "lantern", page: 1 })).image.length > 1000);
      await specwire.call("analyze_capture", { filepath: ${JSON.stringify(CAPTURE)} });
      await specwire.close();
      assert.deepEqual(state(), before);`;
    const output = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", program]);
    expect(output).toEqual({ stdout: "", stderr: "" });
  });
});
