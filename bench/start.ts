/** One-shot commands and the server's start against Node's own, in turns. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { WORK } from "./environment.ts";
import { oneDocument } from "./libraries.ts";
import { duration, median, milliseconds, printTable } from "./measure.ts";
import { BIN, connect, timeUntil } from "./servers.ts";

const ROUNDS = 15;

const COMMANDS = {
  get: ["get", "hrs", "3.1"],
  decode: ["decode", "att", "01 0a 2a 00 05"],
  "capture, Bluetooth": ["capture", "examples/captures/lamp-pairing.btsnoop"],
  "capture, MQTT": ["capture", "examples/captures/sensor-dropped.pcap"],
  "search, bm25": ["search", "how is energy expended reset", "--mode", "bm25"],
  "search, hybrid": ["search", "how is energy expended reset"],
};

const node = (...args: string[]): Promise<{ stdout: string }> => promisify(execFile)(process.execPath, args);

export async function run(): Promise<void> {
  const flags = ["--specs", oneDocument(), "--cache-dir", join(WORK, "models")];
  const { stdout: status } = await node(BIN, "index", ...flags);
  if (!status.includes("Embeddings:")) throw new Error(status);

  const timed =
    (...args: string[]) =>
    (): Promise<number> =>
      milliseconds(() => node(...args));
  const serving = (program: string) => (): Promise<number> =>
    timeUntil(
      () => connect(process.execPath, [program, "serve", ...flags]),
      ({ client }) => client.listTools(),
    );
  const other = process.env.SPECWIRE_BENCH_OTHER;
  const timers = Object.entries({
    "node -e 0": timed("-e", "0"),
    ...Object.fromEntries(Object.entries(COMMANDS).map(([name, args]) => [name, timed(BIN, ...args, ...flags)])),
    "serve, to the list of tools": serving(BIN),
    ...(other && { "the same, of the other build": serving(other) }),
  });
  const times = timers.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [row, [, time]] of timers.entries()) times[row]!.push(await time());

  const medians = times.map(median);
  const rows = timers.map(([name], row) => [name, duration(medians[row]!), (medians[row]! / medians[0]!).toFixed(2)]);
  // Node 20 reads those at every start, which takes longer than the rest of it and so lowers each ratio.
  const certificates = process.env.NODE_EXTRA_CA_CERTS ? "with" : "without";
  printTable(`Starts, ${certificates} NODE_EXTRA_CA_CERTS`, ["", "Median", "Times Node's own"], rows);
}
