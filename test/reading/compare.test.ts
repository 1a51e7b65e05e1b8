import { expect, test } from "vitest";
import { compare } from "../../src/reading/compare/compare.ts";
import { documentOf, specOf, table } from "../support/documents.ts";

async function changes(before, after) {
  const [from, to] = [before, after].map((outline) => specOf(documentOf(outline)));
  const comparison = await compare(from, to, new AbortController().signal);
  const place = (spec, side) => side && spec.headings[side.section].number;
  return comparison.changes.map((change) => [change.kind, place(from, change.before), place(to, change.after)]);
}

const MOVED = "The kettle switches itself off as soon as the water in it has boiled.";

test("layout, numbering, references and moves are not changes", async () => {
  const features = (ordinal, ref, note) =>
    table(
      "Table 1.1: Features",
      ["No", "Feature", "Ref.", "Need"],
      [[ordinal, "Hum", ref, note]],
      [`${note}: If it is old.`],
    );
  const before = [
    ["# 1 Boiling", "It shall pre-heat (see Section 2 and Table 1.1 in [3]).", MOVED, features("1.", "2.1", "C.1")],
    ["# 2 Pouring", "The spout shall be: narrow, short."],
  ];
  const after = [
    ["# 1 Pouring", "The spout shall be:", "• narrow", "• short", MOVED],
    ["# 2 BOILING", "It shall preheat (see Section 1 and Table 2.4 in [7]).", features("4.", "3.9", "C.2")],
  ];
  expect(await changes(before, after)).toEqual([]);
});

test("what is new and what binds come first, and a renamed section is matched by its content", async () => {
  const before = [
    ["# 1 Boiling", "Water is wet and clear.", "The kettle should stop at the boil.", "The lamp may blink twice."],
    ["# 2 Limits", "The base shall stay below 60 degrees.", "The cord is short and white."],
    ["# 3 Whistling", "It sings."],
  ];
  const after = [
    ["# 1 Descaling", "Vinegar shall be supplied."],
    ["# 2 Boiling", "Water is wet and cold.", "The kettle shall stop at the boil."],
    ["# 3 Safety", "The base shall stay below 50 degrees.", "The cord is short and white."],
  ];
  expect(await changes(before, after)).toEqual([
    ["section added", undefined, "1"],
    ["level changed", "1", "2"],
    ["requirement added", undefined, "1"],
    ["requirement removed", "1", undefined],
    ["requirement reworded", "2", "3"],
    ["section removed", "3", undefined],
    ["section renamed", "2", "3"],
    ["text changed", "1", "2"],
    ["text removed", "3", undefined],
  ]);
});

test.each([
  ["It shall wait 1.5 s for the water.", "It shall wait 15 s for the water.", "requirement reworded"],
  ["The level shall be < 5 in the pot.", "The level shall be > 5 in the pot.", "requirement reworded"],
  ["The level shall be -5 in the pot.", "The level shall be 5 in the pot.", "requirement reworded"],
  ["The level shall be n+1 in the pot.", "The level shall be n-1 in the pot.", "requirement reworded"],
  ["The lamp shall draw 5 mW at most.", "The lamp shall draw 5 MW at most.", "requirement reworded"],
  ["The log shall hold 8kb at most.", "The log shall hold 8kB at most.", "requirement reworded"],
  ["The kettle shall heat the water.", "The kettle shall not heat the water.", "level changed"],
  [table("", ["Feature", "Need"], [["Hum", "O"]]), table("", ["Feature", "Need"], [["Hum", "M"]]), "level changed"],
])("a small change is one: %j", async (before, after, kind) => {
  expect(await changes([["# 1 Boiling", before]], [["# 1 Boiling", after]])).toEqual([[kind, "1", "1"]]);
});

test("a new item in a required list is a new requirement", async () => {
  const list = ["# 1 Parts", "The box shall hold:", "• a kettle"];
  expect(await changes([list], [[...list, "• two filters"]])).toEqual([["requirement added", undefined, "1"]]);
});

