/** The conformance run: choose a prefix, run the checks, and quote the clause of each result. */
import { randomBytes } from "node:crypto";
import { VERDICTS, type Verdict } from "../../broker/conformance/check.ts";
import { checksOf, untestedIn } from "../../broker/conformance/checks/index.ts";
import { labelAt, type Result, resultsOf } from "../../broker/conformance/results.ts";
import { runChecks } from "../../broker/conformance/run.ts";
import { openBrokerStream } from "../../broker/transport.ts";
import type { Broker } from "../../model/broker.ts";
import { SpecwireError } from "../../model/errors.ts";
import type { Settings } from "../../model/settings.ts";
import { quoted } from "../../protocols/field.ts";
import { parseLabel } from "../../protocols/mqtt/labels.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";
import { filterMatches, hasWildcard } from "../../protocols/mqtt/wire/topics.ts";
import { type Clause, Clauses } from "../clauses.ts";
import type { Call } from "../runtime.ts";
import { count, someOf } from "../wording.ts";
import { brokerNamed } from "./access.ts";

export interface CheckRequest {
  version: MqttVersion;
  broker?: string;
  /** The topic below which the run makes its own. */
  prefix?: string;
  labels?: string;
  strict?: boolean;
}

export type BrokerResult = Omit<Result, "reference"> & { clause: Clause };

export interface BrokerReport {
  broker: string;
  version: MqttVersion;
  prefix: string;
  seconds: number;
  /** Only some labels were asked for. */
  isSelection: boolean;
  /** False if the broker stopped serving some checks, or something of the run's is left on it. */
  isComplete: boolean;
  counts: Record<Verdict, number>;
  results: BrokerResult[];
  notes: string[];
}

const MAX_NAMED_LEFTOVERS = 20;
/** How long the end of the process waits for a run to remove its traces. */
const CLEAN_UP_MS = 45_000;

/** Ends the runs in progress when the runtime closes. */
class Runs {
  readonly lastReports = new Map<Broker, BrokerReport>();
  readonly closing = new AbortController();
  readonly running = new Set<Promise<unknown>>();
  readonly closeMs = CLEAN_UP_MS;

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.running);
  }
}

export async function checkBroker(request: CheckRequest, call: Call): Promise<BrokerReport> {
  const { version, strict: isStrict = false } = request;
  const broker = brokerNamed(call.settings, request.broker);
  const prefix = prefixFor(call.settings, request.prefix);
  const wanted = request.labels === undefined ? undefined : labelsOf(request.labels, version);
  const checks = checksOf(version).filter(
    ({ places }) => !wanted || places[version].some((place) => wanted.includes(labelAt(place))),
  );

  const began = performance.now();
  const runs = call.longLived.get(Runs);
  const running = runChecks(
    {
      version,
      prefix,
      isStrict,
      credentials: broker.credentials,
      isWebSocket: broker.scheme.startsWith("ws"),
      open: (signal) => openBrokerStream(broker, signal),
    },
    checks,
    {
      signal: AbortSignal.any([call.signal, runs.closing.signal]),
      progress: (done, total) => call.progress({ share: done / total, message: `${done} of ${total} checks` }),
    },
  );
  runs.running.add(running);
  const { attempts, leftBehind, denial } = await running.finally(() => runs.running.delete(running));
  const seconds = Math.round((performance.now() - began) / 100) / 10;

  const results = resultsOf(version, attempts).filter(({ label }) => !wanted || wanted.includes(label));
  const clauses = await Clauses.for(
    call,
    results.map(({ reference }) => reference),
  );
  const unserved = attempts.filter(({ verdict, cause }) => verdict === "not tested" && cause === "crowded").length;
  const tally = (wanted: Verdict): number => results.filter(({ verdict }) => verdict === wanted).length;
  const report: BrokerReport = {
    broker: broker.url,
    version,
    prefix,
    seconds,
    isSelection: wanted !== undefined,
    isComplete: unserved + leftBehind.length === 0,
    counts: Object.fromEntries(VERDICTS.map((verdict) => [verdict, tally(verdict)])) as Record<Verdict, number>,
    results: results.map(({ reference, ...result }) => ({ ...result, clause: clauses.of(reference, true) })),
    notes: [
      denial && `${denial} Give a \`prefix\` that the account may publish and subscribe below.`,
      unserved > 0 &&
        `The broker closed or refused the connections of ${count(unserved, "check")}, also one at a time.`,
      leftBehind.length > 0 && `Could not be removed: ${someOf(leftBehind, MAX_NAMED_LEFTOVERS)}.`,
      ...clauses.notes,
    ].filter((note): note is string => Boolean(note)),
  };
  runs.lastReports.set(broker, report);
  return report;
}

export function lastReport(name: string | undefined, { longLived, settings }: Call): BrokerReport {
  const report = longLived.get(Runs).lastReports.get(brokerNamed(settings, name));
  if (report) return report;
  throw new SpecwireError("not_found", "This broker has not been checked yet.", "Start a run.");
}

/** A level that no device uses, below which every topic may be published to. */
function prefixFor({ allowPublish, isUsersOwnAct }: Settings, given: string | undefined): string {
  if (given !== undefined && (hasWildcard(given) || /^\$|\0/.test(given)))
    throw new SpecwireError("bad_input", `${quoted(given)} is no prefix.`, "Give a topic without +, # or a leading $.");
  const own = `specwire-check-${randomBytes(4).toString("hex")}`;
  const below = (parent: string): string => (parent === "" ? own : `${parent.replace(/\/$/, "")}/${own}`);
  const subtrees = allowPublish.filter((filter) => filter.endsWith("#") && !filter.startsWith("$"));
  const prefix = below(given ?? subtrees[0]?.slice(0, -1).replaceAll("+", own) ?? "");
  if (isUsersOwnAct || subtrees.some((filter) => filterMatches(filter, prefix))) return prefix;
  throw new SpecwireError(
    "bad_input",
    `The run publishes below a prefix, and --allow-publish (${allowPublish.join(", ") || "none was given"}) ` +
      `${given === undefined ? "has no filter that ends in #" : `does not cover all below ${quoted(given)}`}. Nothing was sent.`,
    "Only the user can allow it, by starting specwire with --allow-publish 'test/#' or the like.",
  );
}

function labelsOf(typed: string, version: MqttVersion): string[] {
  const places = [
    ...checksOf(version).flatMap(({ places }) => places[version]),
    ...untestedIn(version).map(([place]) => place),
  ];
  const known = new Set(places.map(labelAt));
  return typed
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map((word) => {
      const label = [`§${word.replace("§", "")}`, parseLabel(word)].find((label) => label && known.has(label));
      if (label) return label;
      const remedy = "Give labels such as MQTT-3.1.2-3, or a § from an earlier run. They differ between the versions.";
      throw new SpecwireError("not_found", `The run of MQTT ${version} has no ${quoted(word)}.`, remedy);
    });
}
