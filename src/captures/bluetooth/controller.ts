/** Follows the commands, events and data of one controller. */

import { COMMON_FIELD } from "../../protocols/bluetooth/common-fields.ts";
import {
  COMMAND,
  CONNECTION_COMPLETIONS,
  ENCRYPTION_OUTCOMES,
  EVENT,
  eventOf,
  HCI_FIELD,
  HCI_STATUS,
  opcodeOf,
  SIGHTINGS,
  SWITCHES,
  VITAL_COMMANDS,
  VITAL_EVENTS,
} from "../../protocols/bluetooth/hci/codes.ts";
import {
  commandName,
  decodeAclHeader,
  decodeAudioData,
  decodeCommand,
  decodeEvent,
  HCI_COMMANDS,
  isVendorCommand,
} from "../../protocols/bluetooth/hci/decode.ts";
import { hciError } from "../../protocols/bluetooth/hci/errors.ts";
import { HCI_KINDS } from "../../protocols/bluetooth/hci/kinds.ts";
import { CLAUSES } from "../../protocols/bluetooth/references.ts";
import type { Layer } from "../../protocols/layer.ts";
import { fieldType } from "../../protocols/layout.ts";
import type { Decoders } from "../decoders.ts";
import { uint16LE } from "../files/format.ts";
import { HEARD, type Journal } from "../journal.ts";
import { type Packet, skimmed } from "../packet.ts";
import { AdvertisingChains } from "./advertising-chains.ts";
import { ConnectionAttempts } from "./attempts.ts";
import { AudioLosses } from "./audio-losses.ts";
import { HciAudit } from "./hci-audit.ts";
import { IsochronousStreams } from "./isochronous.ts";
import { failure, type Link, reportParameters, reportShortLayers, type Side } from "./link.ts";
import { noteEvent, noteTiming } from "./link-settings.ts";
import { Links } from "./links.ts";
import { Advertisers } from "./peers.ts";
import { RepeatedReports } from "./repeated-reports.ts";
import { type Deadline, Requests } from "./requests.ts";

const COMMAND_DEADLINE: Deadline = { seconds: 5, reference: CLAUSES.commandFlow, binding: false };
/** The Packet Boundary of a further fragment. */
const CONTINUATION = 1;
/** Among a command's fields, after its opcode and length. */
const FIRST_PARAMETER = 2;
const SKIMMED_EVENT = skimmed("HCI_EVT");
const ACL_DATA = fieldType("the data that its length announces", "bytes");

export class Controller {
  private readonly links: Links;
  private readonly commands: Requests;
  private readonly advertisers: Advertisers;
  private readonly chains = new AdvertisingChains();
  private readonly repeats = new RepeatedReports();
  private readonly streams: IsochronousStreams;
  private readonly name: string;
  private readonly attempts: ConnectionAttempts;
  private readonly audit: HciAudit;
  /** Hosts turn off what is off already, and some controllers refuse that. */
  private switchedOff: number | undefined;

  constructor(
    private readonly journal: Journal,
    decoders: Decoders,
    private readonly host: string,
  ) {
    this.links = new Links(journal, decoders, host);
    this.attempts = new ConnectionAttempts(journal);
    this.audit = new HciAudit(journal, this.links);
    this.commands = new Requests(journal, journal);
    this.advertisers = new Advertisers(journal);
    this.streams = new IsochronousStreams(journal, this.links, host);
    this.name = host === "host" ? "controller" : `${host} controller`;
  }

  /** @param isCut the capture holds only the start of the packet */
  read(kind: number, side: Side | undefined, data: Buffer, start: number, isCut: boolean): Packet {
    this.audit.packet(kind, side, data, start);
    const routine = this.journal.skims && this.skim(kind, side, data, start);
    if (routine) return routine;
    if (kind !== HCI_KINDS.command && kind !== HCI_KINDS.event) return this.data(kind, side, data, start, isCut);
    const isCommand = kind === HCI_KINDS.command;
    const layer = isCommand ? decodeCommand(data, start) : decodeEvent(data, start, this.chains.reports);
    const layers = [layer];
    const link = isCommand ? this.command(layer) : this.event(layer);
    link?.story.touch();
    if (!isCut) reportShortLayers(link?.story ?? this.journal, layers);
    if (this.journal.skims && !isCommand && !layer.ranOut) this.repeats.keep(data, start);
    // Joined data is not judged: its first part may lie before the capture.
    if (this.chains.joined.length > 0) layers.push(...this.chains.joined.splice(0));
    const [from, to] = isCommand ? [this.host, this.name] : [this.name, this.host];
    const isRoutine = !isCommand && layer.code === EVENT.numberOfCompletedPackets;
    return { from, to, direction: isCommand ? "sent" : "received", connection: link?.story.id, layers, isRoutine };
  }

