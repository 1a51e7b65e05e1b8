/** The TCP connections of a capture, found by their two ends. */
import { SocketAddress } from "node:net";
import { uint32BE } from "../files/format.ts";
import type { Journal } from "../journal.ts";
import type { Attempt, Attempts } from "./attempts.ts";
import { type Segment, TCP_FLAGS } from "./segments.ts";
import { type Budget, type End, Stream } from "./stream.ts";
import type { Endpoint, StreamProtocol } from "./stream-decoder.ts";
import { StreamSniffer } from "./stream-sniffer.ts";

/** A connection takes about 2 kB. When the table is full, all but those that matter most are let go. */
const TABLE = { full: 13_000, kept: 12_000 };
/** 2³² divided by the golden ratio: the multiplier of Fibonacci hashing. */
const GOLDEN_RATIO = 0x9e3779b1 | 0;
/** What all connections together may hold while they wait for a missing segment. */
const HELD_BYTES = 16 << 20;

/** The two directions of a connection, and what they carry. */
class OpenFlow extends StreamSniffer {
  private readonly first: Stream;
  private readonly second: Stream;

  constructor(protocols: StreamProtocol[], ends: [Endpoint, Endpoint], budget: Budget) {
    super(protocols, ends);
    this.first = new Stream(this, 0, budget);
    this.second = new Stream(this, 1, budget);
  }

  streamOf(end: End): Stream {
    return end === 0 ? this.first : this.second;
  }

  override heard(end: End): number {
    return this.streamOf(end).heard;
  }

  flush(): void {
    this.first.flush();
    this.second.flush();
  }
}

export class Flow {
  /** Nothing once it has closed. The flow stays, so that late segments do not pass for a new connection. */
  open: OpenFlow | undefined;
  /** While a SYN is all that has been sent. */
  attempt: Attempt | undefined = undefined;
  /** From its SYN-ACK to the opener's next segment: when that was, and how long after the SYN. */
  accepted: { time: number; delay: number } | undefined = undefined;
  lastFrame = 0;
  /** The end that sent its latest segment. */
  sender: End = 0;
  /** Another flow with the same key. */
  sibling: Flow | undefined = undefined;
  private readonly firstPort: number;
  private readonly secondPort: number;

  constructor(
    readonly key: number,
    /** Of each end, as `addressId` gives it. */
    private readonly firstAddress: number,
    private readonly secondAddress: number,
    readonly ends: [Endpoint, Endpoint],
    protocols: StreamProtocol[],
    budget: Budget,
  ) {
    this.firstPort = ends[0].port;
    this.secondPort = ends[1].port;
    this.open = new OpenFlow(protocols, ends, budget);
  }

  isAt(end: End, address: number, port: number): boolean {
    if (end === 0) return this.firstAddress === address && this.firstPort === port;
    return this.secondAddress === address && this.secondPort === port;
  }

  /** It is open, and the analysis tells of it. */
  get isTold(): boolean {
    return this.open?.story !== undefined;
  }

  close(): void {
    this.open?.flush();
    this.open?.end();
    this.open = undefined;
  }
}

export class Flows {
  private readonly heads = new Map<number, Flow>();
  private size = 0;
  private readonly budget: Budget = { bytes: HELD_BYTES };

  constructor(
    private readonly journal: Journal,
    private readonly protocols: StreamProtocol[],
    private readonly attempts: Attempts,
  ) {}

