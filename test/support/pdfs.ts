import { readFileSync } from "node:fs";
import { join } from "node:path";
import { heading, paragraph, typesetSpec } from "../../scripts/pdf/typeset.ts";
import { EXAMPLES } from "./specwire.ts";

export const LANTERN = readFileSync(join(EXAMPLES, "Lantern_Service_v1.1.pdf"));
export const OLD_LANTERN = readFileSync(join(EXAMPLES, "Lantern_Service_v1.0.pdf"));

/** A specification with a cover, running header and footer around `content`. */
export function specPdf(title, version, content, options = {}) {
  return typesetSpec({
    title,
    coverLines: [`Version: v${version}`, "Version Date: 2026-01-15"],
    header: () => [`${title} / Specification`],
    footer: (page, count) => [["Fictional and Proprietary", `Page ${page} of ${count}`]],
    content,
    ...options,
  });
}

/** One sentence to search for, under §2. */
export function sentencePdf(title, sentence, version = "1.0") {
  return specPdf(title, version, [
    heading("1", "Introduction"),
    paragraph("This document is a fixture."),
    heading("2", "Behavior"),
    paragraph(sentence),
  ]);
}

/** A PDF written by hand, for what no typesetter makes. `objects` are numbered from 4; `pages` are content streams. */
export function rawPdf(pages, { objects = [], fonts = "", resources = "", pageExtra = "" } = {}) {
  const firstPage = 4 + objects.length;
  const all = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${firstPage + 2 * index} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ...objects,
    ...pages.flatMap((content, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] ${pageExtra} /Contents ${firstPage + 2 * index + 1} 0 R
        /Resources << /Font << /F 3 0 R ${fonts} >> ${resources} >> >>`,
      stream("", content),
    ]),
  ];
  let file = "%PDF-1.4\n";
  const offsets = all.map((object, index) => {
    const offset = file.length;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, "0")} 00000 n \n`;
  });
  const trailer = `trailer << /Size ${all.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(`${file}xref\n0 ${all.length + 1}\n0000000000 65535 f \n${offsets.join("")}${trailer}`, "latin1");
}

export function stream(dictionary, content) {
  return `<< ${dictionary} /Length ${content.length} >>\nstream\n${content}\nendstream`;
}

export function textAt(x, y, text, size = 10) {
  return `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET\n`;
}

export function imageOnlyPdf() {
  const image = stream(
    "/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8",
    "\x10\x80\x80\x10",
  );
  return rawPdf(["500 0 0 700 50 50 cm /I Do"], { objects: [image], resources: "/XObject << /I 4 0 R >>" });
}

/** Each form draws the next ten times: a few kilobytes that never finish. */
export function endlessPdf() {
  const levels = 12;
  const forms = Array.from({ length: levels }, (_, level) =>
    level === levels - 1
      ? stream("/Subtype /Form /BBox [0 0 9 9]", "q Q ".repeat(20_000))
      : stream(
          `/Subtype /Form /BBox [0 0 9 9] /Resources << /XObject << /X ${5 + level} 0 R >> >>`,
          "/X Do ".repeat(10),
        ),
  );
  return rawPdf([`${textAt(72, 700, "Text")}/X Do`], { objects: forms, resources: "/XObject << /X 4 0 R >>" });
}
