import { be, bytes, type CapturedFrame, type Part } from "./files.ts";

type Speaker = "client" | "server";

interface TcpOptions {
  port?: number;
  clientPort?: number;
  ipv6?: boolean;
  /** What precedes the IP header; Ethernet by default. */
  link?: string;
}

const [FIN, SYN, RST, PUSH, ACK] = [1, 2, 4, 8, 16];

/** One TCP connection on loopback, frame by frame. */
export class TcpLog {
  readonly frames: CapturedFrame[] = [];
  /** The client's sequence numbers wrap early. */
  private readonly next = { client: 0xffff_ffe0, server: 5000 };
  time = 0;

  constructor(private readonly options: TcpOptions = {}) {}

  wait(seconds: number): this {
    this.time += seconds;
    return this;
  }

  open(): this {
    return this.segment("client", SYN)
      .segment("server", SYN | ACK)
      .segment("client", ACK);
  }

  client(...payload: Part[]): this {
    return this.segment("client", PUSH | ACK, bytes(payload));
  }

  server(...payload: Part[]): this {
    return this.segment("server", PUSH | ACK, bytes(payload));
  }

  close(first: Speaker): this {
    return this.segment(first, FIN | ACK).segment(first === "client" ? "server" : "client", FIN | ACK);
  }

  reset(by: Speaker): this {
    return this.segment(by, RST | ACK);
  }

  segment(speaker: Speaker, flags = ACK, payload: Buffer = Buffer.alloc(0)): this {
    const {
      port = 1883,
      clientPort = 50_000,
      ipv6,
      link = `${"00".repeat(12)}${ipv6 ? "86dd" : "0800"}`,
    } = this.options;
    const isClient = speaker === "client";
    const ports = isClient ? [clientPort, port] : [port, clientPort];
    const acknowledged = flags & ACK ? this.next[isClient ? "server" : "client"] : 0;
    const tcp = bytes(
      be(ports[0]!),
      be(ports[1]!),
      be(this.next[speaker], 4),
      be(acknowledged, 4),
      0x50,
      flags,
      "ffff 0000 0000",
      payload,
    );
    const ip = ipv6
      ? bytes("60000000", be(tcp.length), "06 40", `${"00".repeat(15)}01`.repeat(2))
      : bytes("4500", be(20 + tcp.length), "0000 4000 40 06 0000", "7f000001".repeat(2));
    this.frames.push({ time: this.time, data: bytes(link, ip, tcp) });
    this.next[speaker] = (this.next[speaker] + payload.length + (flags & (SYN | FIN) ? 1 : 0)) % 2 ** 32;
    return this.wait(0.001);
  }
}

function variableInteger(value: number): Buffer {
  return value < 128 ? bytes(value) : bytes((value % 128) | 128, variableInteger(Math.floor(value / 128)));
}

/** After its length: a packet's body, or a list of properties. */
export function counted(...parts: Part[]): Buffer {
  return bytes(variableInteger(bytes(parts).length), parts);
}

export function mqttPacket(firstByte: number, ...body: Part[]): Buffer {
  return bytes(firstByte, counted(body));
}

export function mqttString(text: string): Buffer {
  return bytes(be(Buffer.byteLength(text)), Buffer.from(text));
}
