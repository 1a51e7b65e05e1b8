import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type * as Onnx from "onnxruntime-common";
import { messageOf, SpecwireError } from "../model/errors.ts";
import { isOwnTokenizer, type ModelFiles } from "./model-files.ts";
import type { Encode } from "./tokenizer.ts";

/** The length that the model was tuned for. A longer text is read in several windows, never cut. */
const WINDOW_TOKENS = 256;
/** A unit vector's components stay well below a half, so this spends the range of a byte on them. */
export const VECTOR_SCALE = 300;
/**
 * Optimising the graph is half of its load, and saves a tenth of each run. It also rounds otherwise, so every front
 * end does without it for queries, and all give the same answer.
 */
const SESSIONS = {
  passages: {},
  queries: { graphOptimizationLevel: "disabled" },
  "a few queries": { graphOptimizationLevel: "disabled", enableCpuMemArena: false },
} as const;

/** The one module that touches ONNX Runtime, which loads in only one thread of a process. */
export class Embedder {
  private constructor(
    private readonly onnx: typeof Onnx,
    private readonly session: Onnx.InferenceSession,
    private readonly encode: Encode,
  ) {}

  static async load(model: ModelFiles, use: keyof typeof SESSIONS, threads = 1): Promise<Embedder> {
    try {
      const onnx = createRequire(import.meta.url)("onnxruntime-node") as typeof Onnx;
      const { fullEncoder, sparingEncoder } = await import("./tokenizer.ts");
      const file = await readFile(model.tokenizer);
      const encode = (use === "a few queries" && isOwnTokenizer(file) ? sparingEncoder : fullEncoder)(file.toString());
      const options = {
        intraOpNumThreads: threads,
        interOpNumThreads: 1,
        logSeverityLevel: 3,
        ...SESSIONS[use],
      } as const;
      return new Embedder(onnx, await onnx.InferenceSession.create(model.weights, options), encode);
    } catch (cause) {
      const problem = `The embedding model did not load (${messageOf(cause)}).`;
      throw new SpecwireError("unavailable", problem, `Remove ${model.weights} to have it fetched again.`, { cause });
    }
  }

  /**
   * The mean of the token vectors, at length VECTOR_SCALE. Texts go through one at a time: that is as fast
   * on a CPU, and an int8 model's result for a text would depend on the others in its batch.
   */
  async embed(text: string): Promise<Int8Array> {
    const ids = this.encode(text);
    const inner = ids.slice(1, -1);
    const windows = Math.max(1, Math.ceil(inner.length / (WINDOW_TOKENS - 2)));
    const step = Math.ceil(inner.length / windows);
    let sum = new Float32Array();
    for (let window = 0; window < windows; window++) {
      const states = await this.run([ids[0]!, ...inner.slice(window * step, (window + 1) * step), ids.at(-1)!]);
      const width = states.dims.at(-1)!;
      const values = states.data as Float32Array;
      if (window === 0) sum = new Float32Array(width);
      for (let start = 0; start < values.length; start += width) {
        for (let index = 0; index < width; index++) sum[index]! += values[start + index]!;
      }
    }
    const scale = VECTOR_SCALE / Math.hypot(...sum);
    return Int8Array.from(sum, (value) => Math.max(-127, Math.min(127, Math.round(value * scale))));
  }

  private async run(ids: number[]): Promise<Onnx.Tensor> {
    const inputs: Record<string, BigInt64Array> = {
      input_ids: BigInt64Array.from(ids, BigInt),
      attention_mask: new BigInt64Array(ids.length).fill(1n),
      token_type_ids: new BigInt64Array(ids.length),
    };
    const feeds = this.session.inputNames.map((name) => [
      name,
      new this.onnx.Tensor("int64", inputs[name]!, [1, ids.length]),
    ]);
    return (await this.session.run(Object.fromEntries(feeds)))[this.session.outputNames[0]!]!;
  }
}
