/** Reads a capture for a view: its ATT PDUs and MQTT messages, and notes on what the view cannot show. */

import type { TopicMessage } from "../../protocols/mqtt/topic-tree.ts";
import { MQTT_FIELD, MqttPacket } from "../../protocols/mqtt/wire/packet.ts";
import { SN_TYPE } from "../../protocols/mqtt-sn/messages.ts";
import type { AttPdu } from "../bluetooth/link.ts";
import { type CaptureOptions, dissect } from "../dissect.ts";
import type { Journal } from "../journal.ts";
import { NO_BYTES, type Packet } from "../packet.ts";

export interface CapturedMessage extends TopicMessage {
  frame: number;
  from: string;
  connection?: number;
}

export interface Reader {
  onPacket?(packet: Packet, frame: number, time: number): void;
  onAtt?(event: AttPdu, time: number): void;
  onMessage?(message: CapturedMessage): void;
  isDone?(): boolean;
}

/** Times are in seconds since the first frame. */
export async function readForView(
  path: string,
  options: CaptureOptions,
  { onPacket, onAtt, onMessage, isDone }: Reader,
): Promise<{ start: number; notes: string[]; journal: Journal }> {
  const notes = new Set<string>();
  const pdus: AttPdu[] = [];
  const read = (packet: Packet, frame: number, time: number): boolean => {
    onPacket?.(packet, frame, time);
    for (const event of pdus.splice(0)) onAtt?.(event, time);
    const layer = packet.layers[0]!;
    if (onMessage && layer instanceof MqttPacket && layer.name === "PUBLISH") {
      const message = messageOf(layer, packet, frame, time);
      if (message) onMessage(message);
      else notes.add("A PUBLISH whose topic or payload cannot be told is left out: `filter` publish lists all.");
    } else if (onMessage && layer.protocol === "MQTT_SN" && layer.code === SN_TYPE.publish)
      notes.add("MQTT-SN's messages are left out: `filter` mqtt-sn lists them as packets.");
    return isDone?.() ?? false;
  };
  const { start, flaw, journal } = await dissect(path, read, {
    ...options,
    onAtt: (event) => void pdus.push(event),
  });
  const gaps = journal.coverage.gaps.filter(({ kind }) => kind !== "begun late" && kind !== "ended early");
  const lacks = gaps.map(({ evidence }) => `The capture may lack packets: ${evidence}.`);
  return { start, notes: [...(flaw ? [flaw] : []), ...lacks, ...journal.notes, ...notes], journal };
}

function messageOf(
  publish: MqttPacket,
  { from, connection }: Packet,
  frame: number,
  time: number,
): CapturedMessage | undefined {
  const alias = publish.numeric("Topic Alias");
  const topic = publish.topic || (alias && `(Topic Alias ${alias} of connection ${connection})`);
  const field = publish.field(MQTT_FIELD.payload);
  if (!topic || publish.ranOut || publish.dialect === "unknown") return undefined;
  return {
    frame,
    time,
    from,
    connection,
    topic,
    payload: !field || field.type.secret ? NO_BYTES : field.bytes,
    size: publish.size - (field?.offset ?? publish.offset),
    qos: publish.qos,
    isRetained: publish.isRetained,
    contentType: publish.properties?.get("Content Type") as string | undefined,
    isDelivery: publish.sender === "server",
  };
}
