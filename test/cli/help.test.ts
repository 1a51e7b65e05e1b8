import { cpSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { EXAMPLES } from "../../src/cli/examples.ts";
import { startAedes } from "../support/brokers.ts";
import { runCli, startCli, tempDir } from "../support/specwire.ts";

const cwd = tempDir();
cpSync("examples", join(cwd, "examples"), { recursive: true });
const broker = await startAedes();
afterAll(broker.stop);
const absentBus = `unix:path=${join(tempDir(), "bus")}`;
const env = {
  HOME: tempDir(),
  TMPDIR: tempDir(),
  SPECWIRE_SPECS_DIR: join(cwd, "examples/specs"),
  DBUS_SYSTEM_BUS_ADDRESS: absentBus,
  DBUS_SESSION_BUS_ADDRESS: absentBus,
};

/** With what these end here, where there is no radio and no model. */
const LACKS = { "ble dump": "system bus", "ble check": "system bus", doctor: "embedding model" };

async function commandsOf(...group) {
  const { stdout } = await runCli([...group, "--help"]);
  const [list] = stdout.split("Commands:\n")[1].split("\n\n");
  return list
    .match(/(?<=^ {2})[a-z]+/gm)
    .filter((name) => name !== "help")
    .map((name) => [...group, name].join(" "));
}

it("has an example for every command", async () => {
  const groups = ["mqtt", "ble"];
  const all = [await commandsOf(), ...(await Promise.all(groups.map((group) => commandsOf(group))))].flat();
  expect(all.filter((name) => !groups.includes(name)).sort()).toEqual(Object.keys(EXAMPLES).sort());
});

it("shows an example, then the command's own flags, and only the settings that matter", async () => {
  const { stdout } = await runCli(["capture", "--help"]);
  expect(stdout).toMatch(/Examples:\n {2}specwire capture examples.*--keylog.*--specs/s);
  expect(stdout).not.toContain("--proxy-host");
});

it.each([
  ["ui", /--no-open.*--broker/s],
  ["mqtt proxy", /--fault.*--proxy-host/s],
  ["ble", /Commands:.*\nOptions:.*Global Options:/s],
])("shows what %s heeds", async (name, order) => {
  expect((await runCli([...name.split(" "), "--help"])).stdout).toMatch(order);
});

const cases = Object.entries(EXAMPLES).flatMap(([name, lines]) => lines.map((line) => [name, line]));

it.each(cases)("runs specwire %s %s", async (name, line) => {
  const words = `${name} ${line.replace("mqtt://localhost:1883", broker.url)}`.match(/'[^']*'|"[^"]*"|\S+/g);
  const args = words.map((word) => word.replace(/^['"]|['"]$/g, ""));
  if (name === "ui") {
    const { child, done } = startCli([...args, "--no-open", "--port", "0"], { env, cwd });
    child.stdout.once("data", () => child.kill());
    return expect((await done).stdout).toContain("http://");
  }
  const { status, stdout, stderr } = await runCli(args, { env, cwd });
  if (name in LACKS) expect(stdout + stderr).toContain(LACKS[name]);
  else expect(status, stderr).toBe(0);
});
