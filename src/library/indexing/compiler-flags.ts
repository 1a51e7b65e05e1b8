import { setFlagsFromString } from "node:v8";

/** With these passes, optimizing the readers takes a third of all the time, and they do not earn it back. */
const WITHOUT_COSTLY_PASSES = [
  "--no-turbo-inlining",
  "--no-turbo-inline-array-builtins",
  "--no-turbo-escape",
  "--no-turbo-loop-peeling",
];
/** Inlines PDFium's many small functions, as Node 24 does by itself, and waits longer before it optimizes ours. */
const FOR_NODE_20 = ["--wasm-inlining", "--interrupt-budget=200000"];

/** For a process that only reads documents, before it starts its threads: each compiles the readers anew. */
export function tuneCompiler(): void {
  const flags = [...WITHOUT_COSTLY_PASSES, ...(process.versions.node.startsWith("20.") ? FOR_NODE_20 : [])];
  for (const flag of flags) setFlagsFromString(flag);
}
