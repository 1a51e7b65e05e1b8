/** Decides whether a byte stream is MQTT, which end is the client, and which version they speak. */
import { PACKETS } from "../../protocols/mqtt/packets.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";
import { breaksFraming, decodeMqtt } from "../../protocols/mqtt/wire/decode.ts";
import { VersionGuess } from "../../protocols/mqtt/wire/either-version.ts";
import type { Dialect, Role } from "../../protocols/mqtt/wire/packet.ts";
import { dialectOf } from "../../protocols/mqtt/wire/read-connect.ts";
import type { CreateStreamProtocol } from "../decoders.ts";
import type { Journal, Story } from "../journal.ts";
import type { End } from "../network/stream.ts";
import {
  type Endpoint,
  openStory,
  type Recognition,
  type Sample,
  type StreamDecoder,
  type StreamFacts,
  type StreamProtocol,
} from "../network/stream-decoder.ts";
import { type Emit, skimmed } from "../packet.ts";
import { Conversation } from "./conversation.ts";
import { Framing } from "./framing.ts";
import { beginsConnect, firstPacketAt, otherProtocolIn, SIGNATURE_BYTES, TYPE } from "./recognize.ts";

const MQTT_PORT = 1883;
const MQTT_TLS_PORT = 8883;
/** Searching a segment byte by byte is slow, so on an unlikely port only the first few are searched. */
const SEARCHED_SEGMENTS = 8;
const MAX_BROKERS = 1000;
const SKIMMED = skimmed("MQTT");

export const mqtt: CreateStreamProtocol = ({ journal, emit, options }) =>
  new MqttProtocol(journal, emit, options.mqttVersion);

/** What the MQTT connections of one capture share. */
class MqttProtocol implements StreamProtocol {
  /** Endpoints that have been sent a CONNECT. */
  readonly brokers = new Set<string>();
  /** Open connections, by broker and Client Identifier. */
  readonly clients = new Map<string, Conversation>();

  /** @param version of connections whose CONNECT is not seen */
  constructor(
    readonly journal: Journal,
    readonly emit: Emit,
    readonly version: MqttVersion | undefined,
  ) {}

  isServer({ port, name }: Endpoint): boolean {
    return port === MQTT_PORT || this.brokers.has(name);
  }

  refused({ name }: Endpoint): void {
    this.journal.report(
      "error",
      `${name} reset the TCP connection before any packet; no broker may be behind that port.`,
      [],
    );
  }

  recognize(stream: StreamFacts, sample: Sample): Recognition | undefined {
    const { from, bytes, start, stop, isStart, misses } = sample;
    const broker = this.isServer(stream.ends[0]) ? 0 : this.isServer(stream.ends[1]) ? 1 : undefined;
    const isExpected = broker !== undefined || stream.carrier !== undefined;
    const isConnect = beginsConnect(bytes, start, stop);
    const mayBeConnect = isStart && from === stream.opener && bytes[start]! >> 4 === TYPE.connect;
    if (mayBeConnect && !isConnect && stop - start < SIGNATURE_BYTES) return "too short";
    const searches = !isStart && (isExpected || misses < SEARCHED_SEGMENTS);
    const at =
      isConnect || (mayBeConnect && isExpected && dialectOf(bytes.subarray(start, stop)))
        ? start
        : firstPacketAt(bytes, start, stop, isExpected, searches);
    if (at < 0) return undefined;
    const client = stream.opener ?? (isConnect ? from : broker === undefined ? undefined : ((1 - broker) as End));
    const aligned: End[] = isStart || isConnect ? [0, 1] : [from];
    return { decoder: new MqttFlow(this, stream, client, isStart, aligned), at };
  }
}

class MqttFlow implements StreamDecoder {
  story: Story | undefined = undefined;
  private dialect: Dialect = "unknown";
  /** Where neither a CONNECT nor the user gives the version. */
  private guess: VersionGuess | undefined = undefined;
  private conversation: Conversation | undefined = undefined;
  private readonly first: Framing;
  private readonly second: Framing;
  private readonly ends: [Endpoint, Endpoint];
  private hasLoss: boolean;
  private isAnswered = false;
  private isMisdirected = false;

  /**
   * @param isFromStart the capture holds the first byte
   * @param aligned the ends whose next byte is known to begin a packet
   */
  constructor(
    private readonly protocol: MqttProtocol,
    private readonly stream: StreamFacts,
    private client: End | undefined,
    private readonly isFromStart: boolean,
    aligned: End[],
  ) {
    this.ends = stream.ends;
    this.hasLoss = stream.hasLoss;
    this.first = new Framing(this, 0, !protocol.journal.skims);
    this.second = new Framing(this, 1, !protocol.journal.skims);
    for (const end of aligned) this.framingOf(end).isAligned = true;
  }

  lost(): void {
    this.hasLoss = true;
    this.conversation?.lost();
  }

  unheard(end: End): void {
    if (end === this.client) this.conversation?.clientUnheard();
  }

  disturbed(): void {
    this.conversation?.disturbed();
  }

  closed(by: End, isReset: boolean): void {
    const isUnanswered = this.isFromStart && !this.isAnswered && !this.hasLoss && by !== this.client;
    if (isUnanswered && this.ends[by].port === MQTT_TLS_PORT)
      this.misdirected(by, "by closing: it is likely to expect TLS");
    this.conversation?.closed(this.client === undefined ? undefined : this.roleOf(by), isReset);
  }

