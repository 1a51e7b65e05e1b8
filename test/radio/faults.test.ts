import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterEach, expect, test } from "vitest";
import { heading, paragraph } from "../../scripts/pdf/typeset.ts";
import { BLUEZ_CONNECTION_ERRORS } from "../../src/protocols/errors/stacks/bluez.ts";
import { specPdf } from "../support/pdfs.ts";
import { ERAS, startRadio } from "../support/radio/client.ts";
import { ADAPTER, addressOf, FakeBluez, flags } from "../support/radio/fake-bluez.ts";
import { startBus } from "../support/radio/private-bus.ts";
import { refuse, Service, until, uuid } from "../support/radio/service.ts";
import { describeWith, needs } from "../support/requirements.ts";
import { BIN, runCli, tempDir } from "../support/specwire.ts";

/** All that src/error.h of BlueZ has had from 5.66 to 5.87. */
const CONNECTION_ERRORS = Object.entries({
  br: `aborted-by-local aborted-by-remote adapter-not-powered already-connected bad-socket busy canceled
    concurrent-connection-limit create-socket invalid-argument key-missing lmp-protocol-error memory-allocation
    not-supported page-timeout profile-unavailable refused sdp-search timeout unknown`,
  le: `abort-by-local abort-by-remote adapter-not-powered already-connected bad-socket busy
    concurrent-connection-limit create-socket gatt-browsing invalid-arguments key-missing
    link-layer-protocol-error memory-allocation not-supported refused timeout unknown`,
}).flatMap(([transport, names]) => names.split(/\s+/).map((name) => `${transport}-connection-${name}`));

const never = () => new Promise(() => {});
const target = { address: addressOf(1) };
const heartRate = { ...target, char_uuid: "2a37" };
const stops = [];
afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});

async function setUp({ adapter = {}, rules = "", clientOptions = {}, args = [] } = {}) {
  const bus = await startBus(rules);
  const env = { DBUS_SYSTEM_BUS_ADDRESS: bus.address, DBUS_SESSION_BUS_ADDRESS: bus.address };
  const bluez = await FakeBluez.start(bus.address, adapter);
  const radio = await startRadio(env, { clientOptions, args });
  stops.push(bus.stop, () => radio.client.close());
  return { ...radio, bluez, bus, env };
}

