import * as z from "zod";
import { type CaptureRequest, packetOfFrame, packetWindow, reportOnCapture } from "../../services/captures/reports.ts";
import { gattTablesOf, plotCapture, viewCapture } from "../../services/captures/views.ts";
import { defineTool } from "../tool.ts";
import { reportPage } from "../wire/report-page.ts";
import { analyzeCapture } from "../wire/toolset.ts";

const MAX_ROWS = 1000;
const MAX_TOPIC_NODES = 20_000;

const source = analyzeCapture.input;
const filter = z.string().max(1000).optional();
const offset = z.int().min(0).default(0);
const limit = z.int().min(0).max(MAX_ROWS);

function requestOf({ filepath, mqtt_version, keys, keylog }: z.output<typeof source>): CaptureRequest {
  return { filepath, mqttVersion: mqtt_version, keys, keylog };
}

const getPackets = defineTool({
  name: "get_capture_packets",
  title: "Get a window of packets",
  description: "Gives some rows of a filtered list, from an offset or a frame, and how many rows there are.",
  effect: "read",
  input: source.extend({ filter, offset, limit, at_frame: z.int().min(1).optional() }),
  run: ({ filter, offset, limit, at_frame: atFrame, ...args }, context) =>
    packetWindow(requestOf(args), { filter, offset, limit, atFrame }, context),
});

const getFrame = defineTool({
  name: "get_capture_frame",
  title: "Get a frame",
  description: "Gives one of a frame's packets in full: by default the first that has a finding.",
  effect: "read",
  input: source.extend({ frame: z.int().min(1), part: z.int().min(0).optional() }),
  run: ({ frame, part, ...args }, context) => packetOfFrame(requestOf(args), { frame, part }, context),
});

const getGatt = defineTool({
  name: "get_capture_gatt",
  title: "Get the attribute tables",
  description: "Gives each device's whole table.",
  effect: "read",
  input: source,
  run: (args, context) => gattTablesOf(requestOf(args), context),
});

const getTopics = defineTool({
  name: "get_capture_topics",
  title: "Get the topic tree",
  description: "Gives the tree of the topics that match a filter.",
  effect: "read",
  input: source.extend({ filter }),
  run: ({ filter, ...args }, context) =>
    viewCapture(requestOf(args), "topics", { filter, offset: 0, limit: MAX_TOPIC_NODES }, context),
});

const getValues = defineTool({
  name: "get_capture_values",
  title: "Get values",
  description: "Gives a page of the values of the attributes or topics that match a filter.",
  effect: "read",
  input: source.extend({ filter, offset, limit }),
  run: ({ filter, offset, limit, ...args }, context) =>
    viewCapture(requestOf(args), "values", { filter, offset, limit }, context),
});

const getPlots = defineTool({
  name: "get_capture_plots",
  title: "Get the plots",
  description: "Gives values, throughput, signal strength and connection parameters over time.",
  effect: "read",
  input: source.extend({ filter }),
  run: ({ filter, ...args }, context) => plotCapture(requestOf(args), filter, context),
});

const exportPage = defineTool({
  name: "export_capture_page",
  title: "Export the report",
  description: "Gives the page of `specwire capture --html`.",
  effect: "read",
  input: source,
  run: (args, context) => reportOnCapture(requestOf(args), context, true),
  formats: { html: reportPage },
});

export const tools = [getPackets, getFrame, getGatt, getTopics, getValues, getPlots, exportPage];
