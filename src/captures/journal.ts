/** What an analysis notes down while a capture streams past. All of it is bounded. */
import type { Reference } from "../protocols/reference.ts";
import { Coverage, type Standing } from "./coverage.ts";
import { LinkMetrics } from "./link-metrics.ts";

/** Worst first. A violation breaks a specification; an error is a failure that keeps to it. */
export const SEVERITIES = ["violation", "error", "warning", "note"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Finding {
  severity: Severity;
  /** Of the first time that it happened. */
  text: string;
  /** Of its first frame, in seconds since 1970. */
  time: number;
  /** The first few frames in which it shows. */
  frames: number[];
  /** Frames that explain the first, such as the request that failed. */
  related: number[];
  count: number;
  connections: number[];
  references: Reference[];
  /** Where versions differ: the words of its first reference that the text rests on, and the text for a version without them. */
  restsOn?: { words: string; otherwise: string };
}

export type Remark = Pick<Finding, "severity" | "text" | "references" | "restsOn">;

export interface Revision {
  /** The text of a finding that was provisional. Without it the remark came late, as that of an unanswered request. */
  replaces?: string;
  /** Nothing if the finding is withdrawn. */
  remark?: Remark;
}

/** By frame: what only later frames show. A list of packets does not read ahead, and learns it from an analysis. */
export type Hindsight = Map<number, Revision[]>;

export interface Details {
  /** Findings with the same key are one that happened again. By default, the text. */
  key?: string;
  /** By default, those of the frame being read. */
  frame?: number;
  time?: number;
  related?: number[];
  restsOn?: Finding["restsOn"];
}

/** A finding that rests on a packet's not being there. What becomes of it is settled when the capture ends. */
export class Inference {
  isCorroborated = false;
  /** What a list of packets says until then. */
  provisional: Remark | undefined = undefined;

  constructor(
    readonly remark: Remark,
    readonly details: Details,
    readonly story: Story | undefined,
  ) {}

  /** What came later shows that the packet was never sent, and is not just left out of the capture. */
  corroborate(): void {
    this.isCorroborated = true;
  }
}

/** An argument of the capture tools, for lack of which some traffic is not judged. */
export type Need = "keys" | "keylog" | "mqtt_version";

export interface Peer {
  address: string;
  name?: string;
  role: string;
}

const MAX_FINDINGS_OF_A_SEVERITY = 250;
/** Of one finding. Its count goes on. */
const MAX_FRAMES = 8;
/** The first connections are kept, and as many again that have a finding. */
const MAX_STORIES = 100;
/** Later connections are not measured, which keeps thousands of open ones small. */
const MAX_MEASURED = 1000;
/** Of one story: about what fits in its share of an answer. */
const MAX_STEPS = 14;
const MAX_PEERS = 2000;
const MAX_NOTES = 20;
const MAX_INFERENCES = 5000;
const MAX_REVISED_FRAMES = 2 * MAX_INFERENCES;
const CAVEAT = "Frames missing from the capture would look the same.";

export class Journal {
  /** Nobody will look at the packets themselves. */
  skims = false;
  /** The frame being read, and its time in seconds. */
  frame = 0;
  time = 0;
  /** All frames have been read. */
  hasEnded = false;
  readonly coverage = new Coverage();
  /** How many inferences the capture's gaps, or the lack of room, have kept from being findings. */
  withheld = 0;
  readonly findings = new Map<string, Finding>();
  /** Occurrences for which there was no room. */
  readonly unlisted: Record<Severity, number> = { violation: 0, error: 0, warning: 0, note: 0 };
  readonly stories = new Set<Story>();
  connections = 0;
  readonly peers = new Map<string, Peer>();
  /** What the capture holds that is not decoded or not judged. */
  readonly notes = new Set<string>();
  readonly needs = new Set<Need>();
  /** Unless it skims: the findings of the packet being read, each in its own words even where it joins an earlier one. */
  readonly latest: Remark[] = [];
  readonly hindsight: Hindsight = new Map();
  private readonly listed: Record<Severity, number> = { violation: 0, error: 0, warning: 0, note: 0 };
  private readonly inferences: Inference[] = [];
  private readonly excused = new WeakMap<Finding, number>();

  report(severity: Severity, text: string, references: Reference[], details: Details = {}, story?: Story): Finding {
    const { frame = this.frame, restsOn } = details;
    const remark = restsOn ? { severity, text, references, restsOn } : { severity, text, references };
    if (this.isPast(frame)) this.revise(frame, { remark });
    else if (!this.skims && this.latest.length < MAX_FRAMES) this.latest.push(remark);
    return this.record(remark, details, story);
  }

  private record(remark: Remark, details: Details, story: Story | undefined): Finding {
    const { severity, text } = remark;
    const { frame = this.frame, time = this.time, related = [] } = details;
    const key = `${severity} ${details.key ?? text}`;
    let finding = this.findings.get(key);
    if (!finding) {
      finding = { ...remark, time, frames: [], related, count: 0, connections: [] };
      if (this.listed[severity]++ < MAX_FINDINGS_OF_A_SEVERITY) this.findings.set(key, finding);
      else this.unlisted[severity]++;
    }
    finding.severity = severity;
    finding.count++;
    addFew(finding.frames, frame);
    if (story && addFew(finding.connections, story.id) && this.stories.size < 2 * MAX_STORIES) this.stories.add(story);
    return finding;
  }

  /** As `report`, for what is concluded from a packet's absence. */
  infer(severity: Severity, text: string, references: Reference[], details: Details = {}, story?: Story): Inference {
    const { frame = this.frame, time = this.time } = details;
    const inference = new Inference({ severity, text, references }, { ...details, frame, time }, story);
    if (this.inferences.length >= MAX_INFERENCES) {
      this.withheld++;
      return inference;
    }
    this.inferences.push(inference);
    // A list of packets does not read ahead, and so cannot know more than this.
    if (!this.isPast(frame) && this.standingOf(inference) !== "withheld") {
      inference.provisional = doubted(inference.remark);
      if (!this.skims) this.latest.push(inference.provisional);
    }
    return inference;
  }

  /** The capture has ended, and all that it lacks is known. */
  settle(): void {
    for (const inference of this.inferences.splice(0)) {
      const { remark, details, story } = inference;
      const replaces = inference.provisional?.text;
      const standing = this.standingOf(inference);
      if (standing === "withheld") {
        this.withheld++;
        if (replaces) this.revise(details.frame!, { replaces });
        continue;
      }
      const needsCaveat = standing === "doubtful" && (isAccusation(remark) || this.coverage.mayLack(story));
      const { restsOn } = details;
      const settled = { ...(needsCaveat ? doubted(remark) : remark), ...(restsOn && { restsOn }) };
      this.revise(details.frame!, { replaces, remark: settled });
      this.record(settled, details, story);
    }
  }

  private isPast(frame: number): boolean {
    return this.hasEnded || frame !== this.frame;
  }

  private revise(frame: number, revision: Revision): void {
    const revisions = this.hindsight.get(frame);
    if (revisions) addFew(revisions, revision);
    else if (this.hindsight.size < MAX_REVISED_FRAMES) this.hindsight.set(frame, [revision]);
  }

  private standingOf({ remark, isCorroborated, story }: Inference): Standing {
    return this.coverage.standingOf(remark.severity === "violation", isCorroborated, story);
  }

  /** One occurrence has turned out harmless. When all have, the finding is only a note. */
  excuse(finding: Finding): void {
    const excused = (this.excused.get(finding) ?? 0) + 1;
    this.excused.set(finding, excused);
    if (excused === finding.count) finding.severity = "note";
  }

  open(label: string): Story {
    const story = new Story(this, ++this.connections, label);
    if (story.id <= MAX_STORIES) this.stories.add(story);
    return story;
  }

  meet(address: string, role: string, name?: string): void {
    const known = this.peers.get(address);
    // A device that takes part matters more than the thousands that were only heard.
    const isHeard = role === HEARD;
    if (known) {
      known.name = name ?? known.name;
      if (!isHeard) known.role = role;
    } else if (this.peers.size < (isHeard ? MAX_PEERS : 2 * MAX_PEERS))
      this.peers.set(address, { address, name, role });
  }

  note(text: string): void {
    if (this.notes.size < MAX_NOTES) this.notes.add(text);
  }
}

export const HEARD = "heard";

function isAccusation({ severity }: Remark): boolean {
  return severity === "violation" || severity === "error";
}

function doubted(remark: Remark): Remark {
  return { ...remark, severity: isAccusation(remark) ? "warning" : remark.severity, text: `${remark.text} ${CAVEAT}` };
}

function addFew<Item>(list: Item[], item: Item): boolean {
  return list.length < MAX_FRAMES && !list.includes(item) && list.push(item) > 0;
}

/** A link of a short list, which takes a quarter of a Map's memory in each of thousands of connections. */
interface Tally {
  kind: string;
  count: number;
  next: Tally | undefined;
}

/** The course of one connection. */
export class Story {
  readonly firstFrame: number;
  lastFrame: number;
  steps: string[] = [];
  stepsLeftOut = 0;
  ending: string | undefined = undefined;
  readonly metrics: LinkMetrics | undefined;
  private firstTally: Tally | undefined = undefined;

  constructor(
    readonly journal: Journal,
    readonly id: number,
    public label: string,
  ) {
    this.firstFrame = journal.frame;
    this.lastFrame = journal.frame;
    this.metrics = id <= MAX_MEASURED ? new LinkMetrics(journal) : undefined;
  }

  tell(step: string): void {
    if (this.steps.includes(step)) return;
    // `push` would leave room for 16 more, in each of thousands of connections.
    if (this.steps.length < MAX_STEPS) this.steps = this.steps.concat(step);
    else this.stepsLeftOut++;
  }

  /** @param kind one of a fixed few */
  count(kind: string): void {
    this.firstTally ??= { kind, count: 0, next: undefined };
    let tally = this.firstTally;
    while (tally.kind !== kind) {
      tally.next ??= { kind, count: 0, next: undefined };
      tally = tally.next;
    }
    tally.count++;
  }

  *tallies(): Iterable<Pick<Tally, "kind" | "count">> {
    for (let tally = this.firstTally; tally; tally = tally.next) yield tally;
  }

  /** The frame being read belongs to it. */
  touch(): void {
    this.lastFrame = this.journal.frame;
  }

  report(severity: Severity, text: string, references: Reference[], details?: Details): Finding {
    return this.journal.report(severity, text, references, details, this);
  }

  infer(severity: Severity, text: string, references: Reference[], details?: Details): Inference {
    return this.journal.infer(severity, text, references, details, this);
  }
}

export function seconds(duration: number): string {
  return `${duration.toFixed(duration < 100 ? 1 : 0)} s`;
}

export function milliseconds(duration: number): string {
  return `${Math.round(1000 * duration)} ms`;
}
