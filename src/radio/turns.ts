/** Runs the jobs of one key one after another. Jobs of different keys never wait for each other. */
export class Turns {
  private readonly last = new Map<string, Promise<unknown>>();

  take<T>(key: string, job: () => Promise<T>): Promise<T> {
    const result = (this.last.get(key) ?? Promise.resolve()).then(job);
    const over: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.last.get(key) === over && this.last.delete(key));
    this.last.set(key, over);
    return result;
  }
}
