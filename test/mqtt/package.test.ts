import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { copyOfCheckout, install, NEEDS_NPM, packedTarball } from "../support/install.ts";
import { describeWith, needs, SHARED } from "../support/requirements.ts";
import { startServer, tempDir } from "../support/specwire.ts";

describeWith([needs.shared, NEEDS_NPM], "the package", () => {
  it("builds without the standards and says so, but cannot be published", () => {
    const checkout = copyOfCheckout();
    const env = { ...process.env, SPECWIRE_SOURCES: tempDir() };
    const npm = (...args) => spawnSync("npm", args, { cwd: checkout, encoding: "utf8", env });
    const built = npm("run", "build");
    expect(built).toMatchObject({ status: 0, stderr: expect.stringContaining("MQTT 5.0 is not bundled") });
    expect(existsSync(join(checkout, "dist/mqtt"))).toBe(false);
    const published = npm("publish", "--dry-run", "--offline");
    expect(published).toMatchObject({ status: 1, stderr: expect.stringContaining("must hold both MQTT standards") });
  });

  it("answers all four tools for both versions, installed elsewhere and offline", async () => {
    const tarball = packedTarball({ SPECWIRE_SOURCES: join(SHARED, "corpus/mqtt") });
    const installed = join(install(tarball, { flags: ["--omit=optional"] }).cwd, "node_modules/specwire");
    expect(readFileSync(join(installed, "dist/mqtt/NOTICE"), "utf8")).toMatch(/OASIS Open 2014.*OASIS Open 2019/s);

    const { call } = await startServer(["--offline"], { bin: join(installed, "dist/specwire.js") });
    for (const version of ["3.1.1", "5.0"]) {
      for (const [tool, args] of Object.entries({
        search: { query: "keepalive" },
        get: { section: "Keep Alive" },
        outline: { parent: "3.1.2" },
        lookup: { kind: "requirement", query: version === "5.0" ? "MQTT-3.1.2-22" : "MQTT-3.1.2-24" },
      })) {
        expect(await call(`mqtt_spec_${tool}`, { version, ...args })).toMatchObject({
          isError: false,
          text: expect.stringContaining("3.1.2.10"),
        });
      }
    }
  });
});
