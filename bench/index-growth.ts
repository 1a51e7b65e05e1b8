/** Time and memory of indexing one file of each shape, at a usual size and at ten times that. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { heading, paragraph, typesetSpec } from "../scripts/pdf/typeset.ts";
import { emptyDir } from "./environment.ts";
import { duration, milliseconds, peakMemory, printTable } from "./measure.ts";
import { connectSpecwire, finishIndexing } from "./servers.ts";

interface Shape {
  label: string;
  file: string;
  /** How many times the content repeats its unit at the usual size. */
  usual: number;
  content: (numbers: number[]) => string | Promise<Uint8Array>;
}

const rule = (n: number): string =>
  `If cup ${n} is empty, the Server shall pour tea into it until the Client stops it.`;
const each = (numbers: number[], text: (n: number) => string): string => numbers.map(text).join("");

const SHAPES: Shape[] = [
  {
    label: "A paragraph of 2,000 inline images, in Markdown",
    file: "images.md",
    usual: 2000,
    content: (numbers) => `# 1 Cups\n\n${each(numbers, (n) => `cup ![sign ${n}](${n}.png) `)}`,
  },
  {
    label: "The same in HTML",
    file: "images.html",
    usual: 2000,
    content: (numbers) => `<h1>1 Cups</h1><p>${each(numbers, (n) => `cup <img alt="sign ${n}" src="${n}.png"> `)}`,
  },
  {
    label: "0.7 MB of Markdown, in sections",
    file: "sections.md",
    usual: 2450,
    content: (numbers) =>
      each(numbers, (n) => `## ${n} Cup\n\n${rule(n)}\n\n- **Hot:** ${rule(n)}\n- \`Cold\`: ${rule(n)}\n\n`),
  },
  {
    label: "The same as one table",
    file: "table.md",
    usual: 7300,
    content: (numbers) =>
      `# 1 Cups\n\n| Code | Rule |\n| - | - |\n${each(numbers, (n) => `| 0x${n.toString(16)} | ${rule(n)} |\n`)}`,
  },
  {
    label: "A PDF of 500 sections",
    file: "sections.pdf",
    usual: 500,
    content: (numbers) =>
      typesetSpec({
        title: "Kettle Profile",
        content: numbers.flatMap((n) => [
          heading(`${Math.floor(n / 50) + 1}.${(n % 50) + 1}`, "Cup"),
          paragraph(`${rule(n)} `.repeat(10)),
        ]),
      }),
  },
];

export async function run(): Promise<void> {
  const rows: string[][] = [];
  for (const shape of SHAPES) rows.push([shape.label, ...(await measure(shape, 1)), ...(await measure(shape, 10))]);
  printTable("Growth of indexing", ["", "Time", "Peak memory", "Ten times as large", "Peak memory"], rows);
}

async function measure({ file, usual, content }: Shape, factor: number): Promise<string[]> {
  const folder = emptyDir("index-growth/specs");
  writeFileSync(join(folder, file), await content(Array.from({ length: usual * factor }, (_, index) => index + 1)));
  const cache = emptyDir("index-growth/cache");
  const server = await connectSpecwire(["--specs", folder, "--cache-dir", cache, "--no-semantic"]);
  let ms = 0;
  const memory = await peakMemory(server.pid, async () => {
    ms = await milliseconds(() => finishIndexing(server));
  });
  await server.close();
  return [duration(ms), `${memory.toFixed(0)} MB`];
}
