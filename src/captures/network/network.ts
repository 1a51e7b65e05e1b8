/** Sorts TCP segments into their connections. */
import { SocketAddress } from "node:net";
import { Layer } from "../../protocols/layer.ts";
import { fieldType, setBits } from "../../protocols/layout.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";
import { type Frame, uint32BE } from "../files/format.ts";
import type { Journal } from "../journal.ts";
import { type End, type Endpoint, MqttFlow, type Network } from "../mqtt/flow.ts";
import { type Dissector, type Emit, skimmed } from "../packet.ts";
import { readSegment, type Segment, TCP_FLAGS } from "./segments.ts";
import { type Budget, Stream } from "./stream.ts";

/** When so many connections have been active, those that were silent through the generation before are let go. */
const GENERATION = 1200;
const HELD_BYTES = 16 << 20;

const SKIMMED = skimmed(["TCP"]);
const NO_BYTES = Buffer.alloc(0);
const FLAGS = fieldType("Flags", "hex", { explain: setBits(["FIN", "SYN", "RST", "PSH", "ACK"]) });
const PAYLOAD_LENGTH = fieldType("Payload Length", "number");

class Flow {
  /** Nothing once it has closed. The flow stays, so that late segments do not pass for a new connection. */
  open: { mqtt: MqttFlow; streams: [Stream, Stream] } | undefined;
  readonly finishes: (number | undefined)[] = [undefined, undefined];
  /** Another flow with the same key. */
  sibling: Flow | undefined = undefined;

  constructor(
    readonly ids: [number, number],
    readonly ends: [Endpoint, Endpoint],
    network: Network,
    budget: Budget,
  ) {
    const mqtt = new MqttFlow(network, ends, (end) => streams[end].heard);
    const streams: [Stream, Stream] = [new Stream(mqtt.receiver(0), budget), new Stream(mqtt.receiver(1), budget)];
    this.open = { mqtt, streams };
  }

  joins(one: number, other: number): boolean {
    const { ids } = this;
    return ids[0] === one ? ids[1] === other : ids[0] === other && ids[1] === one;
  }

  close(): void {
    for (const stream of this.open?.streams ?? []) stream.flush();
    this.open?.mqtt.end();
    this.open = undefined;
  }
}

export class NetworkDissector implements Dissector {
  private young = new Map<number, Flow>();
  private old = new Map<number, Flow>();
  private readonly budget: Budget = { bytes: HELD_BYTES };
  private readonly network: Network;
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
    journal: Journal,
    private readonly emit: Emit,
    version: MqttVersion | undefined,
  ) {
    const emitMqtt: Emit = (packet) => {
      this.hasEmitted = true;
      emit(packet);
    };
    this.network = { journal, emit: emitMqtt, version, brokers: new Set(), clients: new Map() };
  }

  read(frame: Frame): void {
    const { segment } = this;
    if (!readSegment(frame, segment)) {
      const layer = new Layer("OTHER", NO_BYTES);
      layer.name = "Not TCP";
      return this.emit({ from: "", to: "", layers: [layer] });
    }
    const { data } = frame;
    const source = endpointId(data, segment.addressAt, segment.addressLength, segment.sourcePort);
    const destination = endpointId(
      data,
      segment.addressAt + segment.addressLength,
      segment.addressLength,
      segment.destinationPort,
    );
    const flow = this.flowOf(source, destination, data);
    const end: End = flow.ids[0] === source ? 0 : 1;
    const mqtt = flow.open?.mqtt;
    this.hasEmitted = false;
    this.follow(flow, end, data);
    if (this.hasEmitted) return;
    if (this.network.journal.skims && !mqtt?.isTls) return this.emit(SKIMMED);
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
    for (const generation of [this.old, this.young]) closeAll(generation);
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
    if (flags & TCP_FLAGS.fin) flow.finishes[end] = (sequence + length) | 0;
    const finish = flow.finishes[end];
    if (flags & TCP_FLAGS.rst) {
      for (const each of streams) each.flush();
      mqtt.closed(end, true);
      flow.close();
    } else if (finish !== undefined && stream.hasReached(finish)) {
      mqtt.closed(end, false);
      const other = flow.finishes[1 - end];
      if (other !== undefined && streams[1 - end]!.hasReached(other)) flow.close();
    }
  }

  private flowOf(source: number, destination: number, data: Buffer): Flow {
    const key = ((source | 0) + (destination | 0)) & 0x3fffffff;
    let head = this.young.get(key);
    if (!head) {
      head = this.old.get(key);
      this.old.delete(key);
      if (this.young.size >= GENERATION) {
        if ([...this.old.values()].some(({ open }) => open?.mqtt.story)) {
          this.network.journal.note(
            "With so many connections at once, idle ones are let go and joined again in mid-stream.",
          );
        }
        closeAll(this.old);
        [this.old, this.young] = [this.young, new Map()];
      }
      if (head) this.young.set(key, head);
    }
    let flow = head;
    while (flow && !flow.joins(source, destination)) flow = flow.sibling;
    const { flags, sequence, addressAt, addressLength, sourcePort, destinationPort } = this.segment;
    const isSyn = (flags & (TCP_FLAGS.syn | TCP_FLAGS.ack)) === TCP_FLAGS.syn;
    if (flow && !(isSyn && (flow.open?.streams[flow.ids.indexOf(source)]?.isRestartedBy(sequence) ?? true)))
      return flow;

    flow?.close();
    const endpoint = (at: number, port: number): Endpoint => endpointAt(data.subarray(at, at + addressLength), port);
    const ends: [Endpoint, Endpoint] = [
      endpoint(addressAt, sourcePort),
      endpoint(addressAt + addressLength, destinationPort),
    ];
    const fresh = new Flow([source, destination], ends, this.network, this.budget);
    let last = fresh;
    for (let other = head; other; other = other.sibling) {
      if (other !== flow && other.open) last = last.sibling = other;
    }
    last.sibling = undefined;
    this.young.set(key, fresh);
    return fresh;
  }
}

function closeAll(generation: Map<number, Flow>): void {
  for (const head of generation.values())
    for (let flow: Flow | undefined = head; flow; flow = flow.sibling) flow.close();
}

/** Address and port in one number. An IPv6 address is hashed to 32 bits. */
function endpointId(data: Buffer, at: number, length: number, port: number): number {
  let address = uint32BE(data, at) | 0;
  for (let word = 4; word < length; word += 4)
    address = Math.imul(address ^ (address >>> 15), 0x9e3779b1) ^ (uint32BE(data, at + word) | 0);
  return (address >>> 0) * 65_536 + port;
}

function endpointAt(bytes: Buffer, port: number): Endpoint {
  if (bytes.length === 4) return { address: bytes.join("."), port, name: `${bytes.join(".")}:${port}` };
  const { address } = new SocketAddress({
    address: bytes.toString("hex").replace(/.{4}(?!$)/g, "$&:"),
    family: "ipv6",
  });
  return { address, port, name: `[${address}]:${port}` };
}
