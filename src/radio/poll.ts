import { setTimeout as sleep } from "node:timers/promises";

const PAUSE_MS = 50;

/** For what announces nothing: the first truthy value of `check`, or nothing when the time is up. */
export async function poll<T>(
  check: () => Promise<T>,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<T | undefined> {
  for (const end = Date.now() + timeoutMs; ; await sleep(PAUSE_MS, undefined, { signal })) {
    const value = await check();
    if (value) return value;
    if (Date.now() >= end) return undefined;
  }
}
