import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import server from "../server.json" with { type: "json" };
import { GIT_URL, INSTALL_NEEDS, installAndSearch, packedTarball } from "./support/install.ts";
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

describeWith(INSTALL_NEEDS, "installed without a compiler", () => {
  test("from a tarball, it answers in hybrid mode within 250 MB, or by keyword in far less", SLOW, () => {
    const tarball = packedTarball();
    const whole = installAndSearch(tarball);
    expect(whole).toMatchObject({ mode: "hybrid", section: "4.3.1" });
    expect(whole.megabytes).toBeLessThan(250);
    const lean = installAndSearch(tarball, { flags: ["--omit=optional"] });
    expect(lean).toMatchObject({ mode: "bm25", section: "4.3.1" });
    expect(lean.megabytes).toBeLessThan(whole.megabytes - 90);
  });

  test("from a git URL, it answers in hybrid mode", SLOW, () => {
    expect(installAndSearch(GIT_URL)).toMatchObject({ mode: "hybrid", section: "4.3.1" });
  });
});
