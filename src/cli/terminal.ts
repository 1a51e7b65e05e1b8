import type { ProgressUpdate, User } from "../services/runtime.ts";
import { percent } from "../services/wording.ts";

const BAR_WIDTH = 24;
const LOG_INTERVAL_MS = 5000;

/** File names and documents can hold escape sequences, which a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}

export const terminalUser: User = {
  hasAnswered: false,
  async ask({ message, field }, signal) {
    const { createInterface } = await import("node:readline");
    const lines = createInterface({ input: process.stdin, output: process.stderr, signal });
    const typed = await new Promise<string | undefined>((answer) => {
      lines.on("close", () => answer(undefined));
      lines.question(`${printable(message)} ${field ? `${field}:` : "[y/N]"} `, (line) => answer(line.trim()));
    });
    lines.close();
    if (field) return typed || undefined;
    return /^y(?:es)?$/i.test(typed ?? "") ? "" : undefined;
  },
};

/** Draws on stderr: in place on a terminal, a line now and then in a log. */
export class ProgressBar {
  private drawnAt: number | undefined;
  private isOver = false;
  private readonly isInPlace = process.stderr.isTTY && process.env.TERM !== "dumb";

  update({ share, message }: ProgressUpdate): void {
    const { stderr } = process;
    if (this.isOver || (share === 1 && this.drawnAt === undefined)) return;
    if (!this.isInPlace && this.drawnAt !== undefined && performance.now() - this.drawnAt < LOG_INTERVAL_MS) return;
    this.drawnAt = performance.now();
    const bar = "#".repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
    const line = `[${bar}] ${percent(share)} ${printable(message)}`;
    stderr.write(this.isInPlace ? `\r\x1b[K${line.slice(0, (stderr.columns || 80) - 1)}` : `${line}\n`);
  }

  /** For good: the answer takes its place. */
  clear(): void {
    if (!this.isOver && this.drawnAt !== undefined && this.isInPlace) process.stderr.write("\r\x1b[K");
    this.isOver = true;
  }
}
