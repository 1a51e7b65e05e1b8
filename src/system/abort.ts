/**
 * Stops waiting when the signal is aborted, and throws its reason. The work itself goes on.
 * @param onAbort runs within the abort, before any promise's handlers
 */
export function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal, onAbort?: () => void): Promise<T> {
  return new Promise((resolve, reject) => {
    const leave = (): void => {
      onAbort?.();
      reject(signal!.reason);
    };
    if (signal?.aborted) leave();
    else signal?.addEventListener("abort", leave);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", leave));
  });
}
