/** MQTT packets that come without a capture around them. */
import { SpecwireError } from "../../model/errors.ts";
import { layerLine } from "../../protocols/describe.ts";
import { mqttVersionOf } from "../../protocols/mqtt/version-names.ts";
import { breaksFraming, decodeMqtt, noteShortfall, packetSize } from "../../protocols/mqtt/wire/decode.ts";
import type { Dialect } from "../../protocols/mqtt/wire/packet.ts";
import { dialectOf } from "../../protocols/mqtt/wire/read-connect.ts";
import type { Decoded, PastedPacket } from "../decoders.ts";
import { withPayloads } from "../mqtt/payloads.ts";

const MAX_PACKETS = 20;

export function decodeMqttPackets(packet: PastedPacket): Decoded {
  const decoded = decodeInItsVersion(packet);
  return { ...decoded, layers: withPayloads(decoded.layers) };
}

function decodeInItsVersion({ bytes, version: typed }: PastedPacket): Decoded {
  const version = typed ? mqttVersionOf(typed) : undefined;
  const asked = dialectOf(bytes);
  if (!asked) return version ? decodeAs(version, bytes) : decodeAsEither(bytes);
  const named = asked === "unknown" ? "another protocol level" : `MQTT ${asked}`;
  const outcome = asked === "3.1" || asked === "unknown" ? "is not judged" : "is decoded as that";
  const note = `This CONNECT asks for ${named}${version ? `, not ${version}` : ""}, and ${outcome}.`;
  return decodeAs(asked, bytes, asked === version ? [] : [note]);
}

/** Without a version, a packet is at fault only if it is so in both. */
function decodeAsEither(bytes: Buffer): Decoded {
  const [older, newer] = [decodeAs("3.1.1", bytes), decodeAs("5.0", bytes)];
  const [fitsOlder, fitsNewer] = [older, newer].map(({ findings }) => findings.length === 0);
  const [olderLines, newerLines] = [older, newer].map(({ layers }) => layers.map(layerLine).join("; "));
  if (fitsOlder !== fitsNewer) {
    const [version, other] = fitsOlder ? (["3.1.1", "5.0"] as const) : (["5.0", "3.1.1"] as const);
    return decodeAs(version, bytes, [
      `This is read as MQTT ${version}, since it would be faulty in ${other}. Give \`version\` to have it judged.`,
    ]);
  }
  if (!fitsOlder) {
    const isNewer = newer.findings.length < older.findings.length;
    const [version, other, { findings }] = isNewer
      ? (["5.0", "3.1.1", older] as const)
      : (["3.1.1", "5.0", newer] as const);
    return decodeAs(version, bytes, [
      `This is read as MQTT ${version}. It is faulty in ${other} too: ${findings[0]!.text}`,
    ]);
  }
  if (olderLines === newerLines)
    return decodeAs("5.0", bytes, ["This means the same in MQTT 3.1.1 and 5.0. The citations are of 5.0."]);
  const problem = `MQTT needs a version here. In 3.1.1 this is ${olderLines}. In 5.0 it is ${newerLines}.`;
  throw new SpecwireError("ambiguous", problem, "Give `version` 3.1.1 or 5.0.");
}

function decodeAs(dialect: Dialect, bytes: Buffer, notes: string[] = []): Decoded {
  const decoded: Decoded = { layers: [], findings: [], notes };
  let at = 0;
  while (at < bytes.length && decoded.layers.length < MAX_PACKETS) {
    const size = packetSize(bytes, at, bytes.length);
    const packet = decodeMqtt(bytes.subarray(at, size > 0 ? at + size : undefined), dialect);
    noteShortfall(packet);
    if (at > 0) packet.subject = `offsets count from byte ${at}`;
    decoded.layers.push(packet);
    for (const { text, references } of packet.breaches ?? [])
      decoded.findings.push({ severity: "violation", text, references });
    at += packet.bytes.length;
    if (breaksFraming(packet)) break;
  }
  if (at < bytes.length) decoded.notes.push(`The bytes from offset ${at} on are not decoded.`);
  return decoded;
}
