/** Shows one connection to the capture's rules, to the checks that span connections, and to the file. */
import type { Finding, Story } from "../../captures/journal.ts";
import { markDisturbed, PAUSE, proxyComment } from "../../captures/network/proxy-marks.ts";
import { StreamSniffer } from "../../captures/network/stream-sniffer.ts";
import { NO_BYTES } from "../../captures/packet.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";
import { MQTT_FIELD, type MqttPacket, type Role } from "../../protocols/mqtt/wire/packet.ts";
import { beginsRecord } from "../../protocols/tls/messages.ts";
import { isLoopback } from "../../system/locations.ts";
import type { Monitor, Watched } from "./monitor.ts";
import type { Piece } from "./packet-cutter.ts";
import type { Party } from "./party.ts";
import { type Addresses, MAX_SEGMENT_BYTES, MQTT_PORT, TCP, TcpHeaders } from "./recording.ts";
import { SecretMask } from "./secrets.ts";

export interface Route extends Addresses {
  /** What the device speaks MQTT over. */
  carrier: string;
  broker: string;
}

const ENDS = { client: 0, server: 1 } as const;
/** The rules give a broker a little longer than this to close or answer. */
const DISTURBING_SECONDS = 4;
/** A client that sends without waiting for CONNACK is taken to have read it after this long. */
const CONNACK_SECONDS = 1;
const SEQUENCE_SPACING = 1_000_003;

export class Watch implements Party, Watched {
  readonly story: Story;
  version: MqttVersion | undefined = undefined;
  clientId: string | undefined = undefined;
  isDisturbed = false;
  private readonly stream: StreamSniffer;
  private readonly headers: TcpHeaders;
  private readonly mask = new SecretMask();
  private clientPieces = 0;
  private connackHeardAt = Number.POSITIVE_INFINITY;
  /** What the proxy has done since the last frame, for the next one's comment. */
  private readonly deeds = new Set<string>();

  constructor(
    private readonly monitor: Monitor,
    route: Route,
  ) {
    const { journal, protocol } = monitor;
    const device = { port: route.devicePort, name: `${route.device.replace(/.*:.*/, "[$&]")}:${route.devicePort}` };
    monitor.readClock();
    this.headers = new TcpHeaders(route, journal.connections * SEQUENCE_SPACING);
    this.frame("client", TCP.syn);
    this.story = journal.open(`${route.carrier}, ${device.name} → ${route.broker}`);
    this.frame("server", TCP.syn | TCP.ack);
    this.frame("client", TCP.ack);
    this.stream = new StreamSniffer([protocol], [device, { port: MQTT_PORT, name: route.broker }]);
    this.stream.heard = (end) => Number(end === ENDS.client || this.hasHeardConnack);
    this.stream.carrier = { name: route.carrier, story: this.story };
    this.stream.opened(ENDS.client);
    this.stream.isOpenerRemote = !isLoopback(route.device);
    monitor.watches.set(this.story.id, this);
  }

  private get hasHeardConnack(): boolean {
    return this.monitor.journal.time >= this.connackHeardAt;
  }

  read(sender: Role, piece: Piece): void {
    const { monitor } = this;
    const { bytes } = piece;
    monitor.readClock();
    monitor.counts.bytes += bytes.length;
    const saved = monitor.recording ? this.mask.masked(sender, piece) : bytes;
    for (let at = 0; at < bytes.length; at += MAX_SEGMENT_BYTES) {
      const end = Math.min(bytes.length, at + MAX_SEGMENT_BYTES);
      this.frame(sender, TCP.push | TCP.ack, saved, at, end);
      this.stream.data(ENDS[sender], bytes, at, end);
    }
    this.story.touch();
    if (sender === "client" && ++this.clientPieces === 1 && !this.stream.story) this.notMqtt(bytes);
  }

  decoded(packet: MqttPacket): void {
    const { sessions, forwarding, journal } = this.monitor;
    if (packet.name === "CONNECT" && !this.version) {
      const field = packet.field(MQTT_FIELD.clientIdentifier);
      this.version = packet.version;
      this.clientId = field?.type.secret ? undefined : field?.text;
    } else if (packet.name === "CONNACK") {
      this.clientId ||= packet.properties?.get("Assigned Client Identifier") as string | undefined;
      this.connackHeardAt = journal.time + (this.clientPieces > 1 ? CONNACK_SECONDS : 0);
    }
    if (!this.version || packet.ranOut || (packet.name === "PUBLISH" && packet.qos === 3)) return;
    sessions.read(this, packet);
    forwarding.read(this, packet);
  }

  found(finding: Finding): void {
    this.monitor.sessions.found(this, finding);
  }

  /** @param deed continues "The proxy …" */
  suffered(deed: string): void {
    this.story.tell(`the proxy ${deed}`);
    this.deeds.add(deed);
    this.monitor.sessions.suffered(this, deed);
    this.disturb();
  }

  /** The proxy has not read from that side, or from either, for so long. */
  unread(seconds: number, sender?: Role): void {
    if (sender !== "server") {
      this.stream.unheard(ENDS.client);
      this.deeds.add(PAUSE.ofDevice);
    }
    if (seconds < DISTURBING_SECONDS || this.isDisturbed) return;
    this.deeds.add(PAUSE.long);
    this.disturb();
  }

  closed(by: Role, isReset: boolean): void {
    this.monitor.readClock();
    this.frame(by, (isReset ? TCP.reset : TCP.fin) | TCP.ack);
    this.stream.closed(ENDS[by], isReset);
    if (by === "client" && this.clientPieces === 0) {
      const why = this.stream.carrier!.name.includes("TLS") ? " It may not trust the proxy's certificate." : "";
      this.story.report("warning", `The client closed the connection before its first packet.${why}`, []);
    }
    this.monitor.sessions.closed(this, by);
    this.monitor.forwarding.forget(this);
  }

  /** @param ending how the proxy ends it, if it does */
  end(ending?: string): void {
    const { monitor, story } = this;
    monitor.readClock();
    if (ending && this.isDisturbed && this.deeds.size > 0) this.frame("server", TCP.reset | TCP.ack);
    this.stream.end();
    story.ending ??= ending ?? "closed";
    monitor.sessions.closed(this);
    monitor.forwarding.forget(this);
    monitor.journal.settle();
    monitor.watches.delete(story.id);
  }

  private disturb(): void {
    if (this.isDisturbed) return;
    this.isDisturbed = true;
    markDisturbed(this.stream, this.monitor.journal);
    this.monitor.forwarding.forget(this);
  }

  private notMqtt(bytes: Buffer): void {
    const why = beginsRecord(bytes, 0, bytes.length)
      ? "It speaks TLS, which the proxy ends only with --proxy-cert and --proxy-key."
      : bytes.toString("latin1", 0, 4) === "GET "
        ? "It speaks HTTP or WebSocket, which the proxy takes only with the option websocket."
        : "Its bytes are passed on, and not judged.";
    this.story.report("error", `The client did not begin with an MQTT packet. ${why}`, []);
  }

  /** Frames are counted even without a file, so that a finding's number is the same with one. */
  private frame(sender: Role, flags: number, bytes: Buffer = NO_BYTES, start = 0, end = 0): void {
    const { journal, recording } = this.monitor;
    journal.frame++;
    if (recording) {
      const headers = this.headers.of(sender, flags, end - start, sender === "server" || this.hasHeardConnack);
      recording.frame(journal.time, headers, bytes.subarray(start, end), proxyComment(this.deeds));
    }
    if (this.deeds.size > 0) this.deeds.clear();
  }
}