describeWith([needs.linux, needs.program("dbus-daemon"), needs.program("script")], "with a fake BlueZ", () => {
  test("takes addresses in any spelling, and needs no adapter when there is one", async () => {
    const { bt, fails, bluez } = await setUp();
    bluez.addDevice(0xab);
    for (const address of ["c8:7b:23:00:00:ab", "C8-7B-23-00-00-AB", " c87b230000AB\n", "C8_7B_23_00_00_AB"])
      expect((await bt("device_info", { address })).name).toBe("Sensor 171");
    for (const adapter of [undefined, "HCI0", 0, "00-1a-7d-00-00-01"])
      expect((await bt("adapter_info", { adapter })).name).toBe("hci0");
    expect(await fails("device_info", { address: "C8:7B" })).toContain("six bytes");
    expect(await fails("adapter_info", { adapter: "hci7" })).toContain("one of: hci0");
  });

  test("a scan of one transport leaves out devices that have shown only the other", async () => {
    const { bt, bluez } = await setUp();
    const speaker = { UUIDs: ["as", [uuid("110b")]], Class: ["u", 0x240418] };
    for (const [index, more] of [{}, speaker, { Class: speaker.Class }].entries()) bluez.addDevice(index, more);
    const scans = await Promise.all(["ble", "classic"].map((mode) => bt("scan", { mode, timeout: 1 })));
    expect(scans.map((found) => found.map(({ name }) => name.at(-1)).join())).toEqual(["0,2", "1,2"]);
    expect(scans[1][0]).toMatchObject({
      services: ["Audio Sink"],
      class_name: "Audio/Video: Headphones (Rendering, Audio)",
    });
  });

  test("cuts a long list, and says how to go on", async () => {
    const { bt, bluez } = await setUp();
    for (let index = 0; index < 5; index++) bluez.addDevice(index, flags({ Paired: index === 4 }));
    expect(await bt("list_devices", { limit: 2 })).toMatchObject([
      { paired: true },
      {},
      { more: "3 more: call again with offset 2." },
    ]);
  });

  test("names the cause: no adapter, rfkill, not ready, BlueZ not running, no bus", async () => {
    const { fails, bluez, bus } = await setUp({ adapter: null });
    expect(await fails("scan")).toContain("no adapter");
    bluez.addAdapter({ Powered: ["b", false], PowerState: ["s", "off-blocked"] });
    expect(await fails("adapter_power", { on: true })).toContain("rfkill unblock");
    bluez.change(ADAPTER, "Adapter1", { Powered: true, PowerState: "on" });
    bluez.overrides.StartDiscovery = () => refuse("NotReady", "Resource Not Ready");
    expect(await fails("scan")).toContain("bt_adapter_power");
    await bluez.close();
    expect(await fails("list_adapters")).toContain("systemctl start bluetooth");
    bus.stop();
    expect(await fails("list_adapters")).toContain("need Linux with D-Bus and BlueZ");
  });

  test("names the group when the bus denies access", async () => {
    const { fails } = await setUp({ rules: '<deny send_destination="org.bluez"/>' });
    expect(await fails("list_adapters")).toContain("usermod -aG bluetooth");
  });

  test("cites the code behind BlueZ's words", async () => {
    const { fails, bluez } = await setUp();
    bluez.addSensor(1);
    bluez.overrides.Connect = () => refuse("Failed", "br-connection-page-timeout");
    expect(await fails("connect", target)).toMatch(/0x04 Page Timeout \(Core .*Vol 1, Part F/);
    bluez.overrides.ReadValue = () => refuse("NotPermitted", "Not paired");
    expect(await fails("ble_read", heartRate)).toMatch(/Insufficient Authentication.*bt_pair/);
    bluez.overrides.ReadValue = () => refuse("Failed", "Operation failed with ATT error: 0xff");
    expect(await fails("ble_read", heartRate)).toContain("0xFF Out of Range");
  });

  test("has a cause for each of BlueZ's connection errors, and marks it where it is a guess", async () => {
    const { fails, bluez } = await setUp();
    bluez.addDevice(1);
    const errors = {};
    for (const name of CONNECTION_ERRORS) {
      bluez.overrides.Connect = () => refuse("Failed", name);
      errors[name] = await fails("connect", target);
      expect(errors[name], name).toContain(`Connect failed (Failed: ${name}). `);
      expect(errors[name], name).toContain(BLUEZ_CONNECTION_ERRORS.find((known) => known.name === name).cause);
    }
    expect(errors["le-connection-abort-by-local"]).toContain("a guess");
    expect(errors["br-connection-key-missing"]).toMatch(/0x06 PIN or Key Missing.*bt_unpair/);
    expect(errors["br-connection-key-missing"]).not.toContain("guess");
  });

  test.each([
    ["the newest Core", [], "5.4", "2.4"],
    ["the Core that --pin names", ["--pin", "core@5.3"], "5.3", "2.9"],
  ])("cites and quotes an error from %s", async (_, pin, version, section) => {
    const core = (edition, number) =>
      specPdf("Bluetooth Core Specification", edition, [
        heading("", "Vol 1, Part F"),
        heading(number, "Page Timeout (0x04)"),
        paragraph(`In edition ${edition}, this code says that nobody answered the knock on the door.`),
      ]);
    const specs = tempDir({ "core-5.3.pdf": await core("5.3", "2.9"), "core-5.4.pdf": await core("5.4", "2.4") });
    const { fails, bluez, client } = await setUp({ args: ["--toolsets", "bluetooth,specs", "--specs", specs, ...pin] });
    await client.callTool({ name: "refresh_index", arguments: {} });
    bluez.addSensor(1);
    bluez.overrides.Connect = () => refuse("Failed", "br-connection-page-timeout");
    const error = await fails("connect", target);
    expect(error).toContain(`0x04 Page Timeout (Core ${version}, Vol 1, Part F, §${section}, p. 2)`);
    expect(error).toContain(`\n> In edition ${version}, this code says`);
  });

  test("cites the library's version for a value that was read, too", async () => {
    const core = await specPdf("Bluetooth Core Specification", "5.3", [
      heading("", "Vol 3, Part C"),
      heading("12.9", "Device Name Characteristic"),
      paragraph("This value holds what the owner calls the thing."),
    ]);
    const args = ["--toolsets", "bluetooth,specs", "--specs", tempDir({ "core.pdf": core })];
    const { bt, bluez, client } = await setUp({ args });
    await client.callTool({ name: "refresh_index", arguments: {} });
    const { characteristic } = bluez.addSensor(1);
    bluez.change(characteristic, "GattCharacteristic1", { UUID: uuid("2a00") });
    const name = { ...target, char_uuid: "2a00" };
    const answers = [await bt("ble_read", name), await bt("ble_collect", { ...name, seconds: 0 })];
    for (const { citation } of answers) expect(citation).toBe("Core 5.3, Vol 3, Part C, §12.9, p. 2");
  });

  test("unpairs although RemoveDevice never replies", async () => {
    const { bt, bluez } = await setUp();
    bluez.addDevice(1);
    bluez.overrides.RemoveDevice = (path) => {
      bluez.remove(path);
      return never();
    };
    expect((await bt("unpair", target)).status).toBe("removed");
  });

  test("a call that hangs blocks no other, and ends when the adapter is unplugged", async () => {
    const { bt, fails, bluez } = await setUp();
    const device = bluez.addDevice(1);
    bluez.overrides.Connect = never;
    const [connecting, scanning] = [fails("connect", target), fails("scan", { timeout: 100 })];
    await until(() => bluez.calls.includes("Connect") && bluez.calls.includes("StartDiscovery"));
    expect(await bt("list_devices")).toHaveLength(1);
    for (const path of [device, ADAPTER]) bluez.remove(path);
    expect([await connecting, await scanning]).toEqual([
      expect.stringContaining("went away"),
      expect.stringContaining("adapter went away"),
    ]);
    bluez.addAdapter();
    expect(await bt("list_adapters")).toHaveLength(1);
  });

  test("a read that BlueZ fails as it begins to pair needs pairing, and is not the device's error", async () => {
    const { fails, bluez } = await setUp();
    const { device } = bluez.addSensor(1);
    bluez.overrides.ReadValue = () => {
      setImmediate(() => bluez.askAgent("RequestAuthorization", "o", device).catch(() => {}));
      refuse("Failed", "Operation failed with ATT error: 0x0e");
    };
    expect(await fails("ble_read", heartRate)).toContain("needs pairing");
  });

  test("a cancelled read keeps refusing a pairing until the device has answered", async () => {
    const { bt, bluez } = await setUp();
    bluez.addSensor(1);
    let answer = null;
    bluez.overrides.ReadValue = () => new Promise((resolve) => (answer = resolve));
    const cancel = new AbortController();
    const reading = bt("ble_read", heartRate, { signal: cancel.signal }).catch(() => {});
    await until(() => answer);
    cancel.abort();
    await reading;
    await bt("connect", target);
    expect(bluez.calls).not.toContain("UnregisterAgent");
    answer(Buffer.from([0, 72]));
    await until(() => bluez.calls.includes("UnregisterAgent"));
  });

  test.each(Object.keys(ERAS))("outlives a restart of bluetoothd, and tells a subscriber of %s", async (era) => {
    const { bt, fails, client, bluez, bus } = await setUp({ clientOptions: ERAS[era] });
    const updated = [];
    const uri = "bluetooth://connected";
    client.setNotificationHandler("notifications/resources/updated", ({ params }) => updated.push(params.uri));
    bluez.addSensor(1);
    await bt("ble_notify", { ...heartRate, enable: true });
    await (era === "2025" ? client.subscribeResource({ uri }) : client.listen({ resourceSubscriptions: [uri] }));
    bluez.overrides.ReadValue = never;
    const reading = fails("ble_read", heartRate);
    await until(() => bluez.calls.includes("ReadValue"));
    await bluez.close();
    expect(await reading).toContain("bluetoothd stopped");
    await until(() => updated.splice(0).includes(uri));
    expect((await bt("ble_notification_status")).subscriptions).toMatchObject([{ notifying: false }]);

    const again = await FakeBluez.start(bus.address);
    again.addSensor(1);
    await until(() => updated.includes(uri));
    await bt("ble_notify", { ...heartRate, enable: true });
    expect(again.calls).toContain("StartNotify");
  });

  test("waits for service resolution, and gives up when the link drops", async () => {
    const { bt, fails, bluez } = await setUp();
    const [slow, lost] = [1, 2].map((index) => bluez.addSensor(index, flags({ ServicesResolved: false })).device);
    const calls = [bt("ble_services", target), fails("ble_services", { address: addressOf(2) })];
    await bt("list_devices");
    bluez.change(slow, "Device1", { ServicesResolved: true });
    bluez.change(lost, "Device1", { Connected: false });
    expect(await Promise.all(calls)).toMatchObject([
      [{ uuid_short: "0x180D" }],
      expect.stringContaining("not connected"),
    ]);
  });

  test("sees a link that BlueZ does not announce, whoever made it", async () => {
    const { bt, bluez } = await setUp();
    const [ours, theirs] = [bluez.addDevice(1), bluez.addDevice(2)];
    bluez.overrides.Connect = () => {
      bluez.changeSilently(ours, "Device1", { Connected: true });
      bluez.change(ours, "Device1", { ServicesResolved: true });
    };
    expect((await bt("connect", target)).device.connected).toBe(true);
    bluez.changeSilently(theirs, "Device1", { Connected: true });
    bluez.change(theirs, "Device1", { ServicesResolved: true });
    await until(async () => (await bt("list_devices", { filter: "connected" })).length === 2);
  });

  test("keeps the reason of a link that ends before Connect's answer is looked at", async () => {
    const { fails, bluez } = await setUp();
    const device = bluez.addDevice(1, flags({ Paired: true }));
    bluez.overrides.Connect = () => {
      bluez.change(device, "Device1", { Connected: true });
      bluez.bus.sendSignal(device, "org.bluez.Device1", "Disconnected", "ss", ["org.bluez.Reason.Authentication", ""]);
      bluez.change(device, "Device1", { Connected: false });
    };
    expect(await fails("connect", target)).toContain("Reason.Authentication). It has lost its bond");
  });

  test("a short link that another program made is no sign of a lost bond", async () => {
    const { bt, bluez } = await setUp();
    const phone = bluez.addDevice(1, flags({ Paired: true }));
    await bt("list_devices");
    for (const Connected of [true, false]) bluez.change(phone, "Device1", { Connected });
    expect((await bt("pair", target)).status).toBe("already_paired");
  });

  test("collects what a sensor sent before it disconnected", async () => {
    const { bt, fails, bluez } = await setUp();
    const { device, characteristic } = bluez.addSensor(1);
    await bt("ble_notify", { ...heartRate, enable: true });
    bluez.change(characteristic, "GattCharacteristic1", { Value: Buffer.from([0, 60]) });
    bluez.change(device, "Device1", { Connected: false });
    await bt("list_devices");
    expect(await bt("ble_collect", heartRate)).toMatchObject({
      ended_by: "disconnection",
      values: [{ value_hex: "003c" }],
    });
    expect(await fails("ble_collect", heartRate)).toContain("not connected");
  });

  test("in a terminal, a one-shot pairing asks for the passkey", async () => {
    const { bluez, env } = await setUp();
    const device = bluez.addDevice(1);
    const typed = [];
    bluez.overrides.Pair = async () => {
      typed.push(await bluez.askAgent("RequestPasskey", "o", device));
      bluez.change(device, "Device1", { Paired: true });
    };
    const command = `"$NODE" "$BIN" call bt_pair '${JSON.stringify(target)}' --toolsets device`;
    const terminal = spawn("script", ["-qec", command, "/dev/null"], {
      env: { ...env, PATH: process.env.PATH, HOME: tempDir(), NODE: process.execPath, BIN },
    });
    let screen = "";
    terminal.stdout.on("data", (text) => {
      screen += text;
    });
    await until(() => screen.includes("Passkey:"));
    terminal.stdin.write("012 345\n");
    expect([(await once(terminal, "close"))[0], typed]).toEqual([0, [12345]]);
    expect(screen).toContain('"status": "paired"');
  });

  test("the agent answers only BlueZ, and only for the device being paired", async () => {
    const { bt, bluez, bus } = await setUp();
    const [device, stranger] = [bluez.addDevice(1), bluez.addDevice(2)];
    const answers = [];
    bluez.overrides.Pair = async () => {
      const { sender, path } = bluez.registered.Agent1;
      const message = {
        destination: sender,
        path,
        interface: "org.bluez.Agent1",
        member: "RequestPinCode",
        signature: "o",
        body: [device],
      };
      const attempts = [
        () => new Service("org.bluez", bus.address).bus.invoke(message),
        () => bluez.askAgent("RequestConfirmation", "ou", stranger, 1),
        () => bluez.askAgent("RequestPinCode", "o", device),
      ];
      for (const attempt of attempts) answers.push(await attempt().catch((error) => error.dbusName));
      bluez.change(device, "Device1", { Paired: true });
    };
    expect((await bt("pair", { ...target, pairing_mode: "auto" })).status).toBe("paired");
    expect(answers).toEqual(["org.freedesktop.DBus.Error.AccessDenied", "org.bluez.Error.Rejected", "0000"]);
    expect(bluez.calls).toEqual(["RegisterAgent", "Pair", "UnregisterAgent"]);
  });

  test("a pairing ends at its deadline, on numbers that differ, and when the user declines", async () => {
    const { bt, fails, client, bluez } = await setUp({ clientOptions: { capabilities: { elicitation: {} } } });
    const device = bluez.addDevice(1);
    bluez.overrides.Pair = () => bluez.askAgent("RequestConfirmation", "ou", device, 42).then(never, never);
    // On a busy machine the deadline comes before the prompt.
    await bt("pair", { ...target, timeout: 1 }).catch(() => {});
    await until(() => bluez.calls.includes("UnregisterAgent"));
    expect(await fails("pair_confirm", target)).toContain("within 1 s");
    expect((await bt("pair", target)).message).toContain("show 000042?");
    expect(await fails("pair_confirm", { ...target, passkey: 43 })).toContain("differ");
    client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
    expect((await bt("pair", { ...target, pairing_mode: "elicit" })).status).toBe("rejected");
    expect(bluez.calls.filter((call) => call === "CancelPairing")).toHaveLength(3);
  });

  test("a pairing window closes by itself", async () => {
    const { bt, bluez } = await setUp();
    await bt("adapter_pairable", { on: true, timeout: 1 });
    await until(() => bluez.calls.length === 3);
    expect(bluez.calls).toEqual(["RegisterAgent", "RequestDefaultAgent", "UnregisterAgent"]);
  });

  test("a one-shot call works, or says that it needs the server", async () => {
    const { bluez, env } = await setUp();
    const { device } = bluez.addSensor(1);
    bluez.overrides.Pair = () => bluez.askAgent("RequestPasskey", "o", device).then(never, never);
    const call = (tool, args) => runCli(["call", tool, JSON.stringify(args), "--toolsets", "bluetooth"], { env });
    expect(JSON.parse((await call("bt_ble_read", heartRate)).stdout).decoded).toContain("72");
    expect(await call("bt_ble_notify", { ...heartRate, enable: true })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("needs the server"),
    });
    expect(await call("bt_pair", target)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("in a terminal"),
    });
  });

  test("doctor prints the fix, and fails only for a toolset that is on", async () => {
    const { env } = await setUp({ adapter: { Powered: ["b", false], PowerState: ["s", "off-blocked"] } });
    const doctor = (toolsets) => runCli(["doctor", "--toolsets", toolsets, "--no-semantic"], { env });
    const blocked = await doctor("ble");
    expect(blocked).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/ok +system bus.*fail adapters.*Fix: Run `rfkill unblock/s),
    });
    expect(await doctor("mqtt")).toMatchObject({ status: 0, stdout: expect.stringContaining("note adapters") });
  });
});
