/** Follows a TLS connection: its handshake and alerts, and with a key log what it carries. */
import { quoted } from "../../protocols/field.ts";
import type { Layer } from "../../protocols/layer.ts";
import { ALERT } from "../../protocols/tls/alerts.ts";
import {
  beginsRecord,
  decodeAlert,
  decodeHandshake,
  EXTENSION,
  HANDSHAKE_TYPE,
  RECORD_HEADER_BYTES,
  RECORD_TYPE,
  RETRY_RANDOM,
  TLS_FIELD,
  TLS_VERSION,
} from "../../protocols/tls/messages.ts";
import type { Capture, CreateStreamProtocol } from "../decoders.ts";
import type { Story } from "../journal.ts";
import { InnerStream } from "../network/inner-stream.ts";
import type { End } from "../network/stream.ts";
import { openStory, type StreamDecoder, type StreamFacts, type StreamProtocol } from "../network/stream-decoder.ts";
import { type Decryptor, decryptorsFor, hasExtension } from "./decryption.ts";
import { MessageFraming, RecordFraming } from "./framing.ts";
import { KeyLog } from "./key-log.ts";
import { TlsOutcome, type TlsRole } from "./outcome.ts";

/** What the TLS connections of one capture share. */
interface Shared extends Pick<Capture, "journal" | "emit"> {
  keyLog: KeyLog;
  protocols: StreamProtocol[];
}

/** What one end sends. */
interface Direction {
  records: RecordFraming;
  messages: MessageFraming;
  /** Before TLS 1.3, since its Change Cipher Spec. */
  isEncrypted: boolean;
  decryptor: Decryptor | undefined;
}

const ENCRYPTED_SEGMENT = { protocol: "TLS", name: "Encrypted" };
const ALERT_BYTES = 2;
const MQTT_CONNACK = 0x20;

export const tls: CreateStreamProtocol = ({ journal, emit, options }, protocols) => {
  const shared = { journal, emit, protocols, keyLog: new KeyLog(options.keyLogs) };
  return {
    recognize(stream, { from, bytes, start, stop, isStart }) {
      const isHandshake = bytes[start] === RECORD_TYPE.handshake;
      if (isStart && isHandshake && from === stream.opener && stop - start <= RECORD_HEADER_BYTES) return "too short";
      if (stream.carrier || !beginsRecord(bytes, start, stop)) return undefined;
      const isHello = isHandshake && bytes[start + RECORD_HEADER_BYTES] === HANDSHAKE_TYPE.clientHello;
      return { decoder: new TlsConnection(shared, stream, isHello ? from : stream.opener, isHello), at: start };
    },
  };
};

class TlsConnection implements StreamDecoder {
  readonly story: Story;
  private readonly directions: Direction[];
  private readonly outcome: TlsOutcome;
  private clientRandom: Buffer | undefined = undefined;
  private serverHello: Layer | undefined = undefined;
  private hasEarlyData = false;
  private hasSoughtKeys = false;
  private inner: InnerStream | undefined = undefined;

  /** @param isFromStart the first bytes are a Client Hello */
  constructor(
    private readonly shared: Shared,
    private readonly stream: StreamFacts,
    private readonly client: End | undefined,
    isFromStart: boolean,
  ) {
    this.story = openStory(shared.journal, stream, "TLS", client);
    this.outcome = new TlsOutcome(this.story, stream.ends[client === 1 ? 0 : 1].name);
    this.outcome.isComplete = isFromStart;
    this.directions = ([0, 1] as const).map((from) => {
      const reader = {
        needs: (type: number): boolean => !this.isEncrypted(from, type) || this.decryptorOf(from) !== undefined,
        record: (record: Buffer): void => this.record(from, record),
        notTls: (bytes: Buffer): void => this.notTls(from, bytes),
      };
      const records = new RecordFraming(reader, isFromStart);
      return { records, messages: new MessageFraming(), isEncrypted: !isFromStart, decryptor: undefined };
    });
  }

  /** While records are opened, a segment that completes none is only a part of the next. */
  get undecoded(): StreamDecoder["undecoded"] {
    const isOpened = this.inner?.story && this.directions.every(({ decryptor }) => decryptor?.failures === 0);
    return isOpened ? this.inner!.undecoded : ENCRYPTED_SEGMENT;
  }

  data(from: End, bytes: Buffer, start: number, end: number): void {
    this.directions[from]!.records.data(bytes, start, end);
  }

  gap(from: End, length: number): void {
    const direction = this.directions[from]!;
    direction.records.gap(length);
    direction.messages = new MessageFraming();
    // Its Change Cipher Spec may be among what is missing.
    direction.isEncrypted ||= this.outcome.hasServerHello;
    direction.decryptor?.gap();
    this.outcome.isComplete = false;
    this.inner?.interrupt(from);
  }

  lost(): void {
    this.outcome.isComplete = false;
    this.inner?.lost();
  }

  closed(by: End, isReset: boolean): void {
    const { client, stream } = this;
    if (client !== undefined) {
      const isPlainPort = this.shared.protocols.some((protocol) => protocol.isServer?.(stream.ends[1 - client]!));
      this.outcome.closed(this.roleOf(by)!, isReset, isPlainPort);
    }
    if (!this.outcome.hasFatalAlert) this.inner?.closed(by, isReset);
    this.story.ending ??= `${isReset ? "reset" : "closed"} by ${stream.ends[by].name}`;
  }

  end(): void {
    this.inner?.end();
    if (this.directions.some(({ decryptor }) => decryptor?.failures)) {
      this.cannotDecrypt("the secret in the key log is wrong or missing for some of its records");
    }
  }

