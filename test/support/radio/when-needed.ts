import { afterEach, beforeEach } from "vitest";

/**
 * For a set-up too slow for every test. It runs before the first, and again after a failure, so that neither a retry nor
 * a later test meets the remains.
 * @returns what a test calls that will not leave things as it found them
 */
export function whenNeeded(setUp: () => Promise<unknown>): () => void {
  let isReady = false;
  const spoil = (): void => {
    isReady = false;
  };
  beforeEach(async () => {
    if (!isReady) await setUp();
    isReady = true;
  });
  afterEach(({ task }) => void (task.result?.state === "fail" && spoil()));
  return spoil;
}