  end(): void {
    this.audit.end();
    this.reset();
  }

  /** @param cause nothing when the capture merely ends */
  reset(cause?: string): void {
    this.links.closeAll(cause);
    this.commands.abandon(cause);
  }

  private skim(kind: number, side: Side | undefined, data: Buffer, at: number): Packet | undefined {
    if (kind === HCI_KINDS.event)
      return data[at] === EVENT.numberOfCompletedPackets || this.repeats.has(data, at) ? SKIMMED_EVENT : undefined;
    if (kind !== HCI_KINDS.acl || side === undefined || data.length < at + 8) return undefined;
    // Destructuring an array here would make this path much slower to optimize.
    const header = uint16LE(data, at);
    const length = uint16LE(data, at + 2);
    const cid = uint16LE(data, at + 6);
    const isWhole =
      ((header >> 12) & 3) !== CONTINUATION && length === uint16LE(data, at + 4) + 4 && data.length === at + length + 4;
    const link = isWhole ? this.links.get(header & 0xfff) : undefined;
    const packet = link?.channels.passOver(side, cid, data, at + 8);
    if (packet) link!.carried(side, length);
    return packet;
  }

  private data(kind: number, side: Side | undefined, data: Buffer, start: number, isCut: boolean): Packet {
    const isAcl = kind === HCI_KINDS.acl;
    const layer = isAcl
      ? decodeAclHeader(data, start)
      : decodeAudioData(kind === HCI_KINDS.sco ? "sco" : "iso", data, start);
    const layers = [layer];
    const handle = layer.number(HCI_FIELD.connectionHandle);
    const link = this.links.get(handle) ?? (isAcl && !layer.ranOut ? this.links.joined(handle) : undefined);
    link?.story.touch();
    if (link && isAcl && !layer.ranOut) {
      link.hasDirections = side !== undefined;
      const isFirst = layer.number(HCI_FIELD.packetBoundary) !== CONTINUATION;
      const [needs, has] = [layer.number(HCI_FIELD.dataTotalLength), layer.left];
      link.channels.fragment(side ?? 0, isFirst, needs, layers);
      if (needs > has && !layers.at(-1)!.ranOut)
        layer.ranOut = { type: ACL_DATA, offset: layer.end, needs: needs - has, has: 0 };
      if (!isCut) reportShortLayers(link.story, layers);
    } else if (link) {
      link.story.count("audio packets");
      link.carried(side, layer.number(HCI_FIELD.dataTotalLength) || 0);
      if (!isAcl && side === 1) link.memory.of(AudioLosses).received(link, layer);
    }
    const peer = link?.names[1] ?? this.name;
    const direction = side === undefined ? undefined : side === 0 ? "sent" : "received";
    const [from, to] = side === undefined ? ["", ""] : side === 0 ? [this.host, peer] : [peer, this.host];
    if (link && link === this.links.vendorLog) return { from, to, direction, layers, isRoutine: true };
    return { from, to, direction, connection: link?.story.id, layers };
  }

  private command(layer: Layer): Link | undefined {
    const { name } = layer;
    const opcode = opcodeOf(layer);
    if (opcode === COMMAND.reset) this.reset("the controller was reset");
    if (!Number.isNaN(opcode) && opcode !== COMMAND.hostNumberOfCompletedPackets && !isVendorCommand(opcode)) {
      this.commands.ask(opcode, `The command ${name}`, COMMAND_DEADLINE);
    }
    if (SWITCHES.has(opcode)) this.switchedOff = layer.fields[FIRST_PARAMETER]?.value === 0 ? opcode : undefined;
    this.attempts.command(layer);
    this.chains.command(layer);
    this.streams.command(layer);
    const link =
      this.links.get(layer.number(HCI_FIELD.connectionHandle)) ?? this.links.pairingAbout(layer)?.read(layer);
    reportParameters(link?.story ?? this.journal, layer);
    if (opcode === COMMAND.leLongTermKeyRequestNegativeReply) {
      const text = `${this.host} has no key for the encryption that its peer asks for. ${hciError(HCI_STATUS.keyMissing).hint}`;
      link?.story.report("error", text, [layer.reference!]);
    }
    return link;
  }

