/** LE packets that a sniffer took from the air. */

import { COMMON_FIELD } from "../../protocols/bluetooth/common-fields.ts";
import { CONTROL_FIELD } from "../../protocols/bluetooth/control-pdus.ts";
import { HCI_STATUS } from "../../protocols/bluetooth/hci/codes.ts";
import { hciError } from "../../protocols/bluetooth/hci/errors.ts";
import {
  ADVERTISING_ACCESS_ADDRESS,
  CONNECT_IND,
  decodeAirPacket,
  decodeControl,
  LL_FIELD,
  LL_OPCODE,
  LLID,
} from "../../protocols/bluetooth/link-layer.ts";
import { hex } from "../../protocols/field.ts";
import { Layer } from "../../protocols/layer.ts";
import { fieldType, MINOR } from "../../protocols/layout.ts";
import type { CreateDissector, Decoders } from "../decoders.ts";
import type { Frame } from "../files/format.ts";
import type { Journal } from "../journal.ts";
import { type Dissector, type Emit, NO_BYTES } from "../packet.ts";
import { MIC_BYTES } from "./air-cipher.ts";
import { KeyRing, LinkDecryption } from "./air-decryption.ts";
import { noteControl } from "./air-settings.ts";
import { L2capLink } from "./channels.ts";
import { failure, type Link, reportParameters, reportShortLayers, type Side } from "./link.ts";
import { noteTiming } from "./link-settings.ts";
import { Advertisers } from "./peers.ts";
import { type Reception, SnifferHeaders } from "./sniffer-headers.ts";

interface AirConnection {
  link: L2capLink;
  isEncrypted: boolean;
  /** LL_ENC_RSP has been sent, and the next control PDU with a MIC is encrypted. */
  isStartingEncryption: boolean;
  /** If the user has given keys. */
  decryption: LinkDecryption | undefined;
  isOver: boolean;
  /** Each side's last packet, to know it when it is sent again. */
  last: ({ sequence: number; payload: Buffer } | undefined)[];
}

const MAX_CONNECTIONS = 1024;
const HEADER_AT = 4;
const ENCRYPTED_NOTE =
  "Encrypted packets are not decoded without a key: the LTK, or a legacy pairing's passkey (000000 for Just Works).";
const ENCRYPTED = fieldType("Encrypted Payload", "bytes", MINOR);
/** These are not decoded, and so may show a key. */
const UNREAD = fieldType("Payload", "bytes", { secret: true, minor: true });

export const createAirDissector: CreateDissector = async ({ journal, emit, decoders, options }) => {
  await decoders.loadFixedChannels();
  return new AirDissector(journal, emit, decoders, options.leKeys && new KeyRing(options.leKeys));
};

class AirDissector implements Dissector {
  private readonly connections = new Map<number, AirConnection>();
  private readonly advertisers: Advertisers;
  private readonly headers = new SnifferHeaders();

  constructor(
    private readonly journal: Journal,
    private readonly emit: Emit,
    private readonly decoders: Decoders,
    private readonly keys: KeyRing | undefined,
  ) {
    this.advertisers = new Advertisers(journal);
  }

  read(frame: Frame): void {
    const { data, missing } = frame;
    const reception = this.headers.read(frame);
    if (!reception || reception.isCorrupt) {
      const layer = new Layer("LL", data).finish(UNREAD);
      layer.name = reception ? "Packet with a bad CRC" : "Sniffer record";
      layer.unread = reception ? "packets with a bad CRC" : "records of the sniffer's own";
      if (reception) this.journal.note("Packets with a bad CRC are not decoded.");
      return this.emit({ from: "", to: "", layers: [layer] });
    }
    const layer = decodeAirPacket(data.subarray(reception.start), reception.isCoded ?? false);
    const layers = [layer];
    const accessAddress = layer.number(LL_FIELD.accessAddress);
    if (accessAddress === ADVERTISING_ACCESS_ADDRESS || layer.ranOut) return this.advertising(layer, reception);
    const connection =
      this.connections.get(accessAddress) ??
      this.open(accessAddress, ["Central", "Peripheral"], "began before the capture");
    const { link } = connection;
    link.story.touch();
    link.hasDirections = reception.side !== undefined;
    const isRoutine = layer.left === 0;
    const side = this.data(connection, reception, layers);
    if (missing === 0) reportShortLayers(link.story, layers);
    const [from, to] = side === undefined ? ["", ""] : [link.names[side], link.names[1 - side]!];
    this.emit({ from, to, connection: link.story.id, rssi: reception.rssi, layers, isRoutine });
  }

