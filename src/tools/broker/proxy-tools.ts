import * as z from "zod";
import { defineTool } from "../tool.ts";
import { broker } from "./declare.ts";
import { proxyText, startedText } from "./proxy-text.ts";

const service = (): Promise<typeof import("../../services/broker/proxy.ts")> =>
  import("../../services/broker/proxy.ts");

export const proxyStartTool = defineTool({
  name: "mqtt_proxy_start",
  title: "Start a proxy that judges devices",
  description:
    "Listens for devices, forwards their bytes to the broker, and holds both directions to the standard. " +
    "With faults it also tests whether a device resends, resumes and keeps alive. " +
    "While it runs, a call with only faults replaces them.",
  effect: "act",
  input: z.object({
    port: z.int().min(0).max(0xffff).default(0).describe("Where to listen; 0 for any free port"),
    websocket: z.boolean().default(false).describe("Devices connect by WebSocket"),
    faults: z
      .array(z.string())
      .max(20)
      .optional()
      .describe('Such as "drop PUBACK times 1", "delay PUBLISH to device 2s", "cut PUBREC after 3", or "cut" for now'),
    save: z.string().optional().describe("A pcapng file to write, with credentials masked"),
    overwrite: z.boolean().default(false).describe("Replace that file if it exists"),
    broker,
  }),
  run: async (args, call) => (await service()).startProxy(args, call),
  render: startedText,
});

export const proxyStatusTool = defineTool({
  name: "mqtt_proxy_status",
  title: "Show a proxy's findings",
  description: "Gives a proxy's connections and findings so far, with their clauses, and how devices bore its faults.",
  effect: "read",
  input: z.object({ broker }),
  run: async (args, call) => (await service()).proxyStatus(args.broker, call),
  render: proxyText,
});

export const proxyStopTool = defineTool({
  name: "mqtt_proxy_stop",
  title: "Stop a proxy",
  description: "Closes a proxy's connections and its capture file, and gives its final report.",
  effect: "set",
  input: z.object({ broker }),
  run: async (args, call) => (await service()).stopProxy(args.broker, call),
  render: proxyText,
});
