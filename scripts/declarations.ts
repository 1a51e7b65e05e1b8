/** Writes the library's type declarations to dist/types. They stand alone: a user has none of our dependencies' types. */
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const PUBLIC_FILES = ["index", "model/options", "tools/signatures"];

export function writeDeclarations(): void {
  const scratch = mkdtempSync(join(tmpdir(), "specwire-types-"));
  try {
    // Its status tells of internal files whose types have no exported name. Those are not shipped.
    const flags = ["--noEmit", "false", "--noCheck", "--declaration", "--emitDeclarationOnly", "--rootDir", "."];
    spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags, "--outDir", scratch]);
    for (const name of PUBLIC_FILES) {
      const file = join(scratch, "src", `${name}.d.ts`);
      requireStandalone(name, readFileSync(file, "utf8"));
      cpSync(file, join("dist/types", `${name}.d.ts`));
    }
    writeFileSync("dist/types/package.json", '{ "type": "module" }\n');
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function requireStandalone(name: string, declarations: string): void {
  for (const [, imported] of declarations.matchAll(/(?:from |import\()"([^"]+)"/g)) {
    if (PUBLIC_FILES.some((file) => join(`${file}.ts`) === join(dirname(name), imported!))) continue;
    throw new Error(`The declarations of src/${name}.ts refer to ${imported}, which the package does not hold.`);
  }
}
