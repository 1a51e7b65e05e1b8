/** One connection of ours to a broker, by MQTT.js. It never reconnects, and so never publishes twice. */

import { randomBytes } from "node:crypto";
import type { Duplex } from "node:stream";
import { type IConnackPacket, type IPublishPacket, MqttClient, type Packet } from "mqtt";
import type { Broker } from "../model/broker.ts";
import { SpecwireError } from "../model/errors.ts";
import { quoted, visibleLine } from "../protocols/field.ts";
import type { MqttVersion } from "../protocols/mqtt/versions.ts";
import { FIRST_FAILURE } from "../protocols/mqtt/wire/packet.ts";
import { unlessAborted } from "../system/abort.ts";
import { connectionError } from "./connection-errors.ts";
import { afterSending, type Refused, refusalError } from "./refusals.ts";
import { openBrokerStream } from "./transport.ts";

export type Qos = IPublishPacket["qos"];
export type Publication = Pick<IPublishPacket, "topic" | "qos" | "retain" | "properties"> & { payload: Buffer };

const ANSWER_MS = 20_000;
const CLOSING_MS = 1000;
const KEEP_ALIVE_SECONDS = 30;
/** The return code of 3.1.1 and the reason code of 5.0. */
const UNSUPPORTED_VERSION = [0x01, 0x84];

export class BrokerClient {
  /** Resolves with the reason when the connection is over. */
  readonly ended: Promise<SpecwireError>;
  /** What a 5.0 broker declared in its CONNACK. */
  limits: NonNullable<IConnackPacket["properties"]> = {};
  onMessage: (message: Publication) => void = () => {};
  private readonly client: MqttClient;
  private connackCode: number | undefined = undefined;

  /** @param version without it, 5.0 where the broker speaks that */
  static async connect(broker: Broker, version: MqttVersion | undefined, signal: AbortSignal): Promise<BrokerClient> {
    const client = new BrokerClient(broker, version ?? "5.0", await openBrokerStream(broker, signal), signal);
    try {
      await client.accepted();
      return client;
    } catch (error) {
      await client.close();
      // Some older brokers refuse 5.0 by closing, or with a CONNACK that cannot be read as 5.0.
      const mayBeOlder = client.connackCode === undefined || UNSUPPORTED_VERSION.includes(client.connackCode);
      if (version || !mayBeOlder) throw error;
      return BrokerClient.connect(broker, "3.1.1", signal);
    }
  }

  private constructor(
    readonly broker: Broker,
    readonly version: MqttVersion,
    private readonly stream: Duplex,
    private readonly signal: AbortSignal,
  ) {
    const { username, password } = broker.credentials;
    this.client = new MqttClient(() => stream, {
      protocolVersion: version === "5.0" ? 5 : 4,
      // Random, so that it takes over nobody's session, and of the 23 letters and digits that every broker accepts.
      clientId: `specwire${randomBytes(8).toString("hex").slice(1)}`,
      clean: true,
      // 3.1.1 allows no password without a user name.
      username: username ?? (password && version === "3.1.1" ? "" : undefined),
      password,
      keepalive: KEEP_ALIVE_SECONDS,
      reconnectPeriod: 0,
      writeCache: false,
    });
    this.client.on("message", (_topic, _payload, packet) => this.onMessage(packet as Publication));
    this.ended = new Promise((end) => {
      // Before MQTT.js, which passes the error on as its own.
      stream.prependListener("error", (error) => end(connectionError(broker, error)));
      this.client.on("error", (error) => end(this.failure(`failed (${visibleLine(error.message)})`)));
      this.client.on("disconnect", (packet) => end(this.refusal("disconnected", packet, packet.reasonCode ?? 0)));
      // What came just before the end, such as a DISCONNECT, is read first.
      this.client.on("close", () => setImmediate(() => end(this.closedWithoutReason())));
    });
  }

  async subscribe(filter: string, qos: Qos): Promise<void> {
    const suback = await this.answer(["suback"], () => this.client.subscribe(filter, { qos }, () => {}));
    const code = suback.granted[0] as number;
    if (code >= FIRST_FAILURE) throw this.refusal(`refused the subscription to ${quoted(filter)}`, suback, code);
  }

  /** @returns the broker's reason code, which is no failure */
  async publish({ topic, payload, ...options }: Publication): Promise<number> {
    const send = (): void => void this.client.publish(topic, payload, options, () => {});
    const inDoubt = (error: unknown): never => {
      throw error instanceof SpecwireError
        ? afterSending("The message was sent, and may have been delivered.", error)
        : error;
    };
    if (options.qos === 0) {
      send();
      await this.roundTrip().catch(inDoubt);
      return 0;
    }
    const ack = await this.answer(["puback", "pubrec"], send).catch(inDoubt);
    const code = ack.reasonCode ?? 0;
    if (code >= FIRST_FAILURE) throw this.refusal(`refused the message on ${quoted(topic)}`, ack, code);
    if (ack.cmd === "pubrec") await this.answer(["pubcomp"]).catch(inDoubt);
    return code;
  }

  /** The broker has read all that we sent, and we all that it had sent by then. */
  async roundTrip(): Promise<void> {
    await this.answer(["pingresp"], () => this.client.sendPing());
  }

  async close(): Promise<void> {
    this.onMessage = () => {};
    if (this.client.connected && this.stream.writable) {
      const deadline = setTimeout(() => this.stream.destroy(), CLOSING_MS);
      await Promise.race([this.client.endAsync(), this.ended]);
      clearTimeout(deadline);
    }
    this.client.end(true);
    this.stream.destroy();
  }

  private async accepted(): Promise<void> {
    const connack = await this.answer(["connack"]);
    this.connackCode = connack.reasonCode ?? connack.returnCode ?? 0;
    if (this.connackCode > 0) throw this.refusal("refused the connection", connack, this.connackCode);
    this.limits = connack.properties ?? {};
  }

  /** The next packet of these kinds. One request at a time is under way, so it needs no identifier. */
  private answer<Kind extends Packet["cmd"]>(kinds: Kind[], send?: () => void): Promise<Packet & { cmd: Kind }> {
    const { client, signal } = this;
    signal.throwIfAborted();
    let stopListening = (): void => {};
    const answered = new Promise<Packet & { cmd: Kind }>((resolve, reject) => {
      const hear = (packet: Packet): void => {
        if (kinds.includes(packet.cmd as Kind)) resolve(packet as Packet & { cmd: Kind });
      };
      const late = `sent no ${kinds.join(" or ").toUpperCase()} in ${ANSWER_MS / 1000} s`;
      const deadline = setTimeout(() => reject(this.failure(late)), ANSWER_MS);
      client.on("packetreceive", hear);
      stopListening = () => {
        clearTimeout(deadline);
        client.off("packetreceive", hear);
      };
      this.ended.then(reject);
      send?.();
    });
    return unlessAborted(answered, signal).finally(stopListening);
  }

  private refusal(act: string, packet: Packet, code: number): SpecwireError {
    const { properties } = packet as { properties?: Pick<Refused, "reasonString" | "serverReference"> };
    const refused = { ...properties, version: this.version, packet: packet.cmd.toUpperCase(), code };
    return refusalError(this.broker, act, refused);
  }

  private closedWithoutReason(): SpecwireError {
    if (this.connackCode === undefined) return connectionError(this.broker, new Error("no CONNACK"));
    return this.failure("closed the connection and gave no reason");
  }

  private failure(what: string): SpecwireError {
    return new SpecwireError("unavailable", `The broker ${this.broker.url} ${what}.`, "Its log may say why.");
  }
}
