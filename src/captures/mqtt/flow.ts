/** Decides whether a TCP connection is MQTT, which end is the client, and which version they speak. */
import { PACKETS } from "../../protocols/mqtt/packets.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";
import { breaksFraming, decodeMqtt } from "../../protocols/mqtt/wire/decode.ts";
import type { Dialect, Role } from "../../protocols/mqtt/wire/packet.ts";
import { dialectOf } from "../../protocols/mqtt/wire/read-connect.ts";
import type { Journal, Story } from "../journal.ts";
import type { End, Receiver } from "../network/stream.ts";
import type { Emit } from "../packet.ts";
import { Conversation } from "./conversation.ts";
import { Framing } from "./framing.ts";
import { beginsConnect, beginsHttp, beginsTls, firstPacketAt } from "./recognize.ts";

export interface Endpoint {
  port: number;
  /** "10.0.0.1:1883" or "[::1]:1883" */
  name: string;
}

/** What the connections of one capture share. */
export interface Network {
  journal: Journal;
  emit: Emit;
  version: MqttVersion | undefined;
  /** Endpoints that have been sent a CONNECT. */
  brokers: Set<string>;
  /** Open connections, by broker and Client Identifier. */
  clients: Map<string, Conversation>;
}

const MQTT_PORT = 1883;
/** Enough to know a CONNECT by. */
const SIGNATURE_BYTES = 13;
const SEARCHED_SEGMENTS = 8;
const PROBED_SEGMENTS = 64;
const MAX_BROKERS = 1000;

export class MqttFlow implements Receiver {
  isTls = false;
  story: Story | undefined = undefined;
  private isOther = false;
  private opener: End | undefined = undefined;
  private client: End | undefined = undefined;
  private dialect: Dialect = "unknown";
  private conversation: Conversation | undefined = undefined;
  private framings: Framing[] | undefined = undefined;
  /** For each end, the frame of a malformed packet, after which its bytes are not read. */
  private readonly malformedAt: (number | undefined)[] = [];
  private probes = 0;
  private hasLoss = false;
  /** The capture holds the first byte. */
  private isFromStart = false;
  /** The first bytes, while they are too few to tell. */
  private opening: Buffer | undefined = undefined;

  /** @param heard how many of an end's bytes the other has acknowledged */
  constructor(
    private readonly network: Network,
    private readonly ends: [Endpoint, Endpoint],
    private readonly heard: (end: End) => number,
  ) {}

  opened(by: End): void {
    this.opener = by;
  }

  lost(): void {
    this.hasLoss = true;
    this.conversation?.lost();
  }

  closed(by: End, isReset: boolean): void {
    if (this.conversation) this.conversation.closed(this.client === undefined ? undefined : this.roleOf(by), isReset);
    else if (this.story) this.story.ending ??= `closed by ${this.ends[by].name}`;
    else if (isReset && this.probes === 0 && by !== this.opener && this.opener !== undefined && this.isBroker(by)) {
      this.network.journal.report(
        "error",
        `${this.ends[by].name} refused the TCP connection; no broker may be listening there.`,
        [],
      );
    }
  }

  end(): void {
    this.conversation?.end();
  }

  gap(end: End, length: number): void {
    if (this.framings?.[end]?.gap(length) !== false) this.lost();
  }

  data(end: End, bytes: Buffer, start: number, stop: number): void {
    if (this.isOther) return;
    if (!this.framings) return this.identify(end, bytes, start, stop);
    const framing = this.framings[end]!;
    if (end === this.client) this.conversation?.clientActive();
    if (this.malformedAt[end] !== undefined) return this.skipped(end);
    const at = framing.isAligned ? start : firstPacketAt(bytes, start, stop, true, true);
    if (at !== start) this.lost();
    if (at < 0) return;
    framing.isAligned = true;
    if (framing.data(bytes, at, stop)) this.skipped(end);
  }

  private skipped(end: End): void {
    const frame = this.malformedAt[end];
    if (frame !== undefined) this.conversation?.skipped(this.ends[end].name, frame);
  }

