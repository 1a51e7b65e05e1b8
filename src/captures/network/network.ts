/** Follows the TCP segments of each connection, and offers UDP datagrams to the protocols that use them. */
import { Layer } from "../../protocols/layer.ts";
import { fieldType, setBits } from "../../protocols/layout.ts";
import type { Capture, CreateDatagramProtocol, CreateDissector, CreateStreamProtocol } from "../decoders.ts";
import type { Frame } from "../files/format.ts";
import type { Journal } from "../journal.ts";
import { type Dissector, type Emit, NO_BYTES, skimmed } from "../packet.ts";
import { Attempts } from "./attempts.ts";
import type { DatagramProtocol } from "./datagrams.ts";
import { endsOf, type Flow, Flows } from "./flows.ts";
import { ENCRYPTED_WIFI, ipOffset } from "./link-headers.ts";
import { followProxyComment } from "./proxy-marks.ts";
import { readSegment, type Segment, TCP_FLAGS, TRANSPORT } from "./segments.ts";
import type { End } from "./stream.ts";
import type { StreamProtocol } from "./stream-decoder.ts";

const SKIMMED = skimmed("TCP");
const SKIMMED_FOREIGN = skimmed("TCP");
SKIMMED_FOREIGN.layers[0]!.unread = "TCP segments of other protocols";
const FLAGS = fieldType("Flags", "hex", { explain: setBits(["FIN", "SYN", "RST", "PSH", "ACK"]) });
const PAYLOAD_LENGTH = fieldType("Payload Length", "number");

/** Within one machine a round trip is quicker, and packets do not stall. */
const MIN_NETWORK_SECONDS = 0.000_5;
const PLAIN_SEGMENT = { protocol: "TCP", name: "Segment" };

export const createNetworkDissector: CreateDissector = async (capture) =>
  new NetworkDissector(
    capture,
    await capture.decoders.forStreams(capture.journal.skims),
    await capture.decoders.forDatagrams(capture.journal.skims),
  );

class NetworkDissector implements Dissector {
  private readonly journal: Journal;
  private readonly emit: Emit;
  private readonly flows: Flows;
  private readonly attempts: Attempts;
  private readonly datagramProtocols: DatagramProtocol[];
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
  /** A protocol above has made a packet of this segment, so the segment itself is not listed. */
  private hasEmitted = false;

  constructor(
    { journal, emit, options }: Capture,
    creators: CreateStreamProtocol[],
    datagramCreators: CreateDatagramProtocol[],
  ) {
    this.journal = journal;
    this.emit = emit;
    const emitAbove: Emit = (packet) => {
      this.hasEmitted = true;
      emit(packet);
    };
    const protocols: StreamProtocol[] = [];
    for (const create of creators) protocols.push(create({ journal, emit: emitAbove, options }, protocols));
    this.attempts = new Attempts(journal);
    this.flows = new Flows(journal, protocols, this.attempts);
    this.datagramProtocols = datagramCreators.map((create) => create({ journal, emit, options }));
  }

  read(frame: Frame): void {
    const ip = ipOffset(frame);
    const transport = readSegment(frame, ip, this.segment);
    if (transport === TRANSPORT.tcp) return this.tcp(frame);
    if (transport === TRANSPORT.udp && this.udp(frame.data)) return;
    const layer = new Layer("OTHER", NO_BYTES);
    layer.name = ip === ENCRYPTED_WIFI ? "Encrypted Wi-Fi" : "Not TCP";
    layer.unread = ip === ENCRYPTED_WIFI ? "encrypted Wi-Fi frames" : "frames that are neither TCP nor MQTT-SN";
    if (ip === ENCRYPTED_WIFI)
      this.journal.note("Encrypted Wi-Fi frames are not decoded. Decrypt the file first, as airdecap-ng does.");
    this.emit({ from: "", to: "", layers: [layer], isRoutine: true });
  }

  end(): void {
    this.flows.closeAll();
  }

  /** @returns whether a protocol has taken it */
  private udp(data: Buffer): boolean {
    const { segment } = this;
    const payload = data.subarray(segment.start, segment.end);
    const datagram = { payload, missing: segment.missing, ends: () => endsOf(segment, data) };
    return this.datagramProtocols.some((protocol) => protocol.read(datagram));
  }

