import type { Toolset } from "../tool.ts";

/** Loaded only when asked for, so that they cost nothing while they are off. */
export const RADIO_TOOLSETS: Record<string, () => Promise<Toolset>> = {
  adapter: async () => (await import("./adapter-toolset.ts")).toolset,
  device: async () => (await import("./device-toolset.ts")).toolset,
  ble: async () => (await import("./ble-toolset.ts")).toolset,
  audio: async () => (await import("./audio-toolset.ts")).toolset,
  hfp: async () => (await import("./hfp-toolset.ts")).toolset,
  obex: async () => (await import("./obex-toolset.ts")).toolset,
  monitor: async () => (await import("./monitor-toolset.ts")).toolset,
};

export function howToTurnOn(off: string[]): string {
  return `These toolsets, which drive this machine's Bluetooth stack (Linux only), are off: ${off.join(", ")}. \
The user turns them on by starting specwire with --toolsets +bluetooth.`;
}
