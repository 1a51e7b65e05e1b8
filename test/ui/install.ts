/** Packs the present build and installs it, so that the viewer's tests run what a user gets. */
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function setup(project) {
  // On Windows, npm is a script that only a shell can start. There the tests run the build in place.
  if (process.platform === "win32") return;
  const folder = mkdtempSync(join(tmpdir(), "specwire-viewer-"));
  const npm = (...args) => execFileSync("npm", args, { cwd: folder, encoding: "utf8" }).trim();
  // Without its scripts, packing does not build again. test/install.test.ts covers them.
  const { scripts, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const name of manifest.files) cpSync(name, join(folder, "source", name), { recursive: true });
  writeFileSync(join(folder, "source/package.json"), JSON.stringify(manifest));
  writeFileSync(join(folder, "package.json"), "{}");
  const tarball = npm("pack", "--silent", "./source");
  npm("install", "--silent", "--omit=optional", "--prefer-offline", "--no-audit", `./${tarball}`);
  project.provide("installedBin", join(folder, "node_modules/specwire", manifest.bin.specwire));
  return () => rmSync(folder, { recursive: true, force: true });
}