test("statuses that two roles swap are changes", async () => {
  const roles = (...needs) => [["# 1 Features", table("", ["Feature", "Kettle", "Pot"], [["Hum loudly", ...needs]])]];
  expect((await changes(roles("M", "O"), roles("O", "M"))).map(([kind]) => kind)).toEqual([
    "level changed",
    "level changed",
  ]);
});

test("the case of ordinary words, and the space before a unit, are not changes", async () => {
  const [before, after] = ["The 2 lamps shall draw 5mW as a pair.", "The 2 Lamps SHALL draw 5 mW As A Pair."];
  expect(await changes([["# 1 Lamps", before]], [["# 1 Lamps", after]])).toEqual([]);
});

test("a requirement that moves is a change, unless into a subsection", async () => {
  const rule = "The device shall lock its lid for as long as the water in it is hot.";
  const [kettle, pot] = [
    ["# 1 Kettle", "It is tall."],
    ["# 2 Pot", "It is round."],
  ];
  const before = [[...kettle, rule], pot];
  expect(await changes(before, [kettle, [...pot, rule]])).toEqual([["requirement moved", "1", "2"]]);
  expect(await changes(before, [kettle, ["## 1.1 Lid", rule], pot])).toEqual([["section added", undefined, "1.1"]]);
});

test("steps that change places are a change, but not those after a new one, nor bullets", async () => {
  const [fill, heat, pour] = ["Fill the kettle.", "Heat the water.", "Pour it out."];
  const steps = (...texts) => [["# 1 Use", ...texts.map((text, index) => `${index + 1}. ${text}`)]];
  const bullets = (...texts) => [["# 1 Use", ...texts.map((text) => `• ${text}`)]];
  const before = steps(fill, heat, pour);
  expect(await changes(before, steps(heat, fill, pour))).toEqual([["step reordered", "1", "1"]]);
  expect(await changes(before, steps("Open its lid.", fill, heat, pour))).toEqual([["text added", undefined, "1"]]);
  expect(await changes(bullets(fill, heat), bullets(heat, fill))).toEqual([]);
});

test("a title that only gains its parent's name is not renamed", async () => {
  const outline = (title) => [[["# 1 BOIL"], [`## 1.1 ${title}`, "It is short."]]];
  expect(await changes(...outline("Payload"), ...outline("BOIL Payload"))).toEqual([]);
});

const code = (text) => ({ kind: "code", text });
const sections = (...blocks) => [["# 1 Rules", ...blocks]];

test.each([
  ["The flag shall be != 0.", "The flag shall be = 0."],
  ["The key shall be taken from octet[1].", "The key shall be taken from octet[2]."],
  ["The rest shall be size - len octets.", "The rest shall be size len octets."],
  ["The last index shall be len-1 here.", "The last index shall be len1 here."],
  ["The value shall be ATT_MTU 3 at most.", "The value shall be ATT_MTU-3 at most."],
  ["It shall keep a table 16 entries long.", "It shall keep a table 32 entries long."],
  ["The mask shall be a & b.", "The mask shall be a | b."],
  ["The window shall be (n + 1) × 2 slots.", "The window shall be n + 1 × 2 slots."],
  ["The range shall be [0, 100).", "The range shall be [0, 100]."],
  ["The size shall be n * 2 octets.", "The size shall be n / 2 octets."],
  ["The size shall be 2^{n}-1 octets.", "The size shall be 2^{n-1} octets."],
  ["The values shall be 1, 2 and 5.", "The values shall be 12 and 5."],
  ["The values shall be 1-5 here.", "The values shall be 1, 5 here."],
  ["It shall send AT+B=<a>[,<b>] once.", "It shall send AT+B=<a>,<b> once."],
  ["It shall stop if (hot or dry) and on.", "It shall stop if hot or (dry and on)."],
  ["If the lid is open the pot MUST close the link.", "If the lid is open it is a Malformed Packet."],
  [
    "The kettle shall store the whole log of the session.",
    "The kettle shall not discard the whole log of the session.",
  ],
  ["Old kettles may refuse to boil milk.", "Old kettles might refuse to boil milk."],
])("“%s” → “%s” is a rewording", async (before, after) => {
  expect(await changes(sections(before), sections(after))).toEqual([["requirement reworded", "1", "1"]]);
});

