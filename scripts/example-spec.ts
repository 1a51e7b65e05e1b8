/** Writes the example specifications: `npx tsx scripts/example-spec.ts`. */
import { mkdir, writeFile } from "node:fs/promises";
import { LANTERN_DATES, type LanternVersion, lanternContent } from "./pdf/lantern.ts";
import { typesetSpec } from "./pdf/typeset.ts";

const FOLDER = new URL("../examples/specs/", import.meta.url);

function lanternSpec(version: LanternVersion): Promise<Buffer> {
  return typesetSpec({
    title: "Lantern Service",
    coverLines: [
      "Example Service Specification",
      `Version: v${version}`,
      `Version Date: ${LANTERN_DATES[version]}`,
      "This service lets a client switch, dim and monitor a portable lamp.",
      "This specification is fictional. It is not a Bluetooth SIG document, and no real product implements it. It was written as an example for specwire, and is covered by the same MIT license.",
    ],
    header: () => [["Lantern Service / Example Service Specification", `v${version}`]],
    footer: (page, pageCount) => [["Fictional example", `Page ${page} of ${pageCount}`]],
    content: lanternContent(version),
  });
}

await mkdir(FOLDER, { recursive: true });
for (const version of ["1.0", "1.1"] as const) {
  await writeFile(new URL(`Lantern_Service_v${version}.pdf`, FOLDER), await lanternSpec(version));
}
