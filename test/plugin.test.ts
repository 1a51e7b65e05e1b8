import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import marketplace from "../.claude-plugin/marketplace.json" with { type: "json" };
import manifest from "../package.json" with { type: "json" };
import plugin from "../plugin/.claude-plugin/plugin.json" with { type: "json" };
import { allToolsets } from "../src/tools/catalog.ts";
import { runCli, startServer } from "./support/specwire.ts";

const tools = new Map((await allToolsets()).flatMap(({ tools }) => tools).map((tool) => [tool.name, tool]));

describe("the Claude Code plugin", () => {
  it("is this package's, and the marketplace leads to it", () => {
    expect(plugin).toMatchObject({ name: manifest.name, version: manifest.version, license: manifest.license });
    expect(marketplace.plugins).toEqual([{ name: plugin.name, source: "./plugin" }]);
  });

  it.each([
    ["", "none was given"],
    ["lab/#", "lab/#"],
  ])("starts the server with allow_publish %j", async (option, allowed) => {
    const { command, args } = plugin.mcpServers.specwire;
    expect(manifest.bin).toHaveProperty(command);
    const filled = args.map((arg) => arg.replace(/\$\{user_config\.allow_publish\}/, option));
    const { call } = await startServer(filled, { env: { SPECWIRE_BROKER: "mqtt://127.0.0.1:1" } });
    const { text } = await call("mqtt_publish", { topic: "door/open", payload: "1" });
    expect(text).toContain(`outside --allow-publish (${allowed}). Nothing was sent.`);
  });
});

describe.each(readdirSync("plugin/skills"))("the skill %s", (name) => {
  const text = readFileSync(`plugin/skills/${name}/SKILL.md`, "utf8");
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code);
  const commands = spans.filter((code) => code.startsWith("specwire "));

  it("has its folder's name, and says when to use it", () => {
    expect(text).toMatch(new RegExp(`^---\nname: ${name}\ndescription: [^:\n]+ Use [^:\n]+\n---\n`));
  });

  it("names only tools and arguments that exist", () => {
    const calls = spans.filter((code) => !commands.includes(code));
    expect(calls.length).toBeGreaterThan(3);
    for (const call of calls) {
      const [tool, ...args] = call.match(/\w+/g);
      expect([...tools.keys()], call).toContain(tool);
      expect(Object.keys(tools.get(tool).input.shape), call).toEqual(expect.arrayContaining(args));
    }
  });

  it("names only commands and flags that exist", async () => {
    for (const line of commands) {
      const command = line.split(" ")[1];
      const { stdout } = await runCli([command, "--help"]);
      for (const word of [`specwire ${command}`, ...(line.match(/--[\w-]+/g) ?? [])])
        expect(stdout, line).toContain(word);
    }
  });
});
