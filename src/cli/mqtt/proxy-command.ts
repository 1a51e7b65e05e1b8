import type { Command } from "commander";
import { audienceOf } from "../../services/audience.ts";
import type { ProxyRequest } from "../../services/broker/proxy.ts";
import type { Call } from "../../services/runtime.ts";
import { noteLines } from "../../services/wording.ts";
import { parseArguments } from "../../tools/arguments.ts";
import { findingText, listeningText, proxyText } from "../../tools/broker/proxy-text.ts";
import { proxyStartTool } from "../../tools/broker/proxy-tools.ts";
import { findTool } from "../../tools/catalog.ts";
import { layoutFor, printAnswer, printError } from "../output.ts";
import { collect } from "../settings.ts";
import { UNJUDGED_STATUS, VIOLATION_STATUS } from "../wire-commands.ts";
import { addBrokerFlags, type SettingsOf, secondsOf, uninterrupted, untilInterrupted } from "./own-act.ts";

interface ProxyFlags {
  port?: string;
  fault?: string[];
  seconds?: string;
  check?: boolean;
  json?: boolean;
}

const DEFAULT_PORT = "1884";

export function addProxyCommand(group: Command, settingsOf: SettingsOf): void {
  const command = group
    .command("proxy")
    .summary("judge the devices that connect through a proxy")
    .description("Forwards devices to the broker until Ctrl-C, and prints what breaks the standard as it happens.")
    // The program takes the flag, so this only describes it.
    .option("--port <number>", `where to listen, or 0 for any free port (default: ${DEFAULT_PORT})`)
    .option(
      "--fault <fault>",
      "as in 'drop PUBACK times 1', 'delay PUBLISH to device 2s' or 'cut 5s'; repeatable",
      collect,
    )
    .option("--seconds <number>", "end after so long")
    .option(
      "--check",
      `exit with status ${VIOLATION_STATUS} after a violation, and ${UNJUDGED_STATUS} if nothing was judged`,
    );
  const flagged = addBrokerFlags(command, proxyStartTool, ["port", "faults"]);
  command.action(() =>
    untilInterrupted(command, settingsOf(command), async (call) => {
      const flags = command.optsWithGlobals<ProxyFlags>();
      // Refuses under --read-only.
      const tool = await findTool(proxyStartTool.name, call.settings);
      const request = parseArguments(
        tool,
        { ...flagged(), port: flags.port ?? DEFAULT_PORT, faults: flags.fault },
        call.audience,
      );
      await runProxy(request as unknown as ProxyRequest, command, call);
    }),
  );
}

async function runProxy(request: ProxyRequest, command: Command, interruptible: Call): Promise<void> {
  const { startProxy, stopProxy } = await import("../../services/broker/proxy.ts");
  const { citeLiveFinding } = await import("../../services/broker/proxy-report.ts");
  const { untilAborted } = await import("../../services/waiting.ts");
  const flags = command.optsWithGlobals<ProxyFlags>();
  const seconds = secondsOf(flags.seconds);
  const call = uninterrupted(interruptible);
  // With --json, stdout is the one report.
  const stream = flags.json ? process.stderr : process.stdout;
  const layout = await layoutFor(stream);
  const audience = audienceOf(call);
  const start = Date.now() / 1000;
  let printing = Promise.resolve();
  const started = await startProxy(request, call, (finding) => {
    printing = printing.then(async () => {
      const cited = await citeLiveFinding(finding, call);
      stream.write(`${layout(findingText(cited, start), { data: cited })}\n\n`);
    });
  });
  await printError([listeningText(started), noteLines(started.notes.map(audience.hint))].join("\n"));
  await untilAborted(interruptible.signal, seconds);
  const report = await stopProxy(request.broker, call);
  await printing;
  await printAnswer(command, proxyText({ ...report, notes: report.notes.map(audience.hint) }, audience, false), report);
  if (flags.check && report.totals.violation > 0) process.exitCode = VIOLATION_STATUS;
  else if (flags.check && !report.isJudged) process.exitCode = UNJUDGED_STATUS;
}
