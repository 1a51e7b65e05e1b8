/** Advice on the command line names commands and flags. */

import { readdirSync, readFileSync } from "node:fs";
import { Command } from "commander";
import { parseAst } from "rolldown/parseAst";
import { expect, it } from "vitest";
import { commandAudience } from "../../src/cli/audience.ts";
import { allToolsets } from "../../src/tools/catalog.ts";
import { COMMANDS } from "../../src/tools/command-hints.ts";
import { EXAMPLES, runCli, tempDir } from "../support/specwire.ts";

const tools = (await allToolsets()).flatMap((toolset) => toolset.tools);
const TOOL = new RegExp(String.raw`(?<!specwire call )\b(?:${tools.map(({ name }) => name).join("|")})\b`);
const argumentNames = tools.filter(({ name }) => name in COMMANDS).flatMap(({ input }) => Object.keys(input.shape));
/** An argument that is named as one, and that nothing marks. */
const BARE_ARGUMENT = new RegExp(
  String.raw`\b(?:Give|Set|Leave out|[Rr]aise) (?:${argumentNames.filter((name) => !name.includes("_")).join("|")})\b(?! such as)`,
);

const { hint } = commandAudience(new Command("get").argument("[spec]").option("--max-chars <n>").option("--key <k>"));

it.each([
  ["Call refresh_index, or raise max_chars.", "Run `specwire index`, or raise --max-chars."],
  ["Give `spec` and `keys`.", "Give SPEC and --key."],
  ["Call bt_pair first.", "Run `specwire call bt_pair --toolsets +bluetooth` first."],
])("rewords %s", (text, worded) => expect(hint(text)).toBe(worded));

it.each([
  'No section "mqtt_publish" or “max_chars”.',
  "> Call mqtt_publish with max_chars.",
  "Name one of: 3.1 mqtt_publish; 3.2 bt_connect.",
  "Cannot read docs/mqtt_publish or mqtt_publish.md, where mqtt_publish() is.",
])("leaves what is not ours: %s", (text) => expect(hint(text)).toBe(text));

it("knows each tool's own command", () => {
  for (const { name, command } of tools) if (command) expect(COMMANDS[name]).toBe(command.name);
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(COMMANDS)));
});

/** Every sentence in the source, with the names of the calls, properties and constants that it stands in. */
function* sentencesIn(node, around = []) {
  const text = node.type === "TemplateLiteral" ? node.quasis.map(({ value }) => value.cooked).join("…") : node.value;
  if (typeof text === "string" && text.includes(" ")) yield { text, around };
  const name = node.callee?.property?.name ?? node.callee?.name ?? node.key?.name ?? node.id?.name;
  for (const child of Object.values(node).flat())
    if (child?.type) yield* sentencesIn(child, name ? [...around, name] : around);
}

/** What only an agent or a server's operator reads, and other stacks' own function names. */
const NOT_FOR_COMMANDS = /^(?:mcp|ui|tools.viewer|protocols.errors.stacks.zephyr)|prompts\.ts$|serve\.ts$/;
const FOR_AGENTS = ["description", "describe", "instructions", "prompts", "INSTRUCTIONS"];
const sentences = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts") && !NOT_FOR_COMMANDS.test(file))
  .flatMap((file) =>
    [...sentencesIn(parseAst(readFileSync(`src/${file}`, "utf8"), { lang: "ts" }))].map((found) => ({
      file,
      ...found,
    })),
  )
  .filter(({ around }) => !around.some((name) => FOR_AGENTS.includes(name)));
const listed = (found) => found.map(({ file, text }) => `${file}: ${text}`);

it("can reword every message of the source", () => {
  expect(sentences.filter(({ text }) => TOOL.test(text)).length).toBeGreaterThan(50);
  // A proxy in the background exists only in a server.
  const reachable = sentences.filter(({ text }) => !/mqtt_proxy_(?:status|stop)/.test(text));
  expect(listed(reachable.filter(({ text }) => TOOL.test(hint(text)) || BARE_ARGUMENT.test(text)))).toEqual([]);
});

it("has every answer's own wording pass its advice through hint", () => {
  // Errors and notes pass by themselves, and only an agent's analysis leaves findings out.
  const passes = ({ around }) => around.some((name) => /^(?:hint|SpecwireError|findingsText)$|Notes$/.test(name));
  const wording = sentences.filter(({ file }) => /^tools.(?:specs|mqtt|wire)/.test(file));
  expect(listed(wording.filter((found) => TOOL.test(found.text) && !passes(found)))).toEqual([]);
});

it.each([
  [["get", "lantern"], "SECTION is required. `specwire get` takes SPEC, SECTION, --include-subsections"],
  [["diff", "lantern"], "`specwire diff` takes FROM, TO, SECTION, --role."],
  [["decode", "gatt", "55"], "Give --uuid, as in 2a37."],
  [["search", "lamp", "--mode", "semantic", "--no-semantic"], "With --mode bm25"],
  [["search", "lamp", "--top-k", "0"], "Invalid --top-k 0"],
  [["lookup", "zzzz"], "`specwire search` finds other wordings"],
  [["mqtt", "pub", "a", "b", "--wait", "x"], "--wait, --max-chars."],
  [["page", "lantern"], "Give a PAGE or a --figure."],
  [["capture", `${EXAMPLES}/../captures/lamp-pairing.btsnoop`, "--view", "gatt", "--frame", "1"], "Leave out --view."],
  [["call", "get_spec_section", "{}"], "get_spec_section takes spec, section, include_subsections"],
])("%j fails with %s", async (args, remedy) => {
  expect((await runCli([...args, "--specs", EXAMPLES, "--cache-dir", tempDir()])).stderr).toContain(remedy);
});
