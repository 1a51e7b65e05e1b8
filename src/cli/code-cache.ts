/**
 * Keeps V8's compiled code beside the program, where nobody can write who could not change the program itself.
 * `module.enableCompileCache` needs Node 22, and keeps only what is compiled before a module runs.
 */
import { accessSync, constants, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";

/** Set by the build, whose runs add the functions that they call to what is kept. */
export const WARM_UP_VARIABLE = "SPECWIRE_WARM_UP";

export class CodeCache {
  private readonly folder: string;
  private readonly flags = cachedDataVersionTag();
  private readonly unsaved = new Map<string, Script>();

  constructor(root: string) {
    this.folder = join(root, `${process.versions.v8}-${process.arch}`);
    process.once("exit", () => this.save());
  }

  /** @param path its name must change with its content, of which V8 compares only the length */
  compile(path: string, source: string): Script {
    const file = join(this.folder, `${basename(path)}.bin`);
    const cachedData = attempt(() => readFileSync(file));
    const script = new Script(source, { filename: path, cachedData });
    if (!cachedData || script.cachedDataRejected || process.env[WARM_UP_VARIABLE]) this.unsaved.set(file, script);
    return script;
  }

  private save(): void {
    // Code is accepted only under the flags that it was saved with, and this run has changed some.
    if (cachedDataVersionTag() !== this.flags) return;
    for (const [file, script] of this.unsaved) {
      const partial = `${file}.${process.pid}`;
      attempt(() => {
        mkdirSync(this.folder, { recursive: true });
        accessSync(this.folder, constants.W_OK);
        try {
          writeFileSync(partial, script.createCachedData());
          renameSync(partial, file);
        } finally {
          rmSync(partial, { force: true });
        }
      });
    }
  }
}

/** Without its cache, as in a read-only installation, the program only starts more slowly. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