test.each([
  [code("if (a > b) {\n  x = 1;\n}"), code("if (a > b) {\n  X = 1;\n}")],
  [code("heat();\nwait(a, b);"), code("heat();\nwait(a; b);")],
  [table("", ["Step", "Time in ms"], [["Boil", "5"]]), table("", ["Step", "Time in s"], [["Boil", "5"]])],
  [
    table("", ["Pin", "Reference Voltage"], [["Heat pin", "3.3"]]),
    table("", ["Pin", "Reference Voltage"], [["Heat pin", "1.8"]]),
  ],
])("listings, headers and cells are compared: %j", async (before, after) => {
  expect(await changes(sections(before), sections(after))).toEqual([["text changed", "1", "1"]]);
});

test.each([
  ["[2]", "[3]"],
  ["uint8 [4]", "uint8 [6]"],
  ["- 5 dB", "5 dB"],
  ["* 2", "/ 2"],
  ["[-Pi, Pi]", "[Pi, Pi]"],
  ["7:4", "7, 4"],
  ["1..4", "1, 4"],
  ["∞", ""],
  ["≈ 5", "5"],
  ["a → b", "a ← b"],
  ["x ∈ S", "x ∉ S"],
  ["a ∧ ¬b", "a ∧ b"],
  ["⌊n/2⌋", "⌈n/2⌉"],
  ["2(n + 1)", "2n + 1"],
  ["$SYS/#", "$SYS/"],
  ["given in steps as specified in 2.5 dB", "given in steps as specified in 1.5 dB"],
])("the cell “%s” → “%s” is a change", async (...values) => {
  const [before, after] = values.map((value) => sections(table("", ["Name", "Value"], [["Size of the jug", value]])));
  expect(await changes(before, after)).toEqual([["text changed", "1", "1"]]);
});

test.each([
  ["It shall stop - even when cold.", "It shall stop, even when cold."],
  ["The name shall be in UTF-8 here.", "The name shall be in UTF8 here."],
  [table("Table 1 - Sizes", ["Size"], [["Large"]]), table("Table 1 Sizes", ["Size"], [["Large"]])],
  ["It shall do as table 16 shows.", "It shall do as table 17 shows."],
])("%j → %j is no change", async (before, after) => {
  expect(await changes(sections(before), sections(after))).toEqual([]);
});

test("an item's number is a change where it jumps, and not where the list only goes on from another", async () => {
  const modes = (...numbers) =>
    sections(...["Keep warm.", "Boil hard.", "Switch off."].map((mode, at) => `${numbers[at]}. ${mode}`));
  expect(await changes(modes(1, 2, 3), modes(1, 2, 7))).toEqual([["text changed", "1", "1"]]);
  expect(await changes(modes(1, 2, 3), modes(0, 1, 2))).toEqual([["text changed", "1", "1"]]);
  expect(await changes(modes(1, 2, 3), modes(1, 1, 2))).toEqual([]);
});

test("a value that moves to another column is a change, and a renamed column changes no row", async () => {
  const limits = (header, row) => sections(table("", header, [row]));
  const before = limits(["Name", "Least", "Most"], ["Heat", "5", ""]);
  for (const after of [
    limits(["Name", "Least", "Most"], ["Heat", "", "5"]),
    limits(["Name", "Min", "Most"], ["Heat", "5", ""]),
  ])
    expect(await changes(before, after)).toEqual([["text changed", "1", "1"]]);
});

