import * as z from "zod";
import { hex } from "../../protocols/field.ts";
import type { Audience } from "../../services/audience.ts";
import type { CitedCode, ErrorExplanation, ErrorReading } from "../../services/explain-error.ts";
import { joined, noteLines } from "../../services/wording.ts";
import { defineTool } from "../tool.ts";
import { quotation } from "./packet-text.ts";

export const explainError = defineTool({
  name: "explain_error",
  title: "Explain an error",
  description:
    "Explains a Bluetooth or MQTT error of any stack: the code underneath, its clause, causes, what to capture.",
  effect: "read",
  input: z.object({
    code: z.string().trim().min(1).max(20_000).describe("A number, name or log lines: status=133"),
    stack: z.string().max(100).optional().describe("As android, ios, zephyr, att"),
  }),
  command: { name: "error", positional: ["code"] },
  examples: [{ code: "status=133" }, { code: "574", stack: "nimble" }, { code: "le-connection-abort-by-local" }],
  run: async ({ code, stack }, context) =>
    (await import("../../services/explain-error.ts")).explainError(context, code, stack),
  render: renderExplanation,
});

function renderExplanation({ readings, inFull, left, notes }: ErrorExplanation, audience: Audience): string {
  const others = readings.slice(inFull).map((reading) => `- ${headline(reading)}`);
  return joined(
    [
      noteLines(notes),
      readings.length > 1 &&
        audience.hint(
          `${readings.length + left} readings, the likeliest first. Giving \`stack\`, or the whole line, narrows them.`,
        ),
      ...readings.slice(0, inFull).map((reading) => readingText(reading, audience)),
      others.length > 0 && joined(["Also:", ...others, left > 0 && `- and ${left} more`]),
    ],
    "\n\n",
  );
}

function headline({ stack, kind, value, name }: ErrorReading): string {
  const number = value === undefined ? "" : value < 0 ? ` ${value}` : ` ${value} (${hex(value)})`;
  return `${stack} ${kind}${number}: ${name}`;
}

function readingText(reading: ErrorReading, audience: Audience): string {
  const { stack, underneath, oftenBehind, causes, next } = reading;
  return joined([
    audience.heading(2, headline(reading)),
    underneath && (underneath.protocol === stack ? underneath.clause.text : `Underneath: ${codeText(underneath)}`),
    underneath && quotation([underneath.clause]),
    causes && `Usual causes: ${causes}`,
    oftenBehind.length > 0 && `Often behind it, though only a capture tells: ${oftenBehind.map(codeText).join("; ")}`,
    audience.hint(next),
  ]);
}

function codeText({ protocol, code, name, clause }: CitedCode): string {
  return `${protocol} ${hex(code)} ${name} (${clause.text})`;
}