  end(): void {
    this.conversation?.end();
  }

  gap(end: End, length: number): void {
    if (this.framingOf(end).gap(length)) this.lost();
  }

  data(end: End, bytes: Buffer, start: number, stop: number): void {
    const framing = this.framingOf(end);
    if (end === this.client) this.conversation?.clientActive();
    else if (!this.isAnswered) this.firstAnswer(end, bytes.subarray(start, stop));
    if (this.isMisdirected) return;
    if (framing.malformedAt !== undefined) return this.skipped(end);
    const at = framing.isAligned ? start : firstPacketAt(bytes, start, stop, true, true);
    if (at !== start) this.lost();
    if (at < 0) return;
    framing.isAligned = true;
    if (framing.data(bytes, at, stop)) this.skipped(end);
  }

  /** A client that has the wrong port is answered in that port's protocol, which is no broken MQTT. */
  private firstAnswer(end: End, bytes: Buffer): void {
    this.isAnswered = true;
    const other = this.isFromStart && otherProtocolIn(bytes);
    if (other) this.misdirected(end, `with ${other}`);
  }

  private misdirected(server: End, how: string): void {
    if (!this.conversation || this.isMisdirected) return;
    this.isMisdirected = true;
    this.conversation.lost(false);
    this.story!.report("error", `${this.ends[server].name} answered plain MQTT ${how} on this port.`, []);
  }

  private skipped(end: End): void {
    const frame = this.framingOf(end).malformedAt;
    if (frame !== undefined) this.conversation?.skipped(this.ends[end].name, frame);
  }

  packet(end: End, bytes: Buffer): void {
    const { protocol, ends } = this;
    const { skims } = protocol.journal;
    const sender = this.client === undefined ? (PACKETS["5.0"][(bytes[0]! >> 4) - 1]?.sender ?? "either") : "either";
    if (sender !== "either") this.client = sender === "client" ? end : ((1 - end) as End);
    const conversation = this.conversation ?? this.begin(bytes);
    const role = this.client === undefined ? undefined : this.roleOf(end);
    // A server that does not speak 5.0 says so in the only way that it knows.
    const isOlderRefusal = this.dialect === "5.0" && isVersionRefusal(bytes);
    const packet =
      this.guess?.decode(bytes, role) ?? decodeMqtt(bytes, isOlderRefusal ? "3.1.1" : this.dialect, role, skims);
    conversation.read(packet, this.stream.heard((1 - end) as End));
    const framing = this.framingOf(end);
    // Without the version, a packet that does not fit may only have been misread.
    if (packet.version && breaksFraming(packet)) framing.malformedAt = protocol.journal.frame;
    if (packet.name === "Reserved" || framing.malformedAt !== undefined) framing.isAligned = false;
    if (skims && !packet.unread) return protocol.emit(SKIMMED);
    protocol.emit({
      from: ends[end].name,
      to: ends[1 - end]!.name,
      connection: conversation.story.id,
      layers: [packet],
    });
  }

  private begin(first: Buffer): Conversation {
    const { journal, version, brokers } = this.protocol;
    const asked = dialectOf(first);
    this.dialect = asked ?? version ?? "unknown";
    const client = this.client ?? (this.ends[0].port > this.ends[1].port ? 0 : 1);
    const [from, to] = [this.ends[client], this.ends[1 - client]!];
    const name = this.dialect === "unknown" ? "MQTT of unknown version" : `MQTT ${this.dialect}`;
    this.story = openStory(journal, this.stream, name, client);
    if (asked && !this.stream.carrier && brokers.size < MAX_BROKERS) brokers.add(to.name);
    journal.meet(to.name, this.client === undefined ? "peer" : "broker");
    journal.meet(from.name.replace(/^\[|]?:\d+$/g, ""), this.client === undefined ? "peer" : "client");
    if (this.dialect === "3.1")
      journal.note("MQTT 3.1 (MQIsdp) is listed but not judged: the rules of 3.1.1 and 5.0 are not its own.");
    else if (asked === "unknown")
      journal.note("A CONNECT names a protocol level other than 3.1.1's or 5.0's; its connection is not judged.");
    else if (this.dialect === "unknown") {
      this.guess = new VersionGuess();
      journal.needs.add("mqtt_version");
      journal.note(
        "Without its CONNECT a connection's MQTT version is unknown, and it is not judged. Give mqtt_version 3.1.1 or 5.0.",
      );
    }
    this.conversation = new Conversation(this.story, this.dialect, to.name, this.protocol.clients, this.isFromStart);
    if (this.hasLoss) this.conversation.lost();
    if (this.stream.isOpenerRemote) this.conversation.clientIsRemote();
    return this.conversation;
  }

  private framingOf(end: End): Framing {
    return end === 0 ? this.first : this.second;
  }

  private roleOf(end: End): Role {
    return end === this.client ? "client" : "server";
  }
}

/** The CONNACK of 3.1.1 with return code 1, "unacceptable protocol version". */
function isVersionRefusal(bytes: Buffer): boolean {
  return bytes.length === 4 && bytes[0] === 0x20 && bytes[3] === 1;
}