test("a number in brackets is a change unless the references were renumbered", async () => {
  const citing = (label, ...entries) => [
    ...sections(`It shall use Steam ${label} here.`),
    ["# 2 References", ...entries],
  ];
  const before = citing("[1]", "[1] Steam", "[2] Water");
  expect(await changes(before, citing("[2]", "[1] Water", "[2] Steam"))).toEqual([]);
  expect(await changes(before, citing("[2]", "[1] Steam", "[2] Water"))).toEqual([["requirement reworded", "1", "1"]]);
});

test("a picture that holds both numbers does not hide a change from one to the other", async () => {
  const picture = { kind: "figure", caption: "", text: "Length 0 1 2 3 4 5 6 7" };
  const [before, after] = ["4", "6"].map((size) => sections(picture, table("", ["Field", "Size"], [["Length", size]])));
  expect(await changes(before, after)).toEqual([["text changed", "1", "1"]]);
});

test("a rule that went to a subsection keeps its level, although a like sentence took its place", async () => {
  const rule = (who) =>
    `If the lid exists the ${who} shall set the heat field of the lid status to the heat of the water.`;
  const before = [["# 1 Lid", "The lid is round.", rule("kettle")]];
  const after = [
    ["# 1 Lid", "The lid is round.", "The heat field of the lid status is the heat of the water."],
    ["## 1.1 Reading", rule("server")],
  ];
  expect(await changes(before, after)).toEqual([
    ["section added", undefined, "1.1"],
    ["requirement reworded", "1", "1.1"],
    ["text added", undefined, "1"],
  ]);
});

test("remarks in brackets, a listing's indentation and words within a picture are no changes", async () => {
  const before = sections("It shall stop, e.g. when dry, at once.", code("a = 1;\n  b = 2;"), "Pour the tea.");
  const picture = { kind: "figure", caption: "", text: "Then wait. Pour the tea." };
  const after = sections("It shall stop (e.g. when dry) at once.", code("a=1;\nb=2;"), picture);
  expect(await changes(before, after)).toEqual([]);
});

test("two sentences that become one are a rewording, and no removal", async () => {
  const before = sections("The kettle shall stop when the water boils. The lamp on the lid shall then go out.");
  const after = sections("The kettle shall stop when the water boils, and the lamp on the lid shall go out.");
  expect(await changes(before, after)).toEqual([["requirement reworded", "1", "1"]]);
});

test("a reference that leads to another section is a change", async () => {
  const outline = (number) => [
    ...sections(`It shall follow Section ${number}.`),
    ["# 2 Tea", "Brown."],
    ["# 3 Milk", "White."],
  ];
  expect(await changes(outline(2), outline(3))).toEqual([["requirement reworded", "1", "1"]]);
});

test("new features, bits, codes and commands come first", async () => {
  const version = (isNew) =>
    specOf(
      documentOf(
        sections(
          `The kettle ${isNew ? "shall" : "should"} stop at the boil.`,
          table("", ["Feature", "Kettle"], [["Boil", "M"], ...(isNew ? [["Keep warm", "O"]] : [])]),
          table(
            "",
            ["Bit", "Meaning"],
            [
              ["0", "Hot"],
              ["1", isNew ? "Scaled" : "Reserved"],
            ],
          ),
          table("", ["Error code", "Name"], [["0x80", "Dry"], ...(isNew ? [["0x81", "Lid open"]] : [])]),
          ...(isNew ? ["AT+WARM holds the heat."] : []),
        ),
      ),
    );
  const found = (await compare(version(false), version(true), new AbortController().signal)).changes;
  expect(found.slice(0, 4).map(({ novelty }) => [novelty.kind, novelty.name])).toEqual([
    ["feature", "Keep warm"],
    ["bit", "bit 1 Scaled"],
    ["code", "0x81 Lid open"],
    ["command", "AT+WARM"],
  ]);
  expect(found[4].kind).toBe("level changed");
});
