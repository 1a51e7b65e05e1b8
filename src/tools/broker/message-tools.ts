/** Looking into a broker, and publishing. MQTT.js and the payloads' decoders load with the first call. */
import * as z from "zod";
import { defineTool } from "../tool.ts";
import { broker } from "./declare.ts";
import { collectionText, exchangeText, publishedText, topicsText } from "./message-text.ts";

const MAX_SECONDS = 300;
const DEFAULT_COUNT = 10;

const target = {
  broker,
  mqtt_version: z.string().optional().describe("3.1.1 or 5.0; by default 5.0 if the broker speaks it"),
};
const filter = z.string().default("#").describe("A topic filter, as in lab/+/state");
const qos = z.int().min(0).max(2).default(1);
const seconds = z.number().min(0).max(MAX_SECONDS);
const maxChars = z.int().min(20).max(20_000).default(500).describe("Most characters to show of a payload");

const publication = z.object({
  topic: z.string(),
  payload: z.string().describe("May be empty"),
  encoding: z.enum(["text", "hex", "base64"]).default("text").describe("Of the payload as given here"),
  qos,
  retain: z.boolean().default(false).describe("Replaces the topic's retained message; an empty payload clears it"),
  content_type: z.string().optional(),
  utf8: z.boolean().optional().describe("The Payload Format Indicator"),
  message_expiry: z.int().min(0).max(0xffff_ffff).optional().describe("In seconds"),
  response_topic: z.string().optional(),
  correlation_data: z.string().optional().describe("Text, or hex after 0x"),
  user_properties: z.array(z.string()).max(100).optional().describe("Each as name=value"),
  topic_alias: z.int().min(1).max(0xffff).optional(),
  ...target,
});

export const topicsTool = defineTool({
  name: "mqtt_topics",
  title: "Show a broker's topics",
  description:
    "Listens to a live broker, and gives its topic tree with retained and latest values, counts and rates. " +
    "A topic shows only if it has a retained message or is published to meanwhile.",
  effect: "observe",
  input: z.object({
    filter,
    seconds: seconds.default(3).describe("How long to listen; longer while retained messages still come"),
    depth: z.int().min(1).optional().describe("Levels of the tree to show; deeper ones are summed up"),
    offset: z.int().min(0).default(0).describe("Lines to skip, of the last listening with this filter"),
    limit: z.int().min(1).default(100).describe("Most lines to give"),
    ...target,
  }),
  sizes: ["limit"],
  run: async (args, call) => (await import("../../services/broker/topics.ts")).listTopics(args, call),
  render: topicsText,
});

export const collectTool = defineTool({
  name: "mqtt_collect",
  title: "Wait for messages",
  description:
    "Subscribes on a live broker until count messages have come or the time is up. " +
    "Decodes JSON, CBOR and Sparkplug B, and marks any gap in the connection.",
  effect: "observe",
  input: z.object({
    filter,
    count: z.int().min(1).optional().describe(`By default ${DEFAULT_COUNT}, or 1 with contains`),
    seconds: seconds.default(10).describe("The longest wait"),
    contains: z.string().optional().describe("Only payloads that hold this text, as sent or as decoded"),
    retained: z.boolean().default(true).describe("Also take what the broker has stored"),
    qos,
    max_chars: maxChars,
    ...target,
  }),
  verbatim: ["contains"],
  sizes: ["max_chars"],
  async run({ count, ...args }, call) {
    const { collectMessages } = await import("../../services/broker/collect.ts");
    return collectMessages({ ...args, count: count ?? (args.contains ? 1 : DEFAULT_COUNT) }, call);
  },
  render: collectionText,
});

export const publishTool = defineTool({
  name: "mqtt_publish",
  title: "Publish a message",
  description:
    "Publishes one message on a live broker, with any properties of 5.0. It can move a real device. " +
    "The topic and any response topic must lie within the user's --allow-publish.",
  effect: "destroy",
  input: publication,
  verbatim: ["payload"],
  run: async (args, call) => (await import("../../services/broker/publish.ts")).publishMessage(args, call),
  render: publishedText,
});

export const requestTool = defineTool({
  name: "mqtt_request",
  title: "Send a request and wait for its response",
  description:
    "Publishes as mqtt_publish does, and waits for the response. In 5.0 the response topic and correlation data " +
    "are made up unless given. In 3.1.1, give the topic on which the device answers as response_topic.",
  effect: "destroy",
  input: publication.extend({ seconds: seconds.default(10).describe("The longest wait"), max_chars: maxChars }),
  verbatim: ["payload"],
  sizes: ["max_chars"],
  run: async (args, call) => (await import("../../services/broker/publish.ts")).requestResponse(args, call),
  render: exchangeText,
});