  private tcp(frame: Frame): void {
    const { segment } = this;
    const flow = this.flows.of(segment, frame.data);
    const end = flow.sender;
    const sniffer = flow.open;
    this.hasEmitted = false;
    if (frame.comment && sniffer) followProxyComment(frame.comment, sniffer, this.journal);
    if (flow.attempt || segment.flags & TCP_FLAGS.syn) this.attempt(flow, end);
    else if (flow.accepted && end === sniffer?.opener) this.locate(flow);
    this.follow(flow, end, frame.data);
    if (this.hasEmitted) return;
    const undecoded = sniffer?.undecoded;
    const isForeign = segment.end > segment.start && sniffer !== undefined && !sniffer.story;
    if (this.journal.skims && !undecoded) return this.emit(isForeign ? SKIMMED_FOREIGN : SKIMMED);
    // A segment's own bytes are never shown: they could be half a password.
    const shown = undecoded && segment.end > segment.start ? undecoded : PLAIN_SEGMENT;
    const layer = new Layer(shown.protocol, NO_BYTES);
    layer.name = shown.name;
    if (shown === undecoded) layer.unread = `${shown.protocol} segments that are not decoded`;
    layer.add(FLAGS, 1, segment.flags);
    layer.add(PAYLOAD_LENGTH, 0, segment.end - segment.start + segment.missing);
    this.emit({
      from: flow.ends[end].name,
      to: flow.ends[1 - end]!.name,
      connection: sniffer?.story?.id,
      layers: [layer],
      isRoutine: shown === PLAIN_SEGMENT,
    });
  }

  /** Follows a connection from its SYN to the first answer. */
  private attempt(flow: Flow, end: End): void {
    const { attempt } = flow;
    const { flags } = this.segment;
    const { frame, time } = this.journal;
    if (!(flags & (TCP_FLAGS.ack | TCP_FLAGS.rst))) {
      if (attempt) attempt.lastTime = time;
      else if (flow.open?.opener === undefined)
        flow.attempt = { server: flow.ends[1 - end]!, frame, time, lastTime: time };
      return;
    }
    flow.attempt = undefined;
    if (attempt?.server !== flow.ends[end]) return;
    if (!(flags & TCP_FLAGS.rst)) {
      flow.accepted = { time, delay: time - attempt.lastTime };
      return this.attempts.accepted(attempt);
    }
    this.attempts.refused(attempt);
    flow.close();
  }

  /** Of a handshake's two answers, the one from the far end takes a round trip, and the other next to no time. */
  private locate(flow: Flow): void {
    const { time, delay } = flow.accepted!;
    flow.open!.isOpenerRemote = this.journal.time - time > delay + MIN_NETWORK_SECONDS;
    flow.accepted = undefined;
  }

  private follow(flow: Flow, end: End, data: Buffer): void {
    const sniffer = flow.open;
    if (!sniffer) return;
    const { flags, start, missing, acknowledged } = this.segment;
    const stream = sniffer.streamOf(end);
    const opposite = sniffer.streamOf((1 - end) as End);
    const sequence = (this.segment.sequence + (flags & TCP_FLAGS.syn ? 1 : 0)) | 0;
    const length = this.segment.end - start + missing;
    if (flags & TCP_FLAGS.syn) sniffer.opened(flags & TCP_FLAGS.ack ? ((1 - end) as End) : end);
    if ((length > 0 || flags & (TCP_FLAGS.syn | TCP_FLAGS.fin)) && stream.begin(sequence)) sniffer.lost();
    if (flags & TCP_FLAGS.ack && opposite.acknowledge(acknowledged)) sniffer.lost();
    sniffer.story?.touch();
    if (length > 0 && !(flags & TCP_FLAGS.rst)) stream.accept(sequence, data, start, this.segment.end, missing);
    if (flags & TCP_FLAGS.fin) stream.finishAt((sequence + length) | 0);
    if (flags & TCP_FLAGS.rst) {
      sniffer.flush();
      if (stream.skips(sequence)) sniffer.lost();
      sniffer.closed(end, true);
      flow.close();
    } else if (stream.isFinished) {
      sniffer.closed(end, false);
      if (opposite.isFinished) flow.close();
    }
  }
}
