/** L2CAP on one link: joins fragments, and hands each payload to the protocol of its channel. */
import { CID, decodeL2capHeader } from "../../protocols/bluetooth/l2cap.ts";
import { decodeSmp, smpError } from "../../protocols/bluetooth/smp.ts";
import type { Layer } from "../../protocols/layer.ts";
import { fieldType, MINOR } from "../../protocols/layout.ts";
import { AttBearer } from "./attributes.ts";
import { failure, type Link, type Side } from "./link.ts";
import { Reassembly } from "./reassembly.ts";
import { type Channel, Signaling } from "./signaling.ts";

/** What runs on a channel. It adds its layers to those below. */
export interface Protocol {
  read(side: Side, data: Buffer, start: number, end: number, layers: Layer[]): void;
}

const HEADER = 4;
/** Part of a key cannot be told from other bytes, so a fragment is shown only in its whole. */
const FRAGMENT = fieldType("Fragment", "bytes", { secret: true, minor: true });
const PAYLOAD = fieldType("Payload", "bytes", MINOR);
const CONTROL = fieldType("Control", "hex", MINOR);
const SDU_LENGTH = fieldType("SDU Length", "number");

export class Channels {
  private readonly partial: (Reassembly | undefined)[] = [undefined, undefined];
  private signaling?: Signaling;
  private att?: AttBearer;

  constructor(private readonly link: Link) {}

  /**
   * @param announced the fragment's length by its header, which is more than is there if the capture cut it
   * @param layers ends with the layer whose cursor is at the fragment
   */
  fragment(side: Side, isFirst: boolean, announced: number, layers: Layer[]): void {
    const carrier = layers[0]!;
    const { bytes, offset } = carrier;
    const end = Math.min(carrier.end, offset + announced);
    if (isFirst) {
      const expected = end - offset >= 2 ? HEADER + bytes.readUInt16LE(offset) : undefined;
      const isWhole = expected !== undefined && announced >= expected;
      if (!isWhole) this.partial[side] = expected === undefined ? undefined : new Reassembly(expected);
      else if (this.link.hasDirections) this.partial[side] = undefined;
      if (isWhole) return this.pdu(side, decodeL2capHeader(bytes, offset), layers);
    }
    if (end - offset < announced) this.partial[side] = undefined;
    const whole = this.partial[side]?.add(bytes, offset, end);
    carrier.finish(FRAGMENT);
    if (!whole) carrier.subject = isFirst ? "first fragment" : "further fragment";
    else {
      this.partial[side] = undefined;
      this.pdu(side, decodeL2capHeader(whole, 0), layers);
    }
  }

  /**
   * Counts a whole PDU that needs no decoding.
   * @param start of its payload, which runs to the end of the data
   */
  passOver(side: Side, cid: number, data: Buffer, start: number): boolean {
    if (this.partial[side]) return false;
    this.link.story.touch();
    if (cid === CID.att) return this.att?.passOver(side, data, start) ?? false;
    const channel = this.signaling?.channel(side, cid);
    if (!channel || channel.protocol) return false;
    this.link.story.count(channel.tally);
    return true;
  }

  private pdu(side: Side, layer: Layer, layers: Layer[]): void {
    layers.push(layer);
    if (layer.ranOut) return;
    const { link } = this;
    const { bytes, offset, end } = layer;
    const cid = layer.number("Channel ID");
    if (cid === CID.att) {
      this.att ??= new AttBearer(link, cid);
      this.att.read(side, bytes, offset, end, layers);
    } else if (cid === CID.signaling || cid === CID.leSignaling) {
      this.signaling ??= new Signaling(link);
      this.signaling.read(side, bytes, offset, end, layers);
    } else if (cid === CID.smp || cid === CID.classicSmp) {
      const command = decodeSmp(bytes, offset, end);
      layers.push(command);
      if (cid === CID.smp) link.pairing.read(side, command);
      else this.crossTransport(command);
    } else this.dynamic(side, this.signaling?.channel(side, cid), layer, layers);
  }

  private crossTransport(command: Layer): void {
    if (command.name !== "Pairing Failed" || command.ranOut) return;
    const meaning = smpError(command.number("Reason"));
    this.link.story.report("warning", `No LE key was derived from the BR/EDR key: ${failure(meaning)}`, [
      meaning.reference,
    ]);
  }

  private dynamic(side: Side, channel: Channel | undefined, layer: Layer, layers: Layer[]): void {
    this.link.story.count(channel?.tally ?? "L2CAP packets");
    if (channel) layer.field("Channel ID")!.note = channel.name;
    const below = layers.length;
    if (channel?.protocol && channel.mode === "credit") this.creditFrame(side, channel, layer, layers);
    else if (channel?.protocol && (channel.mode === "basic" || beginsSdu(layer, channel))) {
      channel.protocol.read(side, layer.bytes, layer.offset, layer.end, layers);
    }
    if (layers.length === below) layer.finish(PAYLOAD);
  }

  private creditFrame(side: Side, channel: Channel, layer: Layer, layers: Layer[]): void {
    channel.partial[side] ??= new Reassembly(layer.read(SDU_LENGTH, 2) || 0);
    const whole = channel.partial[side].add(layer.bytes, layer.offset, layer.end);
    layer.finish(FRAGMENT);
    if (!whole) return;
    channel.partial[side] = undefined;
    channel.protocol!.read(side, whole, 0, whole.length, layers);
  }
}

/** Reads the header of a frame in the retransmission and streaming modes. */
function beginsSdu(layer: Layer, { mode }: Channel): boolean {
  const isExtended = mode === "extended";
  const control = layer.read(CONTROL, isExtended ? 4 : 2);
  if (control & 1) layer.name = "Supervisory frame";
  const segment = (control >>> (isExtended ? 16 : 14)) & 3;
  if (!(control & 1) && segment === 1) layer.read(SDU_LENGTH, 2);
  return !(control & 1) && segment <= 1 && layer.left > 0;
}
