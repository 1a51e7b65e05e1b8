import * as z from "zod";
import { mqttCheckBroker } from "../broker/check-broker.ts";
import { broker } from "../broker/declare.ts";
import { defineTool } from "../tool.ts";

const MAX_ROWS = 500;

const watched = { broker, filter: z.string().default("#") };

const listBrokers = defineTool({
  name: "list_brokers",
  title: "List the brokers",
  description: "Gives the brokers that were named, without their credentials, and where tools may publish.",
  effect: "read",
  input: z.object({}),
  run: async (_, { settings }) => ({
    brokers: settings.brokers.map(({ name, url }) => ({ name, url })),
    allowPublish: settings.allowPublish,
  }),
});

const watchTopics = defineTool({
  name: "watch_topics",
  title: "Watch a broker's topics",
  description: "Gives some rows of the live topic tree. The subscription lasts while calls keep coming.",
  effect: "observe",
  input: z.object({
    ...watched,
    text: z.string().max(1000).optional(),
    collapsed: z.boolean().default(false),
    toggled: z.array(z.string()).default([]),
    offset: z.int().min(0).default(0),
    limit: z.int().min(0).max(MAX_ROWS).default(MAX_ROWS),
  }),
  verbatim: ["text"],
  run: async (args, call) => (await import("../../services/broker/live-topics.ts")).liveTree(args, call),
});

const watchTopic = defineTool({
  name: "watch_topic",
  title: "Watch one topic",
  description: "Gives a topic's latest messages, decoded, and one of their numbers over time.",
  effect: "observe",
  input: z.object({ ...watched, topic: z.string(), message: z.int().optional(), number: z.string().optional() }),
  verbatim: ["topic", "number"],
  run: async (args, call) => (await import("../../services/broker/live-topics.ts")).liveTopic(args, call),
});

const lastBrokerCheck = defineTool({
  name: "get_last_broker_check",
  title: "Give the last conformance report",
  description: "Gives the report of the broker's last run again, so that it can be exported without another run.",
  effect: "read",
  input: z.object({ broker }),
  run: async (args, call) => (await import("../../services/broker/check-broker.ts")).lastReport(args.broker, call),
  formats: mqttCheckBroker.formats,
});

export const tools = [listBrokers, watchTopics, watchTopic, lastBrokerCheck];
