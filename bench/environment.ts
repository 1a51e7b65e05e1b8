import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const SHARED = resolve(process.env.SPECWIRE_TEST_SHARED ?? "../shared");
/** Peers, generated documents and caches. Not in git. */
export const WORK = resolve(process.env.SPECWIRE_BENCH_DIR ?? ".bench");

export function emptyDir(name: string): string {
  const path = join(WORK, name);
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  return path;
}

/** The `bin` folder of a Python environment with a peer in it, installed on first use. */
export function pythonPeer(name: string, packages: string[]): string {
  const root = join(WORK, name);
  if (!existsSync(join(root, "installed"))) {
    console.error(`Installing ${packages.join(" ")} into ${root}`);
    execFileSync("python3", ["-m", "venv", root], { stdio: "inherit" });
    execFileSync(join(root, "bin/pip"), ["install", "--quiet", ...packages], { stdio: "inherit" });
    writeFileSync(join(root, "installed"), packages.join("\n"));
  }
  return join(root, "bin");
}

export const CORPUS = join(SHARED, "corpus/bluetooth");

/** The command and arguments that start btmcp's recipe; for mode `bm25`, without its model. */
export function recipeCommand(folder: string, cacheFile: string, mode: string): [string, string[]] {
  const bin = pythonPeer("recipe", ["fastmcp", "pypdf[crypto]", "rank-bm25", "sentence-transformers"]);
  const script = join(SHARED, "baseline/recipe_server.py");
  return [join(bin, "python"), [script, folder, cacheFile, ...(mode === "bm25" ? ["--bm25-only"] : [])]];
}
