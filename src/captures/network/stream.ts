/** Puts one direction of a TCP connection back in order. Sequence numbers wrap, so they are compared as 32-bit differences. */

/** 0 is the end that sent the first segment in the capture. */
export type End = 0 | 1;

export interface Receiver {
  data(from: End, bytes: Buffer, start: number, end: number): void;
  /** So many bytes are not in the capture. */
  gap(from: End, length: number): void;
}

/** Shared by all streams, to bound what waits for a missing segment. */
export interface Budget {
  bytes: number;
}

interface Held {
  sequence: number;
  bytes: Buffer;
  missing: number;
}

const NONE_HELD: Held[] = [];
const MAX_HELD_SEGMENTS = 2048;
/** An acknowledgement further ahead than any window is not about this stream. */
const MAX_WINDOW = 1 << 26;

export class Stream {
  /** The sequence number that is due. */
  private next: number | undefined = undefined;
  private first = 0;
  /** How far the other side has acknowledged. */
  private acknowledged: number | undefined = undefined;
  /** The sequence number of its FIN. */
  private finish: number | undefined = undefined;
  /** One empty list serves all streams that have never had to wait. */
  private held = NONE_HELD;

  constructor(
    private readonly receiver: Receiver,
    private readonly from: End,
    private readonly budget: Budget,
  ) {}

  /** How many of its bytes the other side has acknowledged. */
  get heard(): number {
    return this.acknowledged === undefined ? 0 : (this.acknowledged - this.first) | 0;
  }

  get isFinished(): boolean {
    return this.finish !== undefined && this.hasReached(this.finish);
  }

  /** False for the same SYN again. */
  isRestartedBy(sequence: number): boolean {
    return this.next !== undefined && this.first !== ((sequence + 1) | 0);
  }

  /** @returns whether it begins further on than the other side had acknowledged */
  begin(sequence: number): boolean {
    if (this.next !== undefined) return false;
    this.next = this.first = sequence;
    const skipped = this.acknowledged ? (sequence - this.acknowledged) | 0 : 0;
    return skipped > 0 && skipped < MAX_WINDOW;
  }

  finishAt(sequence: number): void {
    this.finish = sequence;
  }

  /** @returns whether the other side has received bytes that the capture has not shown */
  acknowledge(sequence: number): boolean {
    const before = this.acknowledged;
    this.acknowledged = sequence;
    if (this.next === undefined) return before !== undefined && before !== sequence;
    // What has been acknowledged will not be sent again.
    while (this.held.length > 0 && this.isAcknowledged(this.held[0]!.sequence)) this.skipToHeld();
    return this.skips(sequence);
  }

  /** Whether that number lies beyond bytes, or a FIN (which counts as one), that the capture has not shown. */
  skips(sequence: number): boolean {
    const ahead = this.next === undefined ? 0 : (sequence - this.next) | 0;
    return ahead > Number(this.finish !== undefined) && ahead < MAX_WINDOW;
  }

  accept(sequence: number, bytes: Buffer, start: number, end: number, missing: number): void {
    if (this.hasReached(sequence)) {
      this.deliver(sequence, bytes, start, end, missing);
      if (this.held.length > 0) this.drain();
      return;
    }
    if (this.held === NONE_HELD) this.held = [];
    const { held, budget } = this;
    const position = 1 + held.findLastIndex((other) => ((other.sequence - sequence) | 0) <= 0);
    held.splice(position, 0, { sequence, bytes: Buffer.from(bytes.subarray(start, end)), missing });
    budget.bytes -= end - start;
    while (held[0] && (this.isAcknowledged(held[0].sequence) || budget.bytes < 0 || held.length > MAX_HELD_SEGMENTS))
      this.skipToHeld();
  }

  /** No more will come. */
  flush(): void {
    while (this.held.length > 0) this.skipToHeld();
  }

  private hasReached(sequence: number): boolean {
    return ((sequence - this.next!) | 0) <= 0;
  }

  private isAcknowledged(sequence: number): boolean {
    const beyond = (this.acknowledged! - sequence) | 0;
    return this.acknowledged !== undefined && beyond >= 0 && beyond < MAX_WINDOW;
  }

  private skipToHeld(): void {
    const { sequence } = this.held[0]!;
    this.receiver.gap(this.from, (sequence - this.next!) | 0);
    this.next = sequence;
    this.drain();
  }

  private drain(): void {
    while (this.held[0] && this.hasReached(this.held[0].sequence)) {
      const { sequence, bytes, missing } = this.held.shift()!;
      this.budget.bytes += bytes.length;
      this.deliver(sequence, bytes, 0, bytes.length, missing);
    }
  }

  private deliver(sequence: number, bytes: Buffer, start: number, end: number, missing: number): void {
    const seen = (this.next! - sequence) | 0;
    const fresh = end - start + missing - seen;
    if (fresh <= 0) return;
    this.next = (this.next! + fresh) | 0;
    if (start + seen < end) this.receiver.data(this.from, bytes, start + seen, end);
    if (missing > 0) this.receiver.gap(this.from, Math.min(missing, fresh));
  }
}
