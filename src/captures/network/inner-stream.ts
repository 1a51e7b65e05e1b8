import type { End } from "./stream.ts";
import type { Carrier, StreamFacts, StreamProtocol } from "./stream-decoder.ts";
import { StreamSniffer } from "./stream-sniffer.ts";

/** The bytes that one protocol carries for another: the plain text of TLS, or the payload of WebSocket. */
export class InnerStream extends StreamSniffer {
  /** For each end, how many bytes of the outer stream it took to bring the first inner one. */
  private readonly firstEnds: (number | undefined)[] = [];

  /** @param opener the end that speaks first, if the inner stream is seen from its start */
  constructor(
    protocols: StreamProtocol[],
    private readonly outer: StreamFacts,
    carrier: Carrier,
    opener: End | undefined,
  ) {
    super(protocols, outer.ends);
    this.isOpenerRemote = outer.isOpenerRemote;
    this.carrier = carrier;
    if (opener !== undefined) this.opened(opener);
  }

  /** Rules ask only whether anything has been heard, so this counts no further than one byte. */
  override heard(end: End): number {
    return Number(this.outer.heard(end) >= (this.firstEnds[end] ?? Number.POSITIVE_INFINITY));
  }

  /** @param outerBytes how many the end has sent on the outer stream by now */
  pass(from: End, bytes: Buffer, outerBytes: number): void {
    if (bytes.length === 0) return;
    this.firstEnds[from] ??= outerBytes;
    this.data(from, bytes, 0, bytes.length);
  }

  /** An unknown number of bytes is missing here. */
  interrupt(from: End): void {
    this.gap(from, Number.MAX_SAFE_INTEGER);
  }
}
