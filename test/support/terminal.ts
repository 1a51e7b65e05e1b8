import { spawn } from "node:child_process";
import { BIN, environment, tempDir } from "./specwire.ts";

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** Runs the built CLI in a pseudo-terminal, by util-linux's `script`. `type` presses keys once `text` has appeared. */
export function startOnTerminal(args, { columns = 80, rows = 24, env = {} } = {}) {
  const line = `stty cols ${columns} rows ${rows}; exec ${[process.execPath, BIN, ...args].map(quoted).join(" ")}`;
  const child = spawn("script", ["--quiet", "--return", "--command", line, "/dev/null"], {
    env: environment({ TERM: "xterm-256color", LANG: "C.UTF-8", PAGER: "", ...env }),
    cwd: tempDir(),
  });
  let screen = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    screen += text;
  });
  const type = async (text, keys) => {
    while (!screen.includes(text)) await new Promise((resolve) => child.stdout.once("data", resolve));
    child.stdin.write(keys);
  };
  const done = new Promise((finish) =>
    child.on("close", (status) => finish({ status, screen: screen.replaceAll("\r\n", "\n") })),
  );
  return { type, done };
}

export function runOnTerminal(args, options = {}) {
  return startOnTerminal(args, options).done;
}
