import { type FSWatcher, watch } from "node:fs";

/** One watch for each directory: Node's recursive watch misses events on Linux. */
export class DirectoryWatcher {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly onChange: () => void) {}

  watchOnly(directories: string[]): void {
    const wanted = new Set(directories);
    for (const path of this.watchers.keys()) if (!wanted.has(path)) this.drop(path);
    for (const path of directories.filter((directory) => !this.watchers.has(directory))) {
      try {
        const watcher = watch(path, { persistent: false }, (event) => {
          // The directory itself may be what went. The rescan that follows watches whatever is there then.
          if (event === "rename") this.drop(path);
          this.onChange();
        });
        this.watchers.set(
          path,
          watcher.on("error", () => this.drop(path)),
        );
      } catch {
        // Out of watches, or on a file system without them: calls still look at the folders themselves.
      }
    }
  }

  private drop(path: string): void {
    this.watchers.get(path)?.close();
    this.watchers.delete(path);
  }
}