  end(): void {
    for (const { link, isOver, decryption } of this.connections.values()) {
      decryption?.end();
      if (!isOver) link.close();
    }
    if (this.keys && !this.keys.isUsed) this.journal.note("No packet is encrypted, so the keys were not needed.");
  }

  private advertising(layer: Layer, { rssi }: Reception): void {
    const advertiser = layer.field(COMMON_FIELD.address)?.text ?? "";
    const asker = (layer.field(LL_FIELD.initiatorAddress) ?? layer.field(LL_FIELD.scannerAddress))?.text;
    let link: Link | undefined;
    this.advertisers.meet(layer);
    if (layer.code === CONNECT_IND && asker && !layer.ranOut) {
      const step = `connected, interval ${layer.field(COMMON_FIELD.connectionInterval)!.phrase}`;
      link = this.open(layer.number(LL_FIELD.connectionAccessAddress), [asker, advertiser], step).link;
      noteTiming(link, layer);
      this.journal.meet(asker, "Central");
      this.journal.meet(advertiser, "Peripheral");
      reportParameters(link.story, layer);
    }
    this.emit({
      from: asker ?? advertiser,
      to: asker ? advertiser : "",
      connection: link?.story.id,
      rssi,
      layers: [layer],
    });
  }

  private open(accessAddress: number, names: [string, string], step: string): AirConnection {
    const oldest = this.connections.size >= MAX_CONNECTIONS ? this.connections.keys().next().value! : accessAddress;
    this.connections.delete(oldest);
    const label = `LE on the air, ${names.join(" ↔ ")}, access address ${hex(accessAddress, 4)}`;
    const link = new L2capLink(this.journal, this.decoders, { label, names, sniffed: true });
    const connection = {
      link,
      isEncrypted: false,
      isStartingEncryption: false,
      decryption: this.keys && new LinkDecryption(this.keys, link.story),
      isOver: false,
      last: [],
    };
    link.story.tell(step);
    this.connections.set(accessAddress, connection);
    return connection;
  }

  /** @returns who sent it, if that is known */
  private data(connection: AirConnection, reception: Reception, layers: Layer[]): Side | undefined {
    const { side } = reception;
    const layer = layers[0]!;
    const sequence = layer.number(LL_FIELD.sn);
    const payload = layer.bytes.subarray(layer.offset, layer.end);
    if (payload.length === 0) {
      layer.name = "Empty PDU";
      if (side !== undefined) connection.last[side] = { sequence, payload: NO_BYTES };
      return side;
    }
    if (isEncrypted(connection, reception, layer)) return this.encrypted(connection, reception, layers);
    const before = connection.last[side ?? 0];
    if (before?.sequence === sequence && before.payload.equals(payload)) markRepeat(layer, connection.link);
    else {
      connection.last[side ?? 0] = { sequence, payload: Buffer.from(payload) };
      this.plain(connection, side ?? 0, layers);
    }
    return side;
  }