  private isEncrypted(from: End, type: number): boolean {
    if (type === RECORD_TYPE.changeCipherSpec) return false;
    return type === RECORD_TYPE.applicationData || (!this.outcome.isTls13 && this.directions[from]!.isEncrypted);
  }

  private record(from: End, record: Buffer): void {
    const direction = this.directions[from]!;
    const [type, length] = [record[0]!, record.readUInt16BE(3)];
    const isWhole = record.length === RECORD_HEADER_BYTES + length;
    if (type === RECORD_TYPE.changeCipherSpec) direction.isEncrypted ||= this.outcome.hasServerHello;
    else if (this.isEncrypted(from, type)) this.encrypted(from, record, isWhole);
    else if (isWhole) this.plain(from, type, record.subarray(RECORD_HEADER_BYTES));
  }

  private encrypted(from: End, record: Buffer, isWhole: boolean): void {
    const plain = isWhole ? this.directions[from]!.decryptor?.open(record) : undefined;
    const role = this.roleOf(from);
    if (role && !this.hasEarlyData)
      this.outcome.encrypted(role, record[0]!, record.readUInt16BE(3), plain !== undefined);
    if (plain) return this.plain(from, plain.type, plain.content);
    this.story.count("encrypted records");
    if (this.inner?.story) this.inner.interrupt(from);
  }

  private plain(from: End, type: number, content: Buffer): void {
    const direction = this.directions[from]!;
    if (type === RECORD_TYPE.applicationData) {
      this.inner?.pass(from, content, direction.records.position);
      this.outcome.isExplained = true;
    } else if (type === RECORD_TYPE.alert && content.length === ALERT_BYTES) {
      const alert = decodeAlert(content);
      this.outcome.alert(this.roleOf(from), alert);
      if (alert.number(TLS_FIELD.description) === ALERT.closeNotify) this.inner?.closed(from, false);
      this.emit(from, alert);
    } else if (type === RECORD_TYPE.handshake) {
      for (const message of direction.messages.add(content)) this.handshake(from, decodeHandshake(message));
    }
  }

  private handshake(from: End, message: Layer): void {
    const random = message.ranOut ? undefined : message.field(TLS_FIELD.random);
    if (random && message.code === HANDSHAKE_TYPE.clientHello) {
      const name = message.field(TLS_FIELD.serverName)?.text;
      this.story.tell(name ? `Client Hello for ${quoted(name)}` : "Client Hello");
      this.clientRandom = Buffer.from(random.bytes);
      this.hasEarlyData = hasExtension(message, EXTENSION.earlyData);
      if (this.hasEarlyData) this.outcome.isComplete = false;
    } else if (random?.text === RETRY_RANDOM) {
      message.name = "Hello Retry Request";
      this.outcome.hasRetryRequest = true;
    } else if (random && !this.outcome.hasServerHello) {
      const version = message.field(TLS_FIELD.version)!;
      this.story.tell(`${version.meaning ?? "TLS"} with cipher suite ${message.field(TLS_FIELD.cipherSuite)!.text}`);
      this.serverHello = message;
      this.outcome.hasServerHello = true;
      this.outcome.isTls13 = version.value === TLS_VERSION.tls13;
    }
    this.emit(from, message);
  }

  /** The keys are sought as late as can be, since a pcapng file may hold them just before they are needed. */
  private decryptorOf(from: End): Decryptor | undefined {
    if (!this.hasSoughtKeys && (this.serverHello || !this.hasEarlyData)) this.seekKeys();
    return this.directions[from]!.decryptor;
  }

  private seekKeys(): void {
    const { shared, client, clientRandom, serverHello } = this;
    [this.hasSoughtKeys, this.serverHello] = [true, undefined];
    if (!shared.keyLog.isGiven) {
      shared.journal.needs.add("keylog");
      return shared.journal.note("What TLS carries is not judged without `keylog`, as SSLKEYLOGFILE writes it.");
    }
    if (client === undefined || !clientRandom || !serverHello)
      return this.cannotDecrypt("its handshake is not in the capture");
    const found = decryptorsFor(shared.keyLog, clientRandom, serverHello);
    if (typeof found === "string") return this.cannotDecrypt(found);
    for (const [from, direction] of this.directions.entries()) direction.decryptor = found[from === client ? 0 : 1];
    this.inner = new InnerStream(shared.protocols, this.stream, { name: "TLS", story: this.story }, client);
    // What a client sends before the server's answer is not decrypted.
    if (!this.outcome.isComplete) this.inner.lost();
  }

  private cannotDecrypt(reason: string): void {
    this.story.report("warning", `A TLS connection cannot be decrypted: ${reason}.`, [], {
      frame: this.story.firstFrame,
    });
  }

  private notTls(from: End, bytes: Buffer): void {
    if (this.roleOf(from) !== "server" || this.outcome.hasServerHello) return this.gap(from, 0);
    const isHttp = bytes.toString("latin1", 0, 5) === "HTTP/";
    this.outcome.answeredWithoutTls(
      isHttp ? "plain HTTP" : bytes[0] === MQTT_CONNACK ? "a plain MQTT CONNACK" : undefined,
    );
  }

  private emit(from: End, layer: Layer): void {
    const { ends } = this.stream;
    this.shared.emit({ from: ends[from].name, to: ends[1 - from]!.name, connection: this.story.id, layers: [layer] });
  }

  private roleOf(end: End): TlsRole | undefined {
    if (this.client === undefined) return undefined;
    return end === this.client ? "client" : "server";
  }
}