  private event(layer: Layer): Link | undefined {
    const event = eventOf(layer);
    if (event === EVENT.numberOfCompletedPackets) return undefined;
    if (event === EVENT.commandComplete || event === EVENT.commandStatus) return void this.answered(layer);
    if (SIGHTINGS.has(event)) return void this.advertisers.meet(layer);
    const stream = this.streams.event(layer);
    if (stream) return stream.link;
    if (event === EVENT.hardwareError && !layer.ranOut) {
      this.journal.report(
        "error",
        `The controller reports hardware error ${layer.field(HCI_FIELD.hardwareCode)?.text}.`,
        [layer.reference!],
      );
    }
    const [status, handle] = [layer.number(HCI_FIELD.status), layer.number(HCI_FIELD.connectionHandle)];
    if (CONNECTION_COMPLETIONS.has(event) && status > 0) return void this.attempts.failed(layer);
    if (CONNECTION_COMPLETIONS.has(event) && !layer.ranOut) return this.connected(layer);
    if (event === EVENT.disconnectionComplete && status === 0 && !layer.ranOut)
      return this.links.disconnected(handle, layer.number(HCI_FIELD.reason));
    const pairing = this.links.pairingAbout(layer);
    const link = pairing?.read(layer) ?? this.links.get(handle);
    if (!(status > 0)) this.succeeded(layer, link);
    else if (!pairing?.explains(layer) && event !== EVENT.leAdvertisingSetTerminated) this.failed(layer, link);
    return link;
  }

  private succeeded(layer: Layer, link: Link | undefined): void {
    if (eventOf(layer) === EVENT.remoteNameRequestComplete && !layer.ranOut) {
      this.journal.meet(layer.field(COMMON_FIELD.address)!.text, HEARD, layer.field(COMMON_FIELD.name)?.text);
    }
    if (!link) return;
    if (layer.number(HCI_FIELD.encryptionEnabled) > 0 || eventOf(layer) === EVENT.encryptionKeyRefreshComplete)
      link.encrypted();
    const interval = layer.field(COMMON_FIELD.connectionInterval);
    if (interval) link.story.tell(`interval ${interval.phrase}`);
    noteEvent(link, layer);
    reportParameters(link.story, layer);
  }

  private answered(layer: Layer): void {
    const [opcode, status] = [layer.number(HCI_FIELD.command), layer.number(HCI_FIELD.status)];
    const request = this.commands.answer(opcode);
    const name = commandName(opcode);
    this.audit.answered(opcode);
    if (status === 0 && opcode === COMMAND.readBdAddr && !layer.ranOut)
      this.journal.meet(layer.field(COMMON_FIELD.address)?.text ?? "", this.host);
    if (!(status > 0) || opcode === 0) return;
    const meaning = hciError(status);
    const references = [meaning.reference, HCI_COMMANDS.get(opcode)?.reference ?? layer.reference!];
    const related = request ? [request.frame] : [];
    const severity = VITAL_COMMANDS.has(opcode) && opcode !== this.switchedOff ? "error" : "warning";
    this.journal.report(severity, `The command ${name} failed: ${failure(meaning)}`, references, { related });
  }

  private failed(layer: Layer, link: Link | undefined): void {
    const meaning = hciError(layer.number(HCI_FIELD.status));
    if (ENCRYPTION_OUTCOMES.has(eventOf(layer))) link?.encryptionFailed();
    const peer = link?.names[1] ?? layer.field(COMMON_FIELD.address)?.text;
    const text = `${layer.name} reports a failure${peer ? ` with ${peer}` : ""}: ${failure(meaning)}`;
    const severity = VITAL_EVENTS.has(eventOf(layer)) ? "error" : "warning";
    (link?.story ?? this.journal).report(severity, text, [meaning.reference, layer.reference!]);
  }

  private connected(layer: Layer): Link {
    const link = this.links.connected(layer);
    noteTiming(link, layer);
    this.attempts.succeeded(layer);
    reportParameters(link.story, layer);
    return link;
  }
}
