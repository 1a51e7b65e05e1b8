import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SpecwireError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { download } from "../system/download.ts";
import { sha256, writeAtomically } from "../system/files.ts";
import { takeLock } from "../system/sqlite.ts";

export interface ModelFiles {
  /** A digest of the weights: vectors of different models must never meet. */
  id: string;
  weights: string;
  tokenizer: string;
}

const REPOSITORY = "Xenova/all-MiniLM-L6-v2";
/** The digests below are those of this commit's files. */
const REVISION = "751bff37182d3f1213fa05d7196b954e230abad9";
const WEIGHTS = {
  path: "onnx/model_quantized.onnx",
  bytes: 22_972_370,
  sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};
const TOKENIZER = {
  path: "tokenizer.json",
  bytes: 711_661,
  sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
};
const WEIGHTS_IN_A_FOLDER = [WEIGHTS.path, "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
const BY_HAND = `give --model-dir a folder with ${TOKENIZER.path} and ${WEIGHTS.path} from huggingface.co/${REPOSITORY}`;

/**
 * The model if it is on this machine, or nothing if it can be fetched.
 * @throws why there will be none
 */
export function findModel({ semantic, modelDir, cacheDir, offline }: Settings): ModelFiles | undefined {
  if (!semantic) throw new SpecwireError("unavailable", "Semantic search is off.", "Start without --no-semantic.");
  requireRuntime();
  if (modelDir) return modelInFolder(modelDir, cacheDir);
  const pathOf = (file: typeof WEIGHTS): string => join(cachedModelDir(cacheDir), file.path);
  if ([WEIGHTS, TOKENIZER].every((file) => statSync(pathOf(file), { throwIfNoEntry: false })?.size === file.bytes)) {
    return { id: WEIGHTS.sha256.slice(0, 16), weights: pathOf(WEIGHTS), tokenizer: pathOf(TOKENIZER) };
  }
  if (!offline) return undefined;
  throw new SpecwireError(
    "unavailable",
    "The embedding model is not in the cache, and the network is off.",
    `Run \`specwire index\` once without --offline, or ${BY_HAND}.`,
  );
}

export async function fetchModel(settings: Settings, signal: AbortSignal): Promise<ModelFiles> {
  let release = takeLock(settings.cacheDir, "model");
  for (; !release; release = takeLock(settings.cacheDir, "model")) await sleep(200, undefined, { signal });
  try {
    const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
    const remedy = `Run \`specwire index\` when online, or ${BY_HAND}.`;
    for (const file of findModel(settings) ? [] : [TOKENIZER, WEIGHTS]) {
      const url = `${hub}/${REPOSITORY}/resolve/${REVISION}/${file.path}`;
      const content = await download(url, { maxBytes: 2 * file.bytes, remedy, signal });
      if (sha256(content) !== file.sha256) {
        throw new SpecwireError("unavailable", `${url} is not the expected file of the embedding model.`, remedy);
      }
      await writeAtomically(join(cachedModelDir(settings.cacheDir), file.path), content);
    }
    return findModel(settings)!;
  } finally {
    release();
  }
}

export function isOwnTokenizer(file: Buffer): boolean {
  return file.length === TOKENIZER.bytes;
}

function cachedModelDir(cacheDir: string): string {
  return join(cacheDir, "models", REPOSITORY);
}

function modelInFolder(folder: string, cacheDir: string): ModelFiles {
  const weights = WEIGHTS_IN_A_FOLDER.map((name) => join(folder, name)).find(existsSync);
  const tokenizer = join(folder, TOKENIZER.path);
  if (weights && existsSync(tokenizer)) return { id: idOf(weights, cacheDir), weights, tokenizer };
  throw new SpecwireError("unavailable", `There is no embedding model in ${folder}.`, `Leave it out, or ${BY_HAND}.`);
}

/** Reading all of the weights would take a sixth of a search, so their digest is kept while the file stays as it is. */
function idOf(weights: string, cacheDir: string): string {
  const { ino, size, ctimeNs } = statSync(weights, { bigint: true });
  const kept = join(cacheDir, "models", "digests", `${ino}-${size}-${ctimeNs}`);
  const known = existsSync(kept) ? readFileSync(kept, "utf8") : "";
  if (/^[\da-f]{16}$/.test(known)) return known;
  const id = sha256(readFileSync(weights)).slice(0, 16);
  // A cache may be read-only.
  writeAtomically(kept, id).catch(() => {});
  return id;
}

function requireRuntime(): void {
  try {
    createRequire(import.meta.url).resolve("onnxruntime-node");
  } catch (cause) {
    throw new SpecwireError(
      "unavailable",
      "ONNX Runtime, which runs the embedding model, is not installed.",
      "Install specwire again with its optional dependencies.",
      { cause },
    );
  }
}
