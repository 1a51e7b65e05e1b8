import { expect, test } from "vitest";
import { readPdf } from "../../src/documents/pdf/read-pdf.ts";
import { rawPdf, textAt } from "../support/pdfs.ts";
import { startServer, tempDir } from "../support/specwire.ts";

const pdfOf = (pages) =>
  rawPdf(pages, { objects: ["<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>"], fonts: "/B 4 0 R" });

function pagesOf(title, versionLine, firstPage = 1) {
  const chapters = ["Scope", "Filling", "Cleaning"].map(
    (name, index) =>
      textAt(72, 600, `${index + 1} ${name}`, 18).replace("/F", "/B") +
      textAt(72, 570, `${name} is as the ${title} has it, and shall be done with care.`) +
      textAt(72, 30, `Page ${firstPage + index + 1}`),
  );
  return [textAt(72, 600, title, 28) + textAt(72, 560, versionLine), ...chapters];
}

const KETTLE = pagesOf("Kettle Guide", "Version 1.0");

test.each([
  ["another specification", pagesOf("Teapot Guide", "Version 1.0"), ["Teapot Guide 1.0"]],
  ["another version", pagesOf("Kettle Guide", "Version 2.0"), ["Kettle Guide 2.0"]],
  ["a second volume", KETTLE, []],
  ["a part without a version", pagesOf("Spouts", "All about them"), []],
  ["a part whose pages count on", pagesOf("Spouts", "Version 3.0", 5), []],
])("%s after the first is read as %j", async (_, pages, names) => {
  const { joined = [] } = await readPdf(pdfOf([...KETTLE, ...pages]));
  expect(joined.map(({ identity }) => `${identity.title} ${identity.version}`)).toEqual(names);
});

test("each specification of a file is cited by its own name, with the file's pages", async () => {
  const folder = tempDir({ "both.pdf": pdfOf([...KETTLE, ...pagesOf("Teapot Guide", "Version 2.0")]) });
  const { call } = await startServer(["--specs", folder, "--cache-dir", tempDir(), "--no-semantic"]);
  await call("refresh_index");
  const read = async (spec) => (await call("get_spec_section", { spec, section: "2" })).text;
  expect(await read("kettle")).toContain("## Kettle Guide 1.0, §2, p. 3\n");
  expect(await read("teapot")).toContain("## Teapot Guide 2.0, §2, p. 7 (printed 3)\n");
  expect(await read("both.pdf")).toMatch(/fits several documents.*Kettle Guide 1.0.*Teapot Guide 2.0/s);
  const view = async (page) => (await call("view_spec_page", { spec: "teapot", page })).text;
  expect(await view(7)).toContain("## Teapot Guide 2.0, §2, p. 7");
  expect(await view(3)).toContain("Its pages are 5 to 8");
});
