import { basename } from "node:path";
import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { PASTED_NAMES } from "../captures/registry.ts";
import type { CaptureReport } from "../services/captures/reports.ts";
import { absolutePath } from "../system/locations.ts";
import type { PacketList } from "../tools/wire/packet-text.ts";
import { commandAudience } from "./audience.ts";
import { printError } from "./output.ts";
import { refuseToReplace, saveFile } from "./save-file.ts";
import { withSession } from "./session.ts";

interface CaptureFlags {
  html?: string | true;
  overwrite?: boolean;
  check?: boolean;
  list?: boolean;
  view?: string;
  format?: string;
  filter?: string;
  frame?: string;
  offset?: string;
  limit?: string;
  showSecrets?: boolean;
  mqttVersion?: string;
  key?: string[];
  keylog?: string;
}

export const UNJUDGED_STATUS = 1;
export const VIOLATION_STATUS = 2;

export function addWireCommands(program: Command): void {
  program
    .command("decode")
    .summary("decode a packet")
    .description("Decodes one packet, as in `specwire decode att 01 0a 2a 00 05`. Without hex it reads stdin.")
    .argument("[protocol]", PASTED_NAMES.join(", "))
    .argument("[hex...]", "the bytes in hex or base64, or lines from btmon or PacketLogger")
    .option("--protocol <name>", "in place of the first argument")
    .option("--version <number>", "for mqtt: 3.1.1 or 5.0")
    .option("--uuid <uuid>", "the characteristic, for gatt or att")
    .action(async (first: string | undefined, rest: string[], flags: Record<string, string>, command: Command) => {
      const words = flags.protocol && first ? [first, ...rest] : rest;
      const protocol = flags.protocol ?? first;
      const hex = words.join(" ") || (protocol && !process.stdin.isTTY ? await text(process.stdin) : undefined);
      return withSession(command, (call) => call("decode_packet", { ...flags, protocol, hex }));
    });

  program
    .command("capture")
    .summary("explain a Bluetooth or MQTT capture")
    .description("Explains a capture, a text log or an Android bug report: its connections, failures and violations.")
    .argument("<file>", "or - for stdin")
    .option("--html [file]", "also write a page with a sequence diagram (default: the capture's name with .html)")
    .option("--overwrite", "replace that page if it exists")
    .option(
      "--check",
      `exit with status ${VIOLATION_STATUS} if a specification is violated, and 1 if nothing could be judged`,
    )
    .option("--mqtt-version <number>", "3.1.1 or 5.0, if CONNECT is not in the capture")
    .option(
      "--key <key>",
      "an LTK or a legacy passkey, for LE from a sniffer (repeatable)",
      (key, keys: string[] = []) => [...keys, key],
    )
    .option("--keylog <file>", "a TLS key log, as SSLKEYLOGFILE gives")
    .option("--list", "list the packets instead")
    .option("--view <name>", "list packets, gatt (each device's table), values (over time), topics or connections")
    .addOption(new Option("--format <name>", "export the whole list").choices(["csv"]))
    .option(
      "--filter <terms>",
      "as in 'att -notification' or 'findings'; in a view, a handle, UUID, name or topic filter",
    )
    .option("--offset <number>", "skip so many rows")
    .option("--limit <number>", "list at most so many (default: all)")
    .option("--frame <number>", "show one frame in full")
    .option("--show-secrets", "unmask that frame's keys and passwords")
    .action(async (file: string, flags: CaptureFlags, command: Command) => {
      const { withCaptureFile } = await import("./piped-capture.ts");
      return withCaptureFile(file, (path) => capture(path, flags, command));
    });
}

function capture(filepath: string, flags: CaptureFlags, command: Command): Promise<void> {
  const { html, overwrite, check, list, showSecrets, mqttVersion, filter, frame, offset, limit, view, format } = flags;
  const args = { filepath, mqtt_version: mqttVersion, keys: flags.key, keylog: flags.keylog };
  if (list || view || format || filter || frame || offset || limit) {
    if (html || check) command.error("--html and --check go with the analysis, not with a list of packets.");
    // A view as JSON is an export too.
    if (view && !format && command.optsWithGlobals().json) command.setOptionValue("format", "json");
    return withSession(command, async (call) => {
      const outcome = await call("list_capture_packets", {
        ...args,
        view,
        filter,
        frame,
        offset,
        limit,
        show_secrets: showSecrets,
      });
      if (!outcome.ok || !format) return;
      // A table has no place for these.
      const { notes, nextOffset } = outcome.data as PacketList;
      for (const note of notes) await printError(`Note: ${commandAudience(command).hint(note)}`);
      if (nextOffset !== undefined) console.error(`More rows follow, from --offset ${nextOffset}.`);
    });
  }
  if (html) command.setOptionValue("format", "html");
  return withSession(command, async (call) => {
    const outcome = await call("analyze_capture", args);
    if (!outcome.ok) return;
    const report = outcome.data as CaptureReport;
    if (html) {
      const path = absolutePath(html === true ? `${basename(report.path)}.html` : html);
      await refuseToReplace(path, [report.path, flags.keylog]);
      await saveFile(path, (await import("../tools/wire/report-page.ts")).reportPage(report), overwrite);
      await printError(`Saved as ${path}`);
    }
    if (check && report.totals.violation > 0) process.exitCode = VIOLATION_STATUS;
    else if (check && !report.isJudged) {
      console.error("Nothing was checked: no Bluetooth or MQTT packet could be read and judged.");
      process.exitCode = UNJUDGED_STATUS;
    }
  });
}
