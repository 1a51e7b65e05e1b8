import { extname } from "node:path";
import type { Command } from "commander";
import { absolutePath } from "../system/locations.ts";
import type { CheckReport } from "../tools/radio/check-report.ts";
import { refuseToReplace, requireSavable, saveFile } from "./save-file.ts";
import { FAILED_STATUS, withSession } from "./session.ts";

interface CheckFlags {
  adapter?: string;
  address?: string;
  seconds?: string;
  key?: string[];
  junit?: string;
  overwrite?: boolean;
}

export function addBleCommands(program: Command): void {
  const ble = program.command("ble").description("dump an LE device, or check it against its specifications");
  // Naming the command is asking for its toolset.
  ble.hook("preAction", () => void program.setOptionValue("toolsets", ["ble"]));
  ble
    .command("dump")
    .description(
      `read a connected device's whole table; the exit status is ${FAILED_STATUS} if it differs from --compare`,
    )
    .argument("<address>")
    .option("--adapter <name>", "as in hci0")
    .option("--save <file>", "write a snapshot")
    .option("--overwrite", "replace that snapshot if it exists")
    .option("--compare <file>", "an earlier snapshot")
    .action((address: string, flags: object, command: Command) =>
      withSession(command, (call) => call("bt_ble_dump", { address, ...flags })),
    );
  ble
    .command("check")
    .description(
      `check a device; the exit status is ${FAILED_STATUS} on a failure, and 1 if the library has none of its services`,
    )
    .argument("<target>", "a connected device's address, a snapshot (.json) or a capture")
    .option("--adapter <name>", "as in hci0")
    .option("--seconds <number>", "how long to listen to measurements (default: 3)")
    .option("--address <address>", "which device of a capture")
    .option(
      "--key <key>",
      "an LTK or a legacy passkey, for a sniffer's capture (repeatable)",
      (key, keys: string[] = []) => [...keys, key],
    )
    .option("--junit <file>", "also write JUnit XML")
    .option("--overwrite", "replace that file if it exists")
    .action(check);
}

async function check(target: string, { junit, overwrite, key, ...flags }: CheckFlags, command: Command): Promise<void> {
  const { asAddress } = await import("../radio/bluez/names.ts");
  const kind = asAddress(target) ? "address" : extname(target).toLowerCase() === ".json" ? "snapshot" : "capture";
  const args = { ...flags, keys: key, [kind]: target };
  if (junit) {
    await refuseToReplace(junit, [target]);
    await requireSavable(absolutePath(junit), overwrite);
  }
  command.setOptionValue("format", "text");
  await withSession(command, async (call) => {
    const outcome = await call("bt_ble_check", args);
    if (!outcome.ok) return;
    const report = outcome.data as CheckReport;
    if (report.summary.fail === 0 && report.specifications.length === 0) process.exitCode = 1;
    const { checkJunit } = await import("../tools/radio/check-report.ts");
    if (junit) await saveFile(absolutePath(junit), checkJunit(report), overwrite);
  });
}
