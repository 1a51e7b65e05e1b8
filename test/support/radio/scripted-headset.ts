import { spawn } from "node:child_process";
import { DEVICE_ADDRESS, LAB, OUR_ADDRESS } from "./lab.ts";
import { until } from "./service.ts";

/** BlueZ's channel for an Audio Gateway. */
const CHANNEL = "13";

/** A headset on the lab's second radio. */
export function connectHeadset() {
  const child = spawn(LAB, ["exec", "python3", "/lab/headset.py", DEVICE_ADDRESS, OUR_ADDRESS, CHANNEL], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  // A link that broke shows as an answer that never comes.
  child.stdin.on("error", () => {});
  let heard = "";
  child.stdout.on("data", (text) => {
    heard += text;
  });
  /** The lines up to and with the first that matches. */
  const hear = async (last: RegExp) => {
    const [text] = await until(() => new RegExp(`^[^]*?\r\n(?:${last.source})\r\n`).exec(heard));
    heard = heard.slice(text.length);
    return text.split("\r\n").filter(Boolean);
  };
  return {
    hear,
    say(command: string) {
      child.stdin.write(`${command}\r`);
      return hear(/OK|ERROR|\+CME ERROR: \d+/);
    },
    gone: new Promise((done) => child.on("close", done)),
  };
}
