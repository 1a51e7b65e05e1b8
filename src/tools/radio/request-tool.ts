import * as z from "zod";
import { SpecwireError } from "../../model/errors.ts";
import { shortUuid } from "../../protocols/bluetooth/assigned-numbers/uuid.ts";
import { refusalIn } from "../../protocols/bluetooth/gatt/faults.ts";
import { decodeGattValue, explainGattValue } from "../../protocols/bluetooth/gatt/values.ts";
import { shortForm } from "../../radio/bluez/names.ts";
import { cite } from "../../services/radio/citations.ts";
import { type Answer, type Exchange, exchange, fileContent } from "../../services/radio/request.ts";
import type { Runtime } from "../../services/runtime.ts";
import { defineTool } from "../tool.ts";
import { characteristicInput } from "./declare.ts";
import { asText, attributeView, encodeValue } from "./gatt-values.ts";

/** Beyond so many values, only those that answer the request are decoded. */
const MAX_DECODED = 500;
/** Arguments that are blank count as not given, so a line's end has to be named. */
const LINE_ENDS = { none: "", lf: "\n", cr: "\r", crlf: "\r\n" };

export const requestTool = defineTool({
  name: "bt_ble_request",
  title: "Write and await the answer",
  description:
    "Subscribes, writes a value or a file in chunks, and gathers the answer until the device falls quiet. For control points and UART consoles.",
  effect: "destroy",
  input: characteristicInput.extend({
    value: z.string().optional().describe("As value_type says"),
    value_type: z.enum(["hex", "string"]).default("hex").describe("Of value and until; string is UTF-8"),
    line_end: z.enum(["none", "lf", "cr", "crlf"]).default("none").describe("Added to what is sent"),
    file: z.string().optional().describe("Sent in place of value"),
    response_uuid: z
      .string()
      .optional()
      .describe("What answers; by default itself, or the only one of its service that can"),
    response_handle: characteristicInput.shape.handle,
    also_uuids: z
      .array(z.string())
      .max(16)
      .optional()
      .describe("Further characteristics to hear, such as a meter's records"),
    until: z.string().optional().describe("Ends the answer in place of a silence, as a prompt does"),
    timeout: z.number().min(0).max(300).default(10).describe("Seconds to wait for an answer; 0 only writes"),
    quiet_ms: z.int().min(0).max(60_000).default(1000).describe("The silence that ends an answer"),
    chunk_size: z.int().min(1).max(512).optional().describe("Bytes in one write; by default what the MTU holds"),
    with_response: z.boolean().optional().describe("By default, if the characteristic allows it"),
  }),
  async run(args, context) {
    const { value = "", file, value_type, line_end, until } = args;
    if (file ? value : !value && line_end === "none")
      throw new SpecwireError(
        "bad_input",
        file ? "Both value and file are given." : "There is nothing to send.",
        "Give value or file.",
      );
    const content = file ? await fileContent(file, context) : encodeValue(value, value_type);
    const sent = Buffer.concat([content, Buffer.from(LINE_ENDS[line_end])]);
    const end = until ? encodeValue(until, value_type) : undefined;
    return exchangeView(await exchange(args, sent, end, context), sent, context);
  },
});

async function exchangeView({ target, source, writes, answers, endedBy }: Exchange, sent: Buffer, runtime: Runtime) {
  const isOwn = ({ characteristic }: Answer): boolean => characteristic.path === source?.path;
  const own = answers.filter(isOwn).map(({ value }) => value);
  const uuid = source?.state.UUID ?? "";
  const last = own.length > 0 ? decodeGattValue(shortUuid(uuid) ?? uuid, own.at(-1)!) : undefined;
  const refusal = last && refusalIn(last);
  const reference = refusal?.references[0] ?? last?.reference;
  return {
    ...attributeView(target),
    bytes_written: sent.length,
    writes,
    response: source && attributeView(source),
    ended_by: endedBy,
    count: answers.length,
    refused: refusal?.text,
    citation: await cite(reference, runtime),
    text: last ? undefined : asText(Buffer.concat(own)),
    values: answers.map((answer, index) => {
      const { UUID } = answer.characteristic.state;
      return {
        uuid: isOwn(answer) ? undefined : shortForm(UUID),
        value_hex: answer.value.toString("hex"),
        decoded: index < MAX_DECODED || isOwn(answer) ? explainGattValue(UUID, answer.value)?.text : undefined,
      };
    }),
  };
}
