/** What explains a slow or flaky connection: its settings over time, its throughput and its response times. */

export interface SettingChange<Value> {
  frame: number;
  /** In seconds since 1970. */
  time: number;
  value: Value;
}

/** `tx` and `rx` are as the host of an HCI capture sees them, or the Central on the air. */
export interface LinkSettings {
  intervalMs: number;
  /** How many connection events the Peripheral may skip. */
  latency: number;
  timeoutMs: number;
  subrateFactor: number;
  txPhy: string;
  rxPhy: string;
  attMtu: number;
  txOctets: number;
  rxOctets: number;
  /** Of BR/EDR: 0 in active mode. */
  sniffIntervalMs: number;
  keepAliveSeconds: number;
  clientReceiveMaximum: number;
  serverReceiveMaximum: number;
}

export const SETTING_NAMES: Record<keyof LinkSettings, [label: string, unit?: string]> = {
  intervalMs: ["interval", "ms"],
  latency: ["latency"],
  timeoutMs: ["timeout", "ms"],
  subrateFactor: ["subrate factor"],
  txPhy: ["TX PHY"],
  rxPhy: ["RX PHY"],
  attMtu: ["ATT MTU"],
  txOctets: ["TX data length"],
  rxOctets: ["RX data length"],
  sniffIntervalMs: ["sniff interval (0 is active)", "ms"],
  keepAliveSeconds: ["Keep Alive", "s"],
  clientReceiveMaximum: ["the client's Receive Maximum"],
  serverReceiveMaximum: ["the server's Receive Maximum"],
};

export type LinkSeries = { [Name in keyof LinkSettings]?: SettingChange<LinkSettings[Name]>[] };

/** The bytes are those of L2CAP, of audio data or of MQTT, with their own headers. */
export interface Throughput {
  sender: string;
  bytes: number;
  /** From its first packet to its last, taken as at least a second. */
  bytesPerSecond: number;
  peakBytesPerSecond: number;
  /** The longest time between two of its packets, and the frame that ended it. */
  longestPause: { seconds: number; frame: number };
  /** The bytes in each step and in its busiest second, for `seconds` from `start` in seconds since 1970. */
  overTime: { start: number; seconds: number; stepSeconds: number; bytes: number[]; peaks: number[] };
}

export interface ResponseTime {
  /** The request, or for MQTT the answer. */
  packet: string;
  /** Who answered. */
  by?: string;
  count: number;
  minMs: number;
  meanMs: number;
  maxMs: number;
  /** Of the slowest answer. */
  slowestFrame: number;
}

export interface LinkSummary {
  series: LinkSeries;
  /** A series that is too long keeps its start and its latest value. */
  changesLeftOut: number;
  throughput: Throughput[];
  /** The slowest first. */
  responseTimes: ResponseTime[];
}

interface Clock {
  frame: number;
  time: number;
}

const MAX_CHANGES = 200;
const RESOLUTION_SECONDS = 1e-6;
const MAX_STEPS = 120;
const MAX_KINDS_OF_REQUEST = 40;

export class LinkMetrics {
  private readonly series: LinkSeries = {};
  private changesLeftOut = 0;
  private readonly flows = new Map<string, Flow>();
  private readonly timings: (Omit<ResponseTime, "meanMs"> & { totalMs: number })[] = [];

  constructor(private readonly clock: Clock) {}

  set<Name extends keyof LinkSettings>(name: Name, value: LinkSettings[Name] | undefined): void {
    if (value === undefined) return;
    const changes: SettingChange<unknown>[] = this.series[name] ?? [];
    if (changes.at(-1)?.value === value) return;
    if (changes.length === MAX_CHANGES) {
      changes.pop();
      this.changesLeftOut++;
    }
    changes.push({ frame: this.clock.frame, time: this.clock.time, value });
    Object.assign(this.series, { [name]: changes });
  }

  /** It runs for every packet. */
  carried(sender: string, bytes: number): void {
    let flow = this.flows.get(sender);
    if (!flow) {
      flow = new Flow(sender, this.clock);
      this.flows.set(sender, flow);
    }
    flow.add(bytes);
  }

