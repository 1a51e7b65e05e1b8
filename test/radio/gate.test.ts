import { mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { BLUEZ } from "../../src/radio/bluez/bluetooth.ts";
import { openBus } from "../../src/radio/dbus/daemon-client.ts";
import { fileToSend, fileToWrite } from "../../src/system/allowed-paths.ts";
import { runCli, startServer, tempDir } from "../support/specwire.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test("while the radio is off, the instructions say how to turn it on and none of its code is loaded", async () => {
  const loaded = async (args) => {
    const coverage = tempDir();
    await runCli(["call", "list_indexed_specs", "--no-semantic", ...args], { env: { NODE_V8_COVERAGE: coverage } });
    const scripts = readdirSync(coverage).flatMap(
      (file) => JSON.parse(readFileSync(join(coverage, file), "utf8")).result,
    );
    const files = scripts
      .filter(({ url }) => url.includes("/dist/"))
      .map(({ url }) => readFileSync(url.startsWith("file:") ? new URL(url) : url, "utf8"));
    return /org\.freedesktop\.DBus|bt_list_adapters/.test(files.join());
  };
  expect([await loaded([]), await loaded(["--toolsets", "+bluetooth"])]).toEqual([false, true]);
  const { client, call } = await startServer(["--no-semantic"]);
  expect(client.getInstructions()).toContain("--toolsets +bluetooth");
  expect((await call("bt_scan")).text).toContain("--toolsets +device");
});

test("--read-only hides and refuses what makes changes, in the server and the CLI", async () => {
  const args = ["--toolsets", "all", "--read-only", "--no-semantic"];
  const { client, call } = await startServer(args);
  const { tools } = await client.listTools();
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name)).toEqual([
    "refresh_index",
  ]);
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["bt_scan", "bt_ble_read", "bt_phonebook_list"]),
  );
  for (const tool of ["bt_ble_write", "bt_pair", "bt_obex_get"])
    expect((await call(tool)).text).toContain("without --read-only");
  expect(await runCli(["call", "bt_unpair", ...args])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--read-only"),
  });
});

test("on another system the tools say what they need", async () => {
  vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  await expect(openBus(BLUEZ)).rejects.toThrow("needs Linux with BlueZ, and this is darwin");
});

describe("the file rules", () => {
  const none = { allowPaths: [] };
  function machine(cwd = "home/project") {
    const key = `-----BEGIN OPENSSH ${"PRIVATE"} KEY-----`;
    const files = [
      "home/diary",
      "home/project/a.txt",
      "home/project/.git/config",
      "home/project/.env.local",
      "home/Téléchargements/b",
      "other/c",
      "tmp/d",
    ];
    const config = {
      "home/.config/user-dirs.dirs": 'XDG_DOWNLOAD_DIR="$HOME/Téléchargements"\nXDG_DESKTOP_DIR="$HOME/"\n',
    };
    const root = realpathSync(
      tempDir({ ...Object.fromEntries(files.map((file) => [file, "x"])), ...config, "home/project/notes": key }),
    );
    mkdirSync(join(root, "home/Documents"));
    for (const [name, value] of Object.entries({
      HOME: join(root, "home"),
      USERPROFILE: join(root, "home"),
      TMPDIR: join(root, "tmp"),
      TEMP: join(root, "tmp"),
      XDG_CONFIG_HOME: "",
    }))
      vi.stubEnv(name, value);
    vi.spyOn(process, "cwd").mockReturnValue(join(root, cwd));
    return root;
  }

  test("allow the working, user's and temp folders, and --allow-path", async () => {
    const root = machine();
    for (const path of ["a.txt", "~/Téléchargements/b", join(root, "tmp/d")]) await fileToSend(path, none);
    expect(await fileToWrite("~/Documents/new/x", none, false)).toBe(join(root, "home/Documents/new/x"));
    await expect(fileToSend(join(root, "other/c"), none)).rejects.toThrow("--allow-path");
    await fileToSend(join(root, "other/c"), { allowPaths: [join(root, "other")] });
  });

  test("do not open the home folder by working in it", async () => {
    machine("home");
    await expect(fileToSend("diary", none)).rejects.toThrow("outside");
  });

  test("follow links and dots", async () => {
    const root = machine();
    symlinkSync(join(root, "other"), join(root, "home/project/out"));
    symlinkSync(join(root, "other/new"), join(root, "home/project/dangling"));
    for (const path of ["out/c", "out/new", "../diary"])
      await expect(fileToWrite(path, none, true)).rejects.toThrow("outside");
    await expect(fileToWrite("dangling", none, true)).rejects.toThrow("broken link");
  });

  test("keep secrets, folders and existing files", async () => {
    machine();
    for (const path of [".git/config", ".env.local", "notes", "id_ed25519"])
      await expect(fileToSend(path, none)).rejects.toThrow("secrets");
    await expect(fileToWrite(".", none, true)).rejects.toThrow("a folder");
    await expect(fileToWrite("a.txt", none, false)).rejects.toThrow("overwrite=true");
  });
});
