import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { messageOf, SpecwireError } from "../../model/errors.ts";
import type { CollectRequest } from "../../services/broker/collect.ts";
import type { Call } from "../../services/runtime.ts";
import { absolutePath } from "../../system/locations.ts";
import { parseArguments } from "../../tools/arguments.ts";
import { gapLine, messageLine } from "../../tools/broker/message-text.ts";
import { collectTool, publishTool, requestTool, topicsTool } from "../../tools/broker/message-tools.ts";
import { jsonText, layoutFor } from "../output.ts";
import { withSession } from "../session.ts";
import { printable } from "../terminal.ts";
import { addBrokerFlags, type SettingsOf, secondsOf, untilInterrupted } from "./own-act.ts";

interface PubFlags {
  file?: string;
  wait?: string;
  maxChars?: string;
}

export function addMessageCommands(group: Command, settingsOf: SettingsOf): void {
  const topics = group
    .command("topics")
    .description("show a broker's topic tree, with retained and latest values, counts and rates")
    .argument("[filter]", "(default: #)");
  const topicsArgs = addBrokerFlags(topics, topicsTool, ["filter"]);
  topics.action((filter?: string) =>
    withSession(topics, (call) => call(topicsTool.name, { ...topicsArgs(), filter }), settingsOf(topics)),
  );

  const sub = group
    .command("sub")
    .description("print messages as they come, until Ctrl-C; with --json, one object a line")
    .argument("[filter]", "(default: #)")
    .option("--count <number>", "end after so many; the exit status is 1 if fewer come")
    .option("--seconds <number>", "end after so long");
  const subArgs = addBrokerFlags(sub, collectTool, ["filter", "count", "seconds"]);
  sub.action((filter: string | undefined, { count, seconds }: { count?: string; seconds?: string }) =>
    untilInterrupted(sub, settingsOf(sub), (call) => {
      const args = parseArguments(
        collectTool,
        { ...subArgs(), filter, count },
        call.audience,
      ) as unknown as CollectRequest;
      return printMessages({ ...args, seconds: secondsOf(seconds) }, call, sub.optsWithGlobals().json);
    }),
  );

  const pub = group
    .command("pub")
    .description("publish one message")
    .argument("<topic>")
    .argument("[payload]", "'' for an empty one")
    .option("--file <path>", "take the payload's bytes from this file, or from stdin with -")
    .option("--wait <seconds>", "send it as a request, and wait so long for the response")
    .option("--max-chars <number>", "show so much of that response (default: all)");
  const pubArgs = addBrokerFlags(pub, publishTool, ["topic", "payload"]);
  pub.action(async (topic: string, payload: string | undefined, { file, wait, maxChars }: PubFlags) => {
    if ((file === undefined) === (payload === undefined)) pub.error("Give either a payload or --file.");
    const content = file === undefined ? { payload } : { payload: await base64Of(file), encoding: "base64" };
    const request = wait === undefined ? {} : { seconds: wait, max_chars: maxChars };
    const args = { ...pubArgs(), topic, ...content, ...request };
    const tool = wait === undefined ? publishTool : requestTool;
    return withSession(pub, (call) => call(tool.name, args), settingsOf(pub));
  });
}

async function printMessages(request: CollectRequest, call: Call, asJson: boolean): Promise<void> {
  const { watchMessages } = await import("../../services/broker/collect.ts");
  const { gapOf } = await import("../../services/broker/messages.ts");
  const layout = await layoutFor(process.stdout);
  const print = (data: unknown, text: string): void => console.log(asJson ? jsonText(data) : layout(text));
  const { received } = await watchMessages(
    request,
    { ...call, progress: ({ message }) => console.error(printable(message)) },
    (message) => print(message, messageLine(message)),
    (gap) => print({ gap: gapOf(gap) }, gapLine(gapOf(gap))),
  );
  if (received >= (request.count ?? 0)) return;
  console.error(`Only ${received} of ${request.count} messages came.`);
  process.exitCode = 1;
}

async function base64Of(file: string): Promise<string> {
  const bytes = await (file === "-" ? buffer(process.stdin) : readFile(absolutePath(file))).catch((cause) => {
    throw new SpecwireError("unreadable", `Cannot read ${file} (${messageOf(cause)}).`, "Check the path.");
  });
  return bytes.toString("base64");
}
