/** The user's pager, for what does not fit the window. */
import { type ChildProcessByStdio, spawn, spawnSync } from "node:child_process";
import type { Writable } from "node:stream";

const IS_WINDOWS = process.platform === "win32";
/** A window that tells no size. */
const USUAL_ROWS = 24;

/** Nothing for a short text, or where there is no pager. */
export function pagerFor(text: string, onQuit?: () => void): Pager | undefined {
  const rows = process.stdout.rows || USUAL_ROWS;
  const line = (process.env.PAGER ?? (IS_WINDOWS ? "" : "less")).trim();
  // On a terminal of unknown type, less stops at a warning. Windows names no type.
  const isDumb = (process.env.TERM || (IS_WINDOWS ? "" : "dumb")) === "dumb";
  const isWanted = line !== "" && !isDumb && text.split("\n", rows + 1).length > rows;
  return isWanted && isInstalled(line) ? new Pager(line, onQuit) : undefined;
}

function isInstalled(line: string): boolean {
  const [, quoted, bare] = /^(?:\w+=\S*\s+)*(?:["']([^"']+)|(\S+))/.exec(line) ?? [];
  return IS_WINDOWS || spawnSync("/bin/sh", ["-c", 'command -v "$0"', quoted ?? bare ?? ""]).status === 0;
}

export class Pager {
  private readonly child: ChildProcessByStdio<Writable, null, null>;
  private readonly closed: Promise<void>;

  constructor(line: string, onQuit?: () => void) {
    // R passes colour and links on. F and X leave the text on the screen, as git has it.
    const env = { ...process.env, LESS: `-R ${process.env.LESS ?? "-FX"}` };
    // Ctrl-C belongs to the pager, which would lose the terminal if this process or its shell ended first.
    let wasInterrupted = false;
    const release = holdInterrupts(() => {
      wasInterrupted = true;
    });
    this.child = spawn(IS_WINDOWS ? line : `trap : INT; ${line}`, {
      shell: true,
      env,
      stdio: ["pipe", "inherit", "inherit"],
    });
    this.child.stdin.on("error", () => {});
    this.closed = new Promise<void>((resolve) => this.child.on("close", resolve).on("error", resolve)).then(() => {
      release();
      if (this.child.exitCode && !wasInterrupted) reportFailure(line, this.child.exitCode);
      onQuit?.();
    });
  }

  /** Waits until the pager has taken it, or has ended. */
  write(text: string): Promise<void> {
    return new Promise((resolve) => this.child.stdin.write(text, () => resolve()));
  }

  close(): Promise<void> {
    this.child.stdin.end();
    return this.closed;
  }
}

/** The answer may not have been shown at all. */
function reportFailure(line: string, status: number): void {
  console.error(`The pager "${line}" ended with status ${status}. Correct PAGER, or give --no-pager.`);
  process.exitCode = 1;
}

/** @returns a function that gives Ctrl-C its effect again */
function holdInterrupts(instead: () => void): () => void {
  const listeners = process.rawListeners("SIGINT") as NodeJS.SignalsListener[];
  process.removeAllListeners("SIGINT").on("SIGINT", instead);
  return () => {
    for (const listener of listeners) process.on("SIGINT", listener);
    process.off("SIGINT", instead);
  };
}
