/** `npm run bench folder-speed DIR`: the PDFs of DIR/documents beside pdftotext, and the files of DIR/captures beside tshark. */
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { usageOf, usageOfCapture, usageText } from "./captures/files.ts";
import { printTable } from "./measure.ts";
import { run as compareIndexing } from "./pdftotext.ts";

export async function run(folder: string | undefined): Promise<void> {
  if (!folder) throw new Error("Name a folder that holds documents/ and captures/: npm run bench folder-speed DIR");
  await compareIndexing([resolve(folder, "documents")]);
  const rows = readdirSync(join(folder, "captures")).map((name) => {
    const file = join(folder, "captures", name);
    const [ours, tshark] = [usageOfCapture(3, file), usageOf("tshark", "-n", "-r", file)];
    const size = `${Math.round(statSync(file).size / 1000)} kB`;
    return [name, size, usageText(ours), usageText(tshark), `${(tshark.ms / ours.ms).toFixed(1)}x`];
  });
  printTable("Captures", ["File", "Size", "specwire", "tshark", "Faster"], rows);
}
