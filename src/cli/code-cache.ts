/**
 * Keeps V8's compiled code beside the program, where nobody can write who could not change the program itself.
 * `module.enableCompileCache` needs Node 22, and keeps only what is compiled before a module runs.
 */
import { accessSync, constants, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

/** Set by the build, whose runs add the functions that they call to what is kept. */
export const WARM_UP_VARIABLE = "SPECWIRE_WARM_UP";
const CHECKSUM_BYTES = 4;

export class CodeCache {
  private readonly folder: string;
  private readonly flags = cachedDataVersionTag();
  private readonly unsaved = new Map<string, Script>();

  constructor(root: string) {
    this.folder = join(root, nodeBuild());
    process.once("exit", () => this.save());
  }

  /** @param path its name must change with its content, of which V8 compares only the length */
  compile(path: string, source: string): Script {
    const file = join(this.folder, `${basename(path)}.bin`);
    const cachedData = attempt(() => ifIntact(readFileSync(file)));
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
          writeFileSync(partial, withChecksum(script.createCachedData()));
          renameSync(partial, file);
        } finally {
          rmSync(partial, { force: true });
        }
      });
    }
  }
}

/** V8 compares only its version and flags, and may crash on the code of another build. The size tells builds apart. */
function nodeBuild(): string {
  return [process.version, process.platform, process.arch, attempt(() => statSync(process.execPath).size)].join("-");
}

/** V8 trusts what it is given: damaged code would end every start with a fatal error. */
function withChecksum(code: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(code));
  return Buffer.concat([code, checksum]);
}

function ifIntact(saved: Buffer): Buffer | undefined {
  const code = saved.subarray(0, -CHECKSUM_BYTES);
  return crc32(code) === saved.readUInt32LE(code.length) ? code : undefined;
}

/** Without its cache, as in a read-only installation, the program only starts more slowly. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
