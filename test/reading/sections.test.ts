import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { citedSection, formatCitation } from "../../src/model/citation.ts";
import { findSection, sectionName } from "../../src/reading/find-section.ts";
import { outlineRow, sectionsBelow } from "../../src/reading/outline.ts";
import { pageView } from "../../src/reading/pictures/locate.ts";
import { readSection } from "../../src/reading/read-section.ts";
import { documentOf, specOf, table } from "../support/documents.ts";

const spec = specOf(
  documentOf([
    ["# Vol 3: Kitchen"],
    ["## Part F: Boiling"],
    ["### 3 Water"],
    ["#### 3.4 Heating element", "It glows."],
    ["##### Notes", "One."],
    ["##### Notes", "Two."],
    ["#### 3.5 Lid"],
    ["## Part G: Pouring"],
    ["### 3 Spout"],
    ["#### 3.4 Angle of the spout"],
    ["### 9 Appendix A: Teas"],
    ["### B Appendix B: Coffees"],
    ["#### B.1 2 cups"],
  ]),
);
const titleOf = (name) => spec.headings[findSection(spec, name)].title;

describe("naming a section", () => {
  test.each([
    ["3.5", "Lid"],
    ["§3.5", "Lid"],
    [" section 3.5. ", "Lid"],
    ["3.5 lid", "Lid"],
    ["HEATING-element", "Heating element"],
    ["spout angle", "Angle of the spout"],
    ["Vol 3, Part F, 3.4", "Heating element"],
    ["[Vol 3] Part G, Section 3.4", "Angle of the spout"],
    ["part g §3.4", "Angle of the spout"],
    ["3.4 Heating element", "Heating element"],
    ["Vol 3, Part G", "Part G: Pouring"],
    ["Vol 3", "Vol 3: Kitchen"],
    ["Appendix A", "Appendix A: Teas"],
    ["appendix b", "Appendix B: Coffees"],
    ["2 cups", "2 cups"],
  ])("%s", (name, title) => expect(titleOf(name)).toBe(title));

  test("an ambiguous name lists the candidates", () => {
    expect(() => titleOf("3.4")).toThrow("Vol 3, Part F, 3.4 Heating element; Vol 3, Part G, 3.4 Angle of the spout");
  });

  test("a number with another section's title is refused, and both are offered", () => {
    expect(() => titleOf("3.5 Heating element")).toThrow(/no section.*3\.5 Lid.*3\.4 Heating element/);
  });

  test("every section is found by its own name, and by its citation unless it has a twin", () => {
    const { headings } = spec;
    for (const [index, { title }] of headings.entries()) {
      expect(findSection(spec, sectionName(spec, index))).toBe(index);
      if (title !== "Notes") expect(findSection(spec, formatCitation(spec.cite(index)))).toBe(index);
      if (title !== "Notes") expect(findSection(spec, citedSection(spec.cite(index)))).toBe(index);
    }
  });

  test("a title that ends like an ordinal is found by it", () => {
    const methods = specOf(documentOf([["# 1 Brewing method #2"], ["# 2 Brewing method #1"]]));
    expect(["1 Brewing method #2", "Brewing method #2", "method #1"].map((name) => findSection(methods, name))).toEqual(
      [0, 0, 1],
    );
  });

  test("any text finds a section or gets a clear error", () => {
    const word = fc.oneof(fc.string({ maxLength: 5 }), fc.constantFrom("Vol 3", "Part F", "§", "3.4", ">", "#2", "B"));
    const property = fc.property(fc.array(word), (words) => {
      try {
        expect(titleOf(words.join(" "))).toBeTruthy();
      } catch (error) {
        expect(["not_found", "ambiguous"]).toContain(error.code);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe("reading in pages", () => {
  const words = (prefix, amount) => Array.from({ length: amount }, (_, index) => `${prefix}${index}`);
  const rows = words("row", 80).map((name) => [name, "warm"]);
  const long = specOf(
    documentOf([
      ["# 1 Tea", words("own", 30).join(" "), table("Table 1.1: Cups", ["Cup", "State"], rows)],
      ["## 1.1 Empty"],
      ["## 1.2 Endless", words("long", 900).join(" "), "last0"],
      ["# 2 Coffee", "other0"],
    ]),
  );
  const allPages = (subsections, maxChars) => {
    const pages = [readSection(long, 0, { subsections, maxChars })];
    while (pages.at(-1).nextCursor) {
      pages.push(readSection(long, 0, { subsections, maxChars, cursor: pages.at(-1).nextCursor }));
    }
    return pages.map(({ text }) => text);
  };

  test("pages of any size keep to it and hold each word once, in order", () => {
    const property = fc.property(fc.integer({ min: 300, max: 9000 }), (maxChars) => {
      const pages = allPages(true, maxChars);
      for (const page of pages) expect(page.length).toBeLessThanOrEqual(maxChars);
      const expected = [...words("own", 30), ...words("row", 80), ...words("long", 900), "last0"];
      expect(pages.join("\n").match(/[a-z]+\d+/g)).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("a table that goes on repeats its header, and subsections can be left out", () => {
    const pages = allPages(false, 600);
    expect(pages[1]).toMatch(/^Table 1.1: Cups\n\| Cup \| State \|/);
    expect(pages.join()).not.toContain("long0");
  });

  test("a cursor serves only the document, section and options that it came from", () => {
    const options = { subsections: true, maxChars: 500 };
    const cursor = readSection(long, 0, options).nextCursor;
    expect(() => readSection(spec, 0, { ...options, cursor })).toThrow("another document");
    expect(() => readSection(long, 2, { ...options, cursor })).toThrow("another document");
    expect(() => readSection(long, 0, { ...options, subsections: false, cursor })).toThrow("another document");
    expect(() => readSection(long, 0, { ...options, cursor: `9${cursor}` })).toThrow("another document");
  });
});

test("an outline goes to the depth asked for, with sizes that include subsections", () => {
  const rows = sectionsBelow(spec, 1, 2).map((entry) => outlineRow(spec, entry));
  expect(rows.map(({ name, depth, chars, subsections }) => [name, depth, chars, subsections])).toEqual([
    ["Vol 3, Part F, 3", 1, 20, 4],
    ["Vol 3, Part F, 3.4", 2, 20, 2],
    ["Vol 3, Part F, 3.5", 2, 0, 0],
  ]);
});

test("a page of a scan that has no section yet is refused with the reason", () => {
  expect(() => pageView(specOf(documentOf([])), 1)).toThrow(/No text of .* has been read/);
});