  private identify(end: End, given: Buffer, givenStart: number, givenStop: number): void {
    const bytes =
      this.opening && end === this.opener
        ? Buffer.concat([this.opening, given.subarray(givenStart, givenStop)])
        : given;
    const [start, stop] = bytes === given ? [givenStart, givenStop] : [0, bytes.length];
    const isStart = this.opener !== undefined && this.probes === 0 && !this.hasLoss;
    const isExpected = this.isBroker(0) || this.isBroker(1);
    const isConnect = beginsConnect(bytes, start, stop);
    this.opening = undefined;
    if (beginsTls(bytes, start, stop))
      return this.other("TLS", "TLS hides what a connection carries, so it is not judged.");
    if (isStart && beginsHttp(bytes, start, stop)) {
      const isWebSocket = /^sec-websocket-protocol:.*mqtt/im.test(bytes.toString("latin1", start, stop));
      return this.other(isWebSocket ? "MQTT over WebSocket" : undefined, "MQTT over WebSocket is not decoded.");
    }
    const mayBeConnect = isStart && end === this.opener && bytes[start]! >> 4 === 1;
    if (mayBeConnect && !isConnect && stop - start < SIGNATURE_BYTES) {
      this.opening = Buffer.from(bytes.subarray(start, stop));
      return;
    }
    const searches = !isStart && (isExpected || this.probes < SEARCHED_SEGMENTS);
    const at =
      isConnect || (mayBeConnect && isExpected && dialectOf(bytes.subarray(start, stop)))
        ? start
        : firstPacketAt(bytes, start, stop, isExpected, searches);
    if (at < 0) {
      this.isOther = isStart || (++this.probes >= PROBED_SEGMENTS && !isExpected);
      return;
    }
    this.isFromStart = isStart;
    this.framings = [new Framing(this, 0), new Framing(this, 1)];
    for (const [each, framing] of this.framings.entries()) framing.isAligned = each === end || isStart || isConnect;
    this.client = this.opener ?? (isConnect ? end : this.isBroker(0) ? 1 : this.isBroker(1) ? 0 : undefined);
    if (this.framings[end]!.data(bytes, at, stop)) this.skipped(end);
  }

  private other(name: string | undefined, note: string): void {
    this.isOther = true;
    this.isTls = name === "TLS";
    if (!name) return;
    this.network.journal.note(note);
    this.story = this.network.journal.open(`${name}, ${this.ends[0].name} ↔ ${this.ends[1].name}`);
  }

  packet(end: End, bytes: Buffer): void {
    const { network, ends } = this;
    const sender = this.client === undefined ? (PACKETS["5.0"][(bytes[0]! >> 4) - 1]?.sender ?? "either") : "either";
    if (sender !== "either") this.client = sender === "client" ? end : ((1 - end) as End);
    const conversation = this.conversation ?? this.begin(bytes);
    const role = this.client === undefined ? undefined : this.roleOf(end);
    // A server that does not speak 5.0 says so in the only way that it knows.
    const isOlderRefusal = this.dialect === "5.0" && bytes.length === 4 && bytes[0] === 0x20 && bytes[3] === 1;
    const packet = decodeMqtt(bytes, isOlderRefusal ? "3.1.1" : this.dialect, role);
    conversation.read(packet, this.heard((1 - end) as End));
    // Without the version, a packet that does not fit may only have been misread.
    if (packet.version && breaksFraming(packet)) this.malformedAt[end] = network.journal.frame;
    if (packet.name === "Reserved" || this.malformedAt[end] !== undefined) this.framings![end]!.isAligned = false;
    network.emit({
      from: ends[end].name,
      to: ends[1 - end]!.name,
      connection: conversation.story.id,
      layers: [packet],
    });
  }

  private begin(first: Buffer): Conversation {
    const { journal, version, brokers } = this.network;
    const asked = dialectOf(first);
    this.dialect = asked ?? version ?? "unknown";
    const client = this.client ?? (this.ends[0].port > this.ends[1].port ? 0 : 1);
    const [from, to] = [this.ends[client], this.ends[1 - client]!];
    const name = this.dialect === "unknown" ? "MQTT of unknown version" : `MQTT ${this.dialect}`;
    this.story = journal.open(`${name}, ${from.name} → ${to.name}`);
    if (asked && brokers.size < MAX_BROKERS) brokers.add(to.name);
    journal.meet(to.name, this.client === undefined ? "peer" : "broker");
    journal.meet(from.name.replace(/^\[|]?:\d+$/g, ""), this.client === undefined ? "peer" : "client");
    if (this.dialect === "3.1")
      journal.note("MQTT 3.1 (MQIsdp) is listed but not judged: the rules of 3.1.1 and 5.0 are not its own.");
    else if (asked === "unknown")
      journal.note("A CONNECT names a protocol level other than 3.1.1's or 5.0's; its connection is not judged.");
    else if (this.dialect === "unknown") {
      journal.note(
        "Without its CONNECT a connection's MQTT version is unknown, and it is not judged. Give mqtt_version 3.1.1 or 5.0.",
      );
    }
    this.conversation = new Conversation(this.story, this.dialect, to.name, this.network.clients, this.isFromStart);
    if (this.hasLoss) this.conversation.lost();
    return this.conversation;
  }

  private roleOf(end: End): Role {
    return end === this.client ? "client" : "server";
  }

  private isBroker(end: End): boolean {
    return this.ends[end].port === MQTT_PORT || this.network.brokers.has(this.ends[end].name);
  }
}
