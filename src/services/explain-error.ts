/** Explains an error code, name or log line: the protocol's code underneath, its clause, its causes, and what to capture. */
import { SpecwireError } from "../model/errors.ts";
import { causeInCall } from "../protocols/errors/call-causes.ts";
import { interpretError } from "../protocols/errors/interpret.ts";
import { numbersIn } from "../protocols/errors/pasted-error.ts";
import { PROTOCOLS } from "../protocols/errors/protocol-errors.ts";
import { meaningOf, type ProtocolMeaning, type Reading } from "../protocols/errors/readings.ts";
import { CAPTURE_MQTT } from "../protocols/errors/stacks/mqtt.ts";
import { audienceOf } from "./audience.ts";
import { type Clause, Clauses } from "./clauses.ts";
import type { Call } from "./runtime.ts";
import { shortened } from "./wording.ts";

export interface CitedCode {
  /** "HCI", "MQTT 5.0" */
  protocol: string;
  code: number;
  name: string;
  clause: Clause;
}

export interface ErrorReading {
  /** The stack, or the protocol if the code is the protocol's own. */
  stack: string;
  /** Which of the stack's numberings, as in "GATT status". */
  kind: string;
  value?: number;
  name: string;
  /** The protocol's code that it stands for. */
  underneath?: CitedCode;
  /** Codes that often lie behind it. Only a capture tells which. */
  oftenBehind: CitedCode[];
  causes?: string;
  next: string;
}

export interface ErrorExplanation {
  /** The likeliest first. */
  readings: ErrorReading[];
  /** How many of them the text explains in full. */
  inFull: number;
  /** How many more there are. */
  left: number;
  notes: string[];
}

const MAX_READINGS = 16;
/** Those after them are listed, without a quotation. */
const READINGS_IN_FULL = 3;
const CAPTURE_BLUETOOTH =
  "record HCI on either side (`btmon -w FILE`, Android's snoop log, PacketLogger), or use a sniffer";

export async function explainError(call: Call, code: string, stack?: string): Promise<ErrorExplanation> {
  const all = interpretError(code, stack);
  if (all.length === 0) throw notKnown(code);
  const found = all.slice(0, audienceOf(call).most(MAX_READINGS)).map(({ reading, line }) => ({
    reading,
    inCall: causeInCall(reading.error.name, line),
    underneath: meaningOf(reading.error.is, line),
    behind: (reading.error.often ?? []).flatMap((one) => meaningOf(one) ?? []),
  }));
  const references = found
    .flatMap(({ underneath, behind }) => [underneath ?? [], behind].flat())
    .map(({ reference }) => reference);
  const clauses = await Clauses.for(call, references);
  const cite = ({ protocol, code, name, reference }: ProtocolMeaning, quotes: boolean): CitedCode => ({
    protocol: PROTOCOLS[protocol].name,
    code,
    name,
    clause: clauses.of(reference, quotes),
  });
  const readings = found.map(({ reading, inCall, underneath, behind }, position) => {
    const { source, error } = reading;
    const protocol = underneath && PROTOCOLS[underneath.protocol];
    return {
      stack: source?.stack.name ?? protocol!.name,
      kind: source?.table.kind ?? protocol!.kind,
      value: error.value,
      name: error.name,
      underneath: underneath && cite(underneath, position < READINGS_IN_FULL),
      oftenBehind: behind.map((meaning) => cite(meaning, false)),
      causes: [inCall, error.cause ?? underneath?.hint].filter(Boolean).join(" ") || undefined,
      next: nextStep(reading, underneath ?? behind[0]),
    };
  });
  return {
    readings,
    inFull: Math.min(READINGS_IN_FULL, readings.length),
    left: all.length - readings.length,
    notes: clauses.notes,
  };
}

function nextStep({ source, error }: Reading, meaning?: ProtocolMeaning): string {
  if (error.isLocal)
    return "It arises on this side, so look at the call and the stack's log before you capture anything.";
  const protocol = meaning && PROTOCOLS[meaning.protocol];
  const how = source?.stack.capture ?? (protocol?.technology === "mqtt" ? CAPTURE_MQTT : CAPTURE_BLUETOOTH);
  return `To see more, ${how}. Then give it to analyze_capture, and look at ${protocol?.lookAt ?? "the last packets before the failure"}.`;
}

function notKnown(code: string): SpecwireError {
  const numbers = numbersIn(code);
  const problem =
    numbers.length > 0 && numbers.every((number) => number === 0)
      ? "0 means success, or that no reason was given."
      : `No error that specwire knows is in ${JSON.stringify(shortened(code, 100))}.`;
  const remedy =
    "Give the line with the failing code, and its `stack`. A service's or vendor's own codes are in its specification: try lookup_spec.";
  return new SpecwireError("not_found", problem, remedy);
}
