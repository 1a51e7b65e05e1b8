import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import { expect, test } from "vitest";
import { Pdf } from "../../src/documents/pdf/pdfium.ts";
import { drawPicture } from "../../src/reading/pictures/draw.ts";
import { LANTERN } from "../support/pdfs.ts";
import { startServer, tempDir } from "../support/specwire.ts";

/** The example as a scanner leaves it: each page an image, turned by so many degrees. */
async function scanned(angles) {
  const source = await Pdf.open(LANTERN);
  const scan = new PDFDocument({ autoFirstPage: false });
  angles.forEach((angle, index) => {
    const size: [number, number] = Math.round(angle / 90) % 2 === 0 ? [612, 792] : [792, 612];
    scan
      .addPage({ size })
      .translate(size[0] / 2, size[1] / 2)
      .rotate(angle);
    scan.image(Buffer.from(drawPicture(source, source.api.FPDF_LoadPage(source.handle, index), {}).png), -306, -396, {
      width: 612,
    });
  });
  source.close();
  scan.end();
  return buffer(scan);
}

test("a server reads a crooked scan in the background, with pages on their side and upside down", async () => {
  const specs = tempDir({ "scan.pdf": await scanned([0, 0.6, -1.2, 2, 90, 180, 0]) });
  const { call } = await startServer(["--specs", specs, "--no-semantic"]);
  const requirements = async () => (await call("list_spec_requirements", { spec: "scan.pdf" })).text;
  await expect.poll(requirements, { timeout: 800_000, interval: 1000 }).toMatch(/Pages 1 to 7: read by OCR/);
  // Of its two conditional rows, the engine misreads one "C.1".
  expect(await requirements()).toMatch(
    /Lantern Service 1\.1: 4[23] requirements \(29 shall, 1 shall not, 5 should, 7 may/,
  );
  expect((await call("get_spec_section", { spec: "lantern", section: "3.2.1" })).text).toMatch(
    /\| 0x05 \| Fade \| O \|/,
  );
});
