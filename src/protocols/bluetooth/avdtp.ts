/** The names and errors of AVDTP's signalling. */
import { Layer } from "../layer.ts";
import { bytes, choice, fieldType, MINOR, named, packed } from "../layout.ts";
import type { Reference } from "../reference.ts";

const AVDTP: Reference = { document: "AVDTP", version: "1.3" };

const SIGNALS = (
  ",Discover,Get Capabilities,Set Configuration,Get Configuration,Reconfigure,Open,Start,Close,Suspend,Abort," +
  "Security Control,Get All Capabilities,Delay Report"
).split(",");
const MESSAGE_TYPES = ["Command", "General Reject", "Accept", "Reject"];
const ERRORS = {
  1: "BAD_HEADER_FORMAT",
  17: "BAD_LENGTH",
  18: "BAD_ACP_SEID",
  19: "SEP_IN_USE",
  20: "SEP_NOT_IN_USE",
  23: "BAD_SERV_CATEGORY",
  24: "BAD_PAYLOAD_FORMAT",
  25: "NOT_SUPPORTED_COMMAND",
  26: "INVALID_CAPABILITIES",
  34: "BAD_RECOVERY_TYPE",
  35: "BAD_MEDIA_TRANSPORT_FORMAT",
  37: "BAD_RECOVERY_FORMAT",
  38: "BAD_ROHC_FORMAT",
  39: "BAD_CP_FORMAT",
  40: "BAD_MULTIPLEXING_FORMAT",
  41: "UNSUPPORTED_CONFIGURATION",
  49: "BAD_STATE",
  193: "INVALID_CODEC_TYPE",
  194: "NOT_SUPPORTED_CODEC_TYPE",
  195: "INVALID_SAMPLING_FREQUENCY",
  196: "NOT_SUPPORTED_SAMPLING_FREQUENCY",
  197: "INVALID_CHANNEL_MODE",
  198: "NOT_SUPPORTED_CHANNEL_MODE",
  203: "INVALID_MINIMUM_BITPOOL_VALUE",
  204: "NOT_SUPPORTED_MINIMUM_BITPOOL_VALUE",
  205: "INVALID_MAXIMUM_BITPOOL_VALUE",
  206: "NOT_SUPPORTED_MAXIMUM_BITPOOL_VALUE",
};

const header = packed(1, [
  ["Transaction Label", 4, 4, MINOR],
  ["Packet Type", 2, 2, named(["Single", "Start", "Continue", "End"], MINOR)],
  ["Message Type", 0, 2, named(MESSAGE_TYPES, MINOR)],
]);
const signal = packed(1, [["Signal", 0, 6, named(SIGNALS, MINOR)]]);
/** Some rejections name the endpoint or category first; the error is always last. */
const rejection = [bytes("Rejected Item", (layer) => layer.left - 1), choice("Error Code", 1, ERRORS)];
const PACKET_COUNT = fieldType("Number of Signal Packets", "number");
const PARAMETERS = fieldType("Parameters", "bytes");

export function decodeAvdtp(data: Buffer, start: number, end: number): Layer {
  const layer = new Layer("AVDTP", data, start, end);
  layer.reference = AVDTP;
  layer.name = "Fragment";
  header(layer);
  const packetType = layer.number("Packet Type");
  if (packetType > 1) return layer.finish(PARAMETERS);
  if (packetType === 1) layer.read(PACKET_COUNT, 1);
  signal(layer);
  const [code, type] = [layer.number("Signal"), MESSAGE_TYPES[layer.number("Message Type")]];
  layer.identify(code, undefined, `${SIGNALS[code] || "Unknown signal"} ${type ?? ""}`.trim());
  return layer.run(type === "Reject" ? rejection : []).finish(PARAMETERS);
}