  private encrypted(
    connection: AirConnection,
    { side, isCoded = false }: Reception,
    layers: Layer[],
  ): Side | undefined {
    const { link, decryption } = connection;
    const layer = layers[0]!;
    const { bytes, offset, end } = layer;
    const headerAt = HEADER_AT + Number(isCoded);
    if (connection.isStartingEncryption) startEncryption(connection);
    const decrypted = decryption?.decrypt(bytes[headerAt]!, bytes.subarray(offset, end), side);
    if (!decrypted) {
      layer.name = "Encrypted PDU";
      layer.unread = "encrypted packets";
      layer.finish(ENCRYPTED);
      link.story.count("encrypted packets");
      link.carried(side, end - offset - MIC_BYTES);
      // An answer can no longer be seen.
      link.requests.forget();
      if (!decryption) {
        this.journal.needs.add("keys");
        this.journal.note(ENCRYPTED_NOTE);
      }
      return side;
    }
    const { plain, sender, isRepeat } = decrypted;
    const packet = Buffer.concat([bytes.subarray(0, offset), plain]);
    packet[headerAt + 1] = plain.length;
    layers[0] = decodeAirPacket(packet, isCoded);
    if (isRepeat) markRepeat(layers[0], link);
    else {
      link.story.count("decrypted packets");
      // Where the sniffer tells no directions, what came before the encryption was all put down to one side.
      this.plain(connection, link.hasDirections ? sender : 0, layers);
    }
    return sender;
  }

  private plain(connection: AirConnection, side: Side, layers: Layer[]): void {
    const layer = layers[0]!;
    const llid = layer.number(LL_FIELD.llid);
    if (llid === LLID.control) return this.control(connection, side, layer);
    connection.link.channels.fragment(side, llid === LLID.start, layer.number(LL_FIELD.length), layers);
    const { protocol, bytes, fields, end } = layers.at(-1)!;
    if (protocol === "SMP" && fields[0]) connection.decryption?.readSmp(bytes.subarray(fields[0].offset, end));
  }

  private control(connection: AirConnection, side: Side, layer: Layer): void {
    const { link } = connection;
    connection.decryption?.readControl(layer.bytes.subarray(layer.offset, layer.end));
    const opcodeAt = layer.fields.length;
    decodeControl(layer);
    if (layer.ranOut) return;
    noteControl(link, side, layer, opcodeAt + 1);
    reportParameters(link.story, layer);
    connection.isStartingEncryption = layer.code === LL_OPCODE.encRsp;
    if (layer.code === LL_OPCODE.startEncReq) startEncryption(connection);
    else if (layer.code === LL_OPCODE.pauseEncRsp) {
      connection.isEncrypted = false;
    } else if (layer.code === LL_OPCODE.terminateInd && !connection.isOver) {
      connection.isOver = true;
      link.disconnected(layer.number(CONTROL_FIELD.reason));
    } else if (layer.code === LL_OPCODE.rejectInd || layer.code === LL_OPCODE.rejectExtInd) {
      const meaning = hciError(layer.number(CONTROL_FIELD.errorCode));
      const what = layer.field(CONTROL_FIELD.rejectOpcode)?.meaning ?? "a procedure";
      const isEncryption =
        meaning.code === HCI_STATUS.keyMissing || layer.number(CONTROL_FIELD.rejectOpcode) === LL_OPCODE.encReq;
      const severity = isEncryption ? "error" : "warning";
      link.story.report(severity, `${link.who(side)} rejected ${what}: ${failure(meaning)}`, [
        meaning.reference,
        layer.reference!,
      ]);
    }
  }
}

function isEncrypted(connection: AirConnection, reception: Reception, layer: Layer): boolean {
  if (reception.isDecrypted || layer.left <= MIC_BYTES) return false;
  // The sniffer may have missed LL_START_ENC_REQ. Its answer is the only PDU of this size that can come now.
  const isFirst = connection.isStartingEncryption && layer.left === 1 + MIC_BYTES;
  return connection.isEncrypted || isFirst || (reception.isEncrypted ?? false);
}

function startEncryption(connection: AirConnection): void {
  connection.isEncrypted = true;
  connection.isStartingEncryption = false;
  connection.link.encrypted();
}

function markRepeat(layer: Layer, { story }: Link): void {
  story.count("retransmissions");
  layer.name = "Retransmission";
  layer.finish(UNREAD);
}
