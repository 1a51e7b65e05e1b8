/** A server's pages of captures with 2 million frames, through stdio. */
import { duration, median, milliseconds, printTable, treeMemory } from "../measure.ts";
import { connectSpecwire } from "../servers.ts";
import { FLAGS, largeCapture, type Workload } from "./files.ts";

const CAPTURES: [Workload, megabytes: number, filter: string, text: string][] = [
  ["LE sensor", 145, "att received", "bpm"],
  ["MQTT telemetry", 257, "mqtt", "site/7/"],
  ["MQTT, 10,000 devices", 207, "mqtt", "set/3"],
];
const CALLS = 25;
/** No reading of 2 million frames is this quick. */
const INDEXED_MS = 300;
/** Its multiples jump all over a range. */
const GOLDEN_RATIO = 0.618_034;

async function measured([workload, megabytes, filter, text]: (typeof CAPTURES)[number]): Promise<Map<string, string>> {
  const filepath = await largeCapture(workload, megabytes);
  const server = await connectSpecwire(FLAGS);
  const analyze = (): Promise<string> => server.call("analyze_capture", { filepath });
  const list = (args: object): Promise<number> =>
    milliseconds(() => server.call("list_capture_packets", { filepath, ...args }));
  const jumps = async (range: number, argsAt: (place: number) => object): Promise<string> => {
    const times: number[] = [];
    for (let call = 1; call <= CALLS; call++)
      times.push(await list(argsAt(Math.ceil(range * ((call * GOLDEN_RATIO) % 1)))));
    return `${duration(median(times))}, ${duration(Math.max(...times))}`;
  };
  const indexed = async (frame: number): Promise<void> => {
    while ((await list({ frame })) > INDEXED_MS);
  };
  try {
    const first = await milliseconds(analyze);
    const frames = Number(/([\d,]+) frames/.exec(await analyze())![1]!.replaceAll(",", ""));
    return new Map([
      ["Frames", frames.toLocaleString("en")],
      ["The first analysis", duration(first)],
      ["The last frame, at once after it", duration(await list({ frame: frames }))],
      ["Further, until the index is whole", duration(await milliseconds(() => indexed(frames)))],
      ["Any frame: median, slowest", await jumps(frames, (frame) => ({ frame }))],
      ["Any page", await jumps(frames, (offset) => ({ offset }))],
      ["Any page of a protocol", await jumps(frames / 5, (offset) => ({ offset, filter }))],
      ["The first page of a connection", await jumps(100, (id) => ({ filter: `conn:${id}` }))],
      ["The analysis again", duration(await milliseconds(analyze))],
      ["Searching all lines for a text", duration(await list({ filter: text, offset: frames }))],
      ["Any page of what that found", await jumps(frames / 50, (offset) => ({ offset, filter: text }))],
      ["The server's memory", `${Math.round(treeMemory(server.pid))} MB`],
    ]);
  } finally {
    await server.close();
  }
}

export async function run(): Promise<void> {
  const columns: Map<string, string>[] = [];
  for (const capture of CAPTURES) columns.push(await measured(capture));
  printTable(
    "Paging",
    ["", ...CAPTURES.map(([workload]) => workload)],
    [...columns[0]!.keys()].map((label) => [label, ...columns.map((column) => column.get(label)!)]),
  );
}
