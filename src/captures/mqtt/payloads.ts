/** Shows what the messages of a capture hold. An analysis shows none, and so never loads this. */
import { type Field, type FieldType, quoted, visibleLine } from "../../protocols/field.ts";
import { Layer } from "../../protocols/layer.ts";
import { fieldType } from "../../protocols/layout.ts";
import { describePayload, type Payload, SparkplugBirths } from "../../protocols/mqtt/payloads/describe-payload.ts";
import { isSparkplugTopic } from "../../protocols/mqtt/payloads/sparkplug.ts";
import { MQTT_FIELD, MqttPacket } from "../../protocols/mqtt/wire/packet.ts";
import { SN_FIELD } from "../../protocols/mqtt-sn/messages.ts";
import type { CreateDatagramProtocol, CreateStreamProtocol } from "../decoders.ts";
import { mqttSn } from "../mqtt-sn/sessions.ts";
import type { Emit } from "../packet.ts";
import { mqtt } from "./flow.ts";

const MAX_METRIC_CHARS = 200;
const MAX_CONTENT_TYPES = 32;

/** Constant tables, each made when it is first needed: by a field's own type, and then by Content Type. */
const explainedTypes = new WeakMap<FieldType, Map<string | undefined, FieldType>>();

export const mqttWithPayloads: CreateStreamProtocol = (capture, protocols) => {
  const births = new SparkplugBirths();
  const emit: Emit = (packet) => {
    packet.layers = withPayloads(packet.layers, births);
    capture.emit(packet);
  };
  return mqtt({ ...capture, emit }, protocols);
};

export const mqttSnWithPayloads: CreateDatagramProtocol = (capture) =>
  mqttSn({
    ...capture,
    emit(packet) {
      const data = packet.layers[0]!.field(SN_FIELD.data);
      if (data) data.type = explained(data.type);
      capture.emit(packet);
    },
  });

/** Gives each payload its meaning. A Sparkplug message gains a layer with its metrics. */
export function withPayloads(layers: Layer[], births = new SparkplugBirths()): Layer[] {
  const all: Layer[] = [];
  for (const layer of layers) {
    all.push(layer);
    const metrics = layer instanceof MqttPacket && explain(layer, births);
    if (metrics) all.push(metrics);
  }
  return all;
}

function explain(packet: MqttPacket, births: SparkplugBirths): Layer | undefined {
  const field = packet.field(MQTT_FIELD.payload) ?? packet.field(MQTT_FIELD.willPayload);
  if (!field || field.type.secret) return undefined;
  const topic = packet.topic ?? packet.field(MQTT_FIELD.willTopic)?.text ?? "";
  const contentType = packet.properties?.get("Content Type") as string | undefined;
  // Most packets are never shown. But every birth must be read, for the messages after it.
  if (!packet.isPartial && !isSparkplugTopic(topic)) {
    field.type = explained(field.type, contentType);
    return undefined;
  }
  const payload = describePayload(field.bytes, { topic, contentType, births, isCut: packet.isPartial });
  field.type = { ...field.type, explain: () => meaningOf(payload) };
  return payload.format === "sparkplug" ? metricsLayer(payload, field) : undefined;
}

/** The type of a whole payload that says what it holds. Packets share it, so that an index need not word each payload. */
function explained(type: FieldType, contentType?: string): FieldType {
  const known = explainedTypes.get(type) ?? explainedTypes.set(type, new Map()).get(type)!;
  const found = known.get(contentType) ?? {
    ...type,
    explain: (_, { bytes }) => meaningOf(describePayload(bytes, { contentType })),
  };
  if (known.size < MAX_CONTENT_TYPES) known.set(contentType, found);
  return found;
}

function meaningOf({ format, text, problem }: Payload): string | undefined {
  if (problem) return `${text} (${problem})`;
  return format === "binary" || format === "empty" ? undefined : text;
}

/** One line has room for only a few metrics, so the details list each. */
function metricsLayer({ value }: Payload, { source, offset }: Field): Layer {
  const { metrics } = value as { metrics: { name?: string; alias?: number }[] };
  const layer = new Layer("MQTT", source, offset, offset);
  layer.name = metrics.length === 1 ? "1 metric" : `${metrics.length} metrics`;
  layer.reference = { document: "Sparkplug", version: "3.0.0", section: "6", title: "Payloads" };
  for (const { name, ...facts } of metrics) {
    const explain = (): string => visibleLine(JSON.stringify(facts), MAX_METRIC_CHARS);
    layer.read(
      fieldType(name === undefined ? "Metric" : `Metric ${quoted(name)}`, "bytes", { explain, minor: true }),
      0,
    );
  }
  return layer;
}
