import * as z from "zod";
import { defineTool } from "../tool.ts";
import { shared, text, version } from "./shared.ts";

const LOOKUP_KINDS = ["packet", "property", "reason_code", "return_code", "requirement", "term"] as const;

export const mqttSpecGet = defineTool({
  ...shared,
  name: "mqtt_spec_get",
  title: "Read a section of an MQTT standard",
  description: "Gives one section of one MQTT version in Markdown, a page at a time.",
  input: z.object({
    version,
    section: text.describe("Id or title"),
    cursor: z.string().optional().describe("From the previous page"),
    include_subsections: z.boolean().default(false),
    max_chars: z.int().min(1000).max(24_000).default(4000),
  }),
  sizes: ["max_chars"],
  examples: [{ version: "3.1.1", section: "3.1.2.10" }],
  async run({ version, section, include_subsections, max_chars, cursor }, context) {
    const { getMqttSection } = await import("../../services/mqtt-reading.ts");
    return getMqttSection(
      context,
      { version, section },
      { subsections: include_subsections, maxChars: max_chars, cursor },
    );
  },
  render: (answer) => answer.text,
});

export const mqttSpecOutline = defineTool({
  ...shared,
  name: "mqtt_spec_outline",
  title: "Outline an MQTT standard",
  description: "Lists the ids and titles of one MQTT version's sections.",
  input: z.object({
    version,
    parent: z.string().optional().describe("Id or title"),
    depth: z.int().min(1).max(5).default(1),
  }),
  examples: [{ version: "5.0", parent: "4", depth: 2 }],
  run: async (args, context) => (await import("../../services/mqtt-reading.ts")).getMqttOutline(context, args),
});

export const mqttSpecLookup = defineTool({
  ...shared,
  name: "mqtt_spec_lookup",
  title: "Look up an MQTT value",
  description:
    "Gives one MQTT packet, property or reason_code (5.0), return_code (3.1.1), requirement (MQTT-3.1.2-4) or " +
    "defined term, with its evidence.",
  input: z.object({
    version,
    kind: z.enum(LOOKUP_KINDS),
    query: text.describe("Name, value or label"),
    packet: z.string().optional().describe("Only as used in this packet"),
  }),
  examples: [{ version: "5.0", kind: "reason_code", query: "0x80", packet: "SUBACK" }],
  run: async (args, context) => (await import("../../services/mqtt-reading.ts")).lookUpInMqtt(context, args),
});
