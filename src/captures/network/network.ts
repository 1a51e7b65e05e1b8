/** Follows the TCP segments of each connection. */
import { Layer } from "../../protocols/layer.ts";
import { fieldType, setBits } from "../../protocols/layout.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";
import type { Frame } from "../files/format.ts";
import type { Journal } from "../journal.ts";
import { type Dissector, type Emit, NO_BYTES, skimmed } from "../packet.ts";
import { type Flow, Flows } from "./flows.ts";
import { readSegment, type Segment, TCP_FLAGS } from "./segments.ts";
import type { End } from "./stream.ts";

const SKIMMED = skimmed("TCP");
const FLAGS = fieldType("Flags", "hex", { explain: setBits(["FIN", "SYN", "RST", "PSH", "ACK"]) });
const PAYLOAD_LENGTH = fieldType("Payload Length", "number");

export class NetworkDissector implements Dissector {
  private readonly flows: Flows;
  private readonly segment: Segment = {
    addressAt: 0,
    addressLength: 4,
    sourcePort: 0,
    destinationPort: 0,
    sequence: 0,
    acknowledged: 0,
    flags: 0,
    start: 0,
    end: 0,
    missing: 0,
  };
  private hasEmitted = false;

  constructor(
    private readonly journal: Journal,
    private readonly emit: Emit,
    version: MqttVersion | undefined,
  ) {
    const emitMqtt: Emit = (packet) => {
      this.hasEmitted = true;
      emit(packet);
    };
    this.flows = new Flows({ journal, emit: emitMqtt, version, brokers: new Set(), clients: new Map() });
  }

  read(frame: Frame): void {
    const { segment } = this;
    if (!readSegment(frame, segment)) {
      const layer = new Layer("OTHER", NO_BYTES);
      layer.name = "Not TCP";
      return this.emit({ from: "", to: "", layers: [layer] });
    }
    const flow = this.flows.of(segment, frame.data);
    const end = flow.sender;
    const mqtt = flow.open?.mqtt;
    this.hasEmitted = false;
    this.follow(flow, end, frame.data);
    if (this.hasEmitted) return;
    if (this.journal.skims && !mqtt?.isTls) return this.emit(SKIMMED);
    // A segment's own bytes are never shown: they could be half a password.
    const layer = new Layer(mqtt?.isTls && segment.end > segment.start ? "TLS" : "TCP", NO_BYTES);
    layer.name = layer.protocol === "TLS" ? "Encrypted" : "Segment";
    layer.add(FLAGS, 1, segment.flags);
    layer.add(PAYLOAD_LENGTH, 0, segment.end - segment.start + segment.missing);
    this.emit({
      from: flow.ends[end].name,
      to: flow.ends[1 - end]!.name,
      connection: mqtt?.story?.id,
      layers: [layer],
    });
  }

  end(): void {
    this.flows.closeAll();
  }

  private follow(flow: Flow, end: End, data: Buffer): void {
    if (!flow.open) return;
    const { mqtt, streams } = flow.open;
    const { flags, start, missing, acknowledged } = this.segment;
    const stream = streams[end];
    const sequence = (this.segment.sequence + (flags & TCP_FLAGS.syn ? 1 : 0)) | 0;
    const length = this.segment.end - start + missing;
    if (flags & TCP_FLAGS.syn) mqtt.opened(flags & TCP_FLAGS.ack ? ((1 - end) as End) : end);
    if ((length > 0 || flags & (TCP_FLAGS.syn | TCP_FLAGS.fin)) && stream.begin(sequence)) mqtt.lost();
    if (flags & TCP_FLAGS.ack && streams[1 - end]!.acknowledge(acknowledged)) mqtt.lost();
    mqtt.story?.touch();
    if (length > 0 && !(flags & TCP_FLAGS.rst)) stream.accept(sequence, data, start, this.segment.end, missing);
    if (flags & TCP_FLAGS.fin) stream.finishAt((sequence + length) | 0);
    if (flags & TCP_FLAGS.rst) {
      for (const each of streams) each.flush();
      mqtt.closed(end, true);
      flow.close();
    } else if (stream.isFinished) {
      mqtt.closed(end, false);
      if (streams[1 - end]!.isFinished) flow.close();
    }
  }
}
