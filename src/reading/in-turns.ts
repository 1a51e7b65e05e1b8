import { setImmediate as nextTurn } from "node:timers/promises";

const TURN_MS = 20;

/** A document of thousands of pages takes seconds, in which the server must go on answering. */
export async function mapInTurns<T, R>(items: T[], work: (item: T) => R, signal: AbortSignal): Promise<R[]> {
  const results: R[] = [];
  let since = performance.now();
  for (const item of items) {
    results.push(work(item));
    if (performance.now() - since < TURN_MS) continue;
    await nextTurn(undefined, { signal });
    since = performance.now();
  }
  return results;
}