  /** @param asked the time of the request that the frame being read answers */
  answered(packet: string, by: string | undefined, asked: number): void {
    const { frame, time } = this.clock;
    const ms = 1000 * (time - asked);
    // The clock was set back.
    if (ms < 0) return;
    const timing = this.timings.find((known) => known.packet === packet && known.by === by);
    if (timing) {
      timing.count++;
      timing.totalMs += ms;
      timing.minMs = Math.min(timing.minMs, ms);
      if (ms > timing.maxMs) timing.slowestFrame = frame;
      timing.maxMs = Math.max(timing.maxMs, ms);
    } else if (this.timings.length < MAX_KINDS_OF_REQUEST)
      this.timings.push({ packet, by, count: 1, minMs: ms, maxMs: ms, totalMs: ms, slowestFrame: frame });
  }

  summary(): LinkSummary {
    const responseTimes = this.timings.map(({ totalMs, minMs, maxMs, ...timing }) => ({
      ...timing,
      minMs: rounded(minMs),
      meanMs: rounded(totalMs / timing.count),
      maxMs: rounded(maxMs),
    }));
    return {
      series: this.series,
      changesLeftOut: this.changesLeftOut,
      throughput: [...this.flows.values()].map((flow) => flow.summary()),
      responseTimes: responseTimes.sort((a, b) => b.maxMs - a.maxMs),
    };
  }
}

/** What one side sends. Steps grow longer as the connection goes on, so that they stay few. */
class Flow {
  // A field that begins as a whole number has V8 optimize its users again at the first fraction.
  private readonly start: number = Number.NaN;
  private latest = Number.NaN;
  private pause = Number.MIN_VALUE;
  private pauseFrame: number;
  /** The second since `start` that is being counted. */
  private second = 0;
  private bytesInSecond = 0;
  private stepSeconds = 1;
  private steps: number[] = [];
  private peaks: number[] = [];

  constructor(
    readonly sender: string,
    private readonly clock: Clock,
  ) {
    this.start = this.latest = clock.time;
    this.pauseFrame = clock.frame;
  }

  add(bytes: number): void {
    const { time } = this.clock;
    const waited = time - this.latest;
    // Times have the noise of rounding, which makes no pause the longest.
    if (waited > this.pause + RESOLUTION_SECONDS) {
      this.pause = waited;
      this.pauseFrame = this.clock.frame;
    }
    if (time > this.latest) this.latest = time;
    if (time - this.start >= this.second + 1 && Number.isFinite(time)) {
      this.closeSecond();
      this.second = Math.floor(time - this.start);
    }
    this.bytesInSecond += bytes;
  }

  summary(): Throughput {
    this.closeSecond();
    const { sender, start, stepSeconds, steps, peaks } = this;
    const bytes = steps.reduce((sum, step) => sum + step, 0);
    return {
      sender,
      bytes,
      bytesPerSecond: rounded(bytes / Math.max(1, this.latest - start)),
      peakBytesPerSecond: Math.max(...peaks),
      longestPause: { seconds: rounded(this.pause), frame: this.pauseFrame },
      overTime: { start, seconds: this.second + 1, stepSeconds, bytes: steps, peaks },
    };
  }

  private closeSecond(): void {
    while (this.second >= MAX_STEPS * this.stepSeconds) {
      this.steps = inPairs(this.steps, (a, b) => a + b);
      this.peaks = inPairs(this.peaks, Math.max);
      this.stepSeconds *= 2;
    }
    const step = Math.floor(this.second / this.stepSeconds);
    while (this.steps.length <= step) {
      this.steps.push(0);
      this.peaks.push(0);
    }
    this.steps[step]! += this.bytesInSecond;
    this.peaks[step] = Math.max(this.peaks[step]!, this.bytesInSecond);
    this.bytesInSecond = 0;
  }
}

function inPairs(values: number[], join: (a: number, b: number) => number): number[] {
  const joined: number[] = [];
  for (let at = 0; at < values.length; at += 2) joined.push(join(values[at]!, values[at + 1] ?? 0));
  return joined;
}

function rounded(value: number): number {
  return Math.round(1000 * value) / 1000;
}