  /** The flow that a segment belongs to, or begins. */
  of(segment: Segment, data: Buffer): Flow {
    const { addressAt, addressLength, sourcePort, destinationPort, flags } = segment;
    const source = addressId(data, addressAt, addressLength);
    const destination = addressId(data, addressAt + addressLength, addressLength);
    // The same in both directions.
    const key = scrambled(source, sourcePort) + scrambled(destination, destinationPort);
    let flow = this.heads.get(key);
    for (; flow; flow = flow.sibling) {
      flow.sender = flow.isAt(0, source, sourcePort) ? 0 : 1;
      if (flow.isAt(flow.sender, source, sourcePort) && flow.isAt(flow.sender ? 0 : 1, destination, destinationPort))
        break;
    }
    const isSyn = (flags & (TCP_FLAGS.syn | TCP_FLAGS.ack)) === TCP_FLAGS.syn;
    if (flow && isSyn && (flow.open?.streamOf(flow.sender).isRestartedBy(segment.sequence) ?? true)) {
      this.remove(flow);
      flow = undefined;
    }
    flow ??= this.add(key, source, destination, segment, data);
    flow.lastFrame = this.journal.frame;
    return flow;
  }

  closeAll(): void {
    for (const flow of this.all()) this.close(flow);
  }

  private close(flow: Flow): void {
    if (flow.attempt) this.attempts.abandoned(flow.attempt);
    flow.close();
  }

  private add(key: number, source: number, destination: number, segment: Segment, data: Buffer): Flow {
    if (this.size >= TABLE.full) this.thinOut();
    const flow = new Flow(key, source, destination, endsOf(segment, data), this.protocols, this.budget);
    flow.sibling = this.heads.get(key);
    this.heads.set(key, flow);
    this.size++;
    return flow;
  }

  private remove(flow: Flow): void {
    this.close(flow);
    const { key } = flow;
    let before = this.heads.get(key)!;
    if (before !== flow) {
      while (before.sibling !== flow) before = before.sibling!;
      before.sibling = flow.sibling;
    } else if (flow.sibling) this.heads.set(key, flow.sibling);
    else this.heads.delete(key);
    this.size--;
  }

  /** Closed connections and other protocols go first, and then the longest idle. */
  private thinOut(): void {
    const ranked = this.all().sort((a, b) => Number(b.isTold) - Number(a.isTold) || b.lastFrame - a.lastFrame);
    if (ranked[TABLE.kept]!.isTold) {
      this.journal.note(
        `More than ${TABLE.kept} connections are open at once; the longest idle are let go, and joined again in mid-stream.`,
      );
    }
    for (const flow of ranked.slice(TABLE.kept)) this.remove(flow);
  }

  private all(): Flow[] {
    const flows: Flow[] = [];
    for (const head of this.heads.values())
      for (let flow: Flow | undefined = head; flow; flow = flow.sibling) flows.push(flow);
    return flows;
  }
}

/** Small enough for V8 to keep the sum of two as an integer. */
function scrambled(address: number, port: number): number {
  return Math.imul(Math.imul(address, GOLDEN_RATIO) ^ port, GOLDEN_RATIO) >>> 3;
}

/** An IPv6 address is hashed to 32 bits. */
function addressId(data: Buffer, at: number, length: number): number {
  let id = uint32BE(data, at) | 0;
  for (let word = 4; word < length; word += 4)
    id = Math.imul(id ^ (id >>> 15), GOLDEN_RATIO) ^ uint32BE(data, at + word);
  return id;
}

/** The sender and the receiver. */
export function endsOf(segment: Segment, data: Buffer): [Endpoint, Endpoint] {
  const { addressAt, addressLength, sourcePort, destinationPort } = segment;
  return [
    endpointOf(data, addressAt, addressLength, sourcePort),
    endpointOf(data, addressAt + addressLength, addressLength, destinationPort),
  ];
}

function endpointOf(data: Buffer, at: number, length: number, port: number): Endpoint {
  // Joined, since a string that is added up stays in pieces, which take several times the memory.
  if (length === 4)
    return { port, name: [`${data[at]}.${data[at + 1]}.${data[at + 2]}.${data[at + 3]}`, port].join(":") };
  const { address } = new SocketAddress({
    address: data.toString("hex", at, at + length).replace(/.{4}(?!$)/g, "$&:"),
    family: "ipv6",
  });
  return { port, name: `[${address}]:${port}` };
}
