/** Decryption and the views, as commands, at a usual size and at ten times that. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { encryptedMessages, encryptedNotifications, LTK } from "../../scripts/captures/encrypted.ts";
import { printTable } from "../measure.ts";
import { FOLDER, keptFile, largeCapture, usageOfCapture, usageText } from "./files.ts";

const USUAL = { packets: 20_000, megabytes: 4 };

/** The arguments of `specwire capture`, at so many times the usual size. */
type Arguments = (scale: number) => Promise<string[]>;

const sniffed: Arguments = async (scale) => {
  const write = (path: string): void => writeFileSync(path, encryptedNotifications(scale * USUAL.packets));
  return [await keptFile(`sniffed ${scale}`, write), "--key", LTK, "--check"];
};

/** With `--check`, it fails unless the MQTT inside is read. */
const tls: Arguments = async (scale) => {
  const keyLog = join(FOLDER, `keylog-${scale}`);
  const file = await keptFile(`tls ${scale}`, (path) => {
    const made = encryptedMessages((scale * USUAL.packets) / 2);
    writeFileSync(keyLog, made.keyLog);
    writeFileSync(path, made.capture);
  });
  return [file, "--keylog", keyLog, "--check"];
};

const on =
  (workload: "LE sensor" | "MQTT telemetry", ...flags: string[]): Arguments =>
  async (scale) => [await largeCapture(workload, scale * USUAL.megabytes), ...flags];

const JOBS: Record<string, Arguments> = {
  "Decrypting LE from a sniffer": sniffed,
  "Decrypting TLS": tls,
  "The GATT table": on("LE sensor", "--view", "gatt"),
  "All values of attributes, as CSV": on("LE sensor", "--view", "values", "--format", "csv"),
  "The topic tree": on("MQTT telemetry", "--view", "topics"),
  "All values of topics, as CSV": on("MQTT telemetry", "--view", "values", "--format", "csv"),
  "The connections": on("MQTT telemetry", "--view", "connections"),
  "The HTML page, with its plots": on("LE sensor", "--html", join(FOLDER, "page.html"), "--overwrite"),
};

export async function run(): Promise<void> {
  const rows: string[][] = [];
  for (const [label, argumentsAt] of Object.entries(JOBS)) {
    const [usual, tenfold] = [
      usageOfCapture(1, ...(await argumentsAt(1))),
      usageOfCapture(1, ...(await argumentsAt(10))),
    ];
    rows.push([label, usageText(usual), usageText(tenfold), `${(tenfold.ms / usual.ms).toFixed(1)}x`]);
  }
  const usual = `${USUAL.packets} packets or ${USUAL.megabytes} MB`;
  printTable("Growth of captures", ["", usual, "Ten times that", "Time"], rows);
}
