import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { peakMemory } from "../../bench/measure.ts";
import { openingSentence, readStructure, syntheticCore } from "../../scripts/synthetic-core.ts";
import { describeWith, needs, SHARED } from "../support/requirements.ts";
import { startServer, tempDir } from "../support/specwire.ts";

describeWith([needs.shared], "a synthetic Core Specification of full size", () => {
  const structure = join(SHARED, "corpus/bluetooth/core-structure");
  let server = null;
  let memory = 0;
  beforeAll(async () => {
    server = await startServer(["--specs", tempDir({ "core.pdf": await syntheticCore(structure) }), "--no-semantic"]);
    memory = await peakMemory(server.pid, async () => {
      while ((await server.call("refresh_index")).text.startsWith("Indexing"));
    });
  });
  const search = async (query) => (await server.call("search_specifications", { query, top_k: 1 })).text;

  test("is indexed in under 1 GB", () => {
    expect(memory).toBeGreaterThan(100);
    expect(memory).toBeLessThan(1000);
  });

  test("is cited by Volume, Part, section and page", async () => {
    expect(await search("ATT_ERROR_RSP")).toMatch(/## 1\. Core 6\.2, Vol 3, Part F, §3\.4\.1\.1, pp?\. 1505/);
  });

  test("has each section's own text under its citation", async () => {
    let checked = 0;
    for (const entry of await readStructure(structure)) {
      const [, part, number] =
        /belongs to (Vol \d, Part [A-Z]), Section (\d[\d.]*|[A-Z](?:\.\d+)+)\.$/.exec(openingSentence(entry)) ?? [];
      if (!number) continue;
      const first = (await search(`${part}, §${number}`)).split(/^## /m)[1];
      const own = /This text belongs to .*?\.(?=\s|$)/.exec(first)?.[0];
      // Sections on the pages with real text, or with no room of their own, have no such sentence.
      if (!own) continue;
      expect(first).toContain(`1. Core 6.2, ${part}, §${number},`);
      expect(own).toBe(openingSentence(entry));
      checked++;
    }
    expect(checked).toBeGreaterThan(3000);
  });
});
