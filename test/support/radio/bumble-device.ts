/** An LE device on an independent stack, played by lab/device.py. Values are in hex. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { labEnvironment } from "./lab.ts";
import { until } from "./service.ts";

export interface CharacteristicDescription {
  uuid: string;
  /** By which events and commands name it. By default, its UUID as written here. */
  id?: string;
  properties: ("broadcast" | "read" | "write-without-response" | "write" | "notify" | "indicate")[];
  value?: string;
  /** One that notifies or indicates also gets a CCCD, unless it `lacksCccd`. */
  descriptors?: { uuid: string; value: string }[];
  lacksCccd?: boolean;
  security?: "encryption" | "authentication";
  /** ATT error codes. */
  readError?: number;
  writeError?: number;
  /** Before it answers a read or write. */
  delayMs?: number;
  /** In place of an answer. */
  disconnects?: boolean;
}

export interface DeviceDescription {
  /** A static random address. By default, a new one. */
  address?: string;
  name?: string;
  /** After the GATT service, and after GAP unless it is among them. */
  services?: { uuid: string; secondary?: boolean; characteristics: CharacteristicDescription[] }[];
  /** By default, the flags and the name. */
  advertising?: string;
  scanResponse?: string;
  /** It advertises its public address and BR/EDR too, but answers no page. */
  dualMode?: boolean;
  /** It ends each link as soon as it is made. */
  dropsLinks?: boolean;
  /** By default, Just Works with Secure Connections. */
  pairing?: { io?: "DISPLAY_OUTPUT_ONLY" | "DISPLAY_OUTPUT_AND_YES_NO_INPUT"; legacy?: boolean; refuses?: boolean };
}

export type DeviceEvent =
  | { event: "connected" | "paired" }
  | { event: "disconnected"; reason: number }
  | { event: "passkey"; passkey: number }
  | { event: "read"; id: string }
  | { event: "write"; id: string; hex: string }
  | { event: "subscription"; id: string; enabled: boolean };

let started = 0;

/**
 * Restarting the radios ends it, so start it afterwards. Connect from a radio that has no other link: the emulator
 * delivers data under the sender's handle, which for a second link the device does not know.
 */
export async function startBumbleDevice(description: DeviceDescription = {}) {
  const { LAB_PYTHON, LAB_CONTROLLERS } = await labEnvironment();
  const child = spawn(LAB_PYTHON, [resolve("lab/device.py"), LAB_CONTROLLERS], { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "close");
  const events: DeviceEvent[] = [];
  const writeListeners: ((id: string, hex: string) => unknown)[] = [];
  const waiting: ((result: string) => void)[] = [];
  createInterface(child.stdout).on("line", (line) => {
    const event = JSON.parse(line);
    if (event.event === "done") return waiting.shift()!(event.result);
    events.push(event);
    if (event.event === "write") for (const listener of writeListeners) listener(event.id, event.hex);
  });
  const ask = (request: unknown): Promise<string> => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const failed = ended.then(() => Promise.reject(new Error("The Bumble device has ended.")));
    return Promise.race([new Promise<string>((done) => waiting.push(done)), failed]);
  };

  const serial = (process.pid * 256 + started++).toString(16).padStart(10, "0");
  const address = await ask({ address: `F0${serial}`.replace(/..(?!$)/g, "$&:"), ...description });
  return {
    address,
    /** All so far. */
    events,
    onWrite: (listener: (id: string, hex: string) => unknown) => void writeListeners.push(listener),
    untilSubscribed: (id: string) =>
      until(() => {
        const latest = events.findLast((one) => one.event === "subscription" && one.id === id);
        return latest?.event === "subscription" && latest.enabled;
      }),
    /** Indicates where the characteristic does not notify. */
    notify: (id: string, ...values: string[]) => ask(["notify", id, values]),
    set: (id: string, value: string) => ask(["set", id, value]),
    advertise: (data: string) => ask(["advertise", data]),
    /** Stops advertising. */
    silence: () => ask(["silence"]),
    disconnect: () => ask(["disconnect"]),
    /** Loses its bonds, as a board that is flashed does. */
    forget: () => ask(["forget"]),
    async close() {
      child.stdin.end();
      const insist = setTimeout(() => child.kill(), 20_000);
      await ended;
      clearTimeout(insist);
    },
  };
}

export type BumbleDevice = Awaited<ReturnType<typeof startBumbleDevice>>;
