import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { describeWith, needs, SHARED } from "../support/requirements.ts";
import { startServer, tempDir } from "../support/specwire.ts";

describeWith([needs.shared], "the package", () => {
  // Packing builds, and other tests are running the checkout's own build.
  const checkout = tempDir();
  beforeAll(() => {
    for (const name of readdirSync(".").filter((entry) => !/^(?:\.|node_modules$|dist$|specs$)/.test(entry))) {
      cpSync(name, join(checkout, name), { recursive: true });
    }
    symlinkSync(resolve("node_modules"), join(checkout, "node_modules"));
  });
  const npm = (args, cwd, sources) =>
    spawnSync("npm", args, { cwd, encoding: "utf8", env: { ...process.env, SPECWIRE_SOURCES: sources } });

  it("builds without the standards and says so, but cannot be published", () => {
    const built = npm(["run", "build"], checkout, tempDir());
    expect(built).toMatchObject({ status: 0, stderr: expect.stringContaining("MQTT 5.0 is not bundled") });
    expect(existsSync(join(checkout, "dist/mqtt"))).toBe(false);
    const published = npm(["publish", "--dry-run", "--offline"], checkout, tempDir());
    expect(published).toMatchObject({ status: 1, stderr: expect.stringContaining("must hold both MQTT standards") });
  });

  it("answers all four tools for both versions, installed elsewhere and offline", async () => {
    const elsewhere = tempDir({ "package.json": "{}" });
    expect(npm(["pack", "--pack-destination", elsewhere], checkout, join(SHARED, "corpus/mqtt")).status).toBe(0);
    const tarball = readdirSync(elsewhere).find((name) => name.endsWith(".tgz"));
    const flags = ["--omit=optional", "--prefer-offline", "--no-audit"];
    expect(npm(["install", ...flags, `./${tarball}`], elsewhere, "").status).toBe(0);
    const installed = join(elsewhere, "node_modules/specwire");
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
