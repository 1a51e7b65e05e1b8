/** Finds out which protocol a stream carries, and from then on passes everything to that protocol's decoder. */
import type { Story } from "../journal.ts";
import type { End } from "./stream.ts";
import type {
  Carrier,
  Endpoint,
  Recognition,
  Sample,
  StreamDecoder,
  StreamFacts,
  StreamProtocol,
} from "./stream-decoder.ts";

/** A stream that was joined in its middle is given up after so many segments, so that bulk traffic costs little. */
const MAX_MISSES = 64;

export class StreamSniffer implements StreamDecoder, StreamFacts {
  opener: End | undefined = undefined;
  isOpenerRemote = false;
  hasLoss = false;
  carrier: Carrier | undefined = undefined;
  private decoder: StreamDecoder | undefined = undefined;
  private isIgnored = false;
  /** Neither end has sent a byte, or closed. */
  private isUnused = true;
  private misses = 0;
  /** The opener's first bytes, while they are too few to tell. */
  private opening: Buffer | undefined = undefined;

  constructor(
    private readonly protocols: StreamProtocol[],
    readonly ends: [Endpoint, Endpoint],
  ) {}

  /** None, unless what lies below the stream acknowledges them. */
  heard(_end: End): number {
    return 0;
  }

  get story(): Story | undefined {
    return this.decoder?.story;
  }

  get undecoded(): StreamDecoder["undecoded"] {
    return this.decoder?.undecoded;
  }

  opened(by: End): void {
    this.opener = by;
  }

  data(from: End, bytes: Buffer, start: number, stop: number): void {
    if (this.decoder) return this.decoder.data(from, bytes, start, stop);
    this.isUnused = false;
    if (this.isIgnored) return;
    const { opening } = this;
    this.opening = undefined;
    if (!opening || from !== this.opener) return this.identify(from, bytes, start, stop);
    const joined = Buffer.concat([opening, bytes.subarray(start, stop)]);
    this.identify(from, joined, 0, joined.length);
  }

  gap(from: End, length: number): void {
    if (this.decoder) this.decoder.gap(from, length);
    else this.lost();
  }

  lost(): void {
    this.hasLoss = true;
    this.decoder?.lost();
  }

  unheard(end: End): void {
    this.decoder?.unheard?.(end);
  }

  disturbed(): void {
    this.decoder?.disturbed?.();
  }

  closed(by: End, isReset: boolean): void {
    this.decoder?.closed(by, isReset);
    const isByServer = this.opener !== undefined && by !== this.opener;
    const isRefusal = isReset && isByServer && this.isUnused && !this.hasLoss && !this.carrier;
    this.isUnused = false;
    if (!isRefusal) return;
    const server = this.ends[by];
    this.protocols.find((protocol) => protocol.isServer?.(server))?.refused?.(server);
  }

  end(): void {
    this.decoder?.end();
  }

  private identify(from: End, bytes: Buffer, start: number, stop: number): void {
    const { misses } = this;
    const isStart = this.opener !== undefined && misses === 0 && !this.hasLoss;
    const found = this.recognize({ from, bytes, start, stop, isStart, misses });
    if (found === "too short") this.opening = Buffer.from(bytes.subarray(start, stop));
    else if (typeof found === "object") {
      this.decoder = found.decoder;
      this.decoder.data(from, bytes, found.at, stop);
    } else if (found === "ignore" || isStart) this.isIgnored = true;
    else this.isIgnored = ++this.misses >= MAX_MISSES && !this.hasKnownServer();
  }

  private recognize(sample: Sample): Recognition | undefined {
    for (const protocol of this.protocols) {
      const found = protocol.recognize(this, sample);
      if (found) return found;
    }
    return undefined;
  }

  private hasKnownServer(): boolean {
    return this.protocols.some((protocol) => this.ends.some((endpoint) => protocol.isServer?.(endpoint)));
  }
}
