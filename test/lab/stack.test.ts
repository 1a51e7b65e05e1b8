/** What the tools say about bluetoothd itself, and about this machine. */
import { afterAll, expect, test } from "vitest";
import { BLUEZ } from "../../src/radio/bluez/bluetooth.ts";
import { dbusError } from "../../src/radio/dbus/bus.ts";
import { explainCall } from "../../src/radio/dbus/errors.ts";
import { startRadio } from "../support/radio/client.ts";
import { DEVICE_ADDRESS, inGuest, labEnvironment, restartRadios, storeDevices } from "../support/radio/lab.ts";
import { DEVICE_PATH, LabDevice } from "../support/radio/lab-device.ts";
import { variant } from "../support/radio/service.ts";
import { runCli, startServer } from "../support/specwire.ts";

const env = await labEnvironment();
const target = { adapter: "hci0", address: DEVICE_ADDRESS };
const device = LabDevice.start(env.DBUS_SYSTEM_BUS_ADDRESS);
afterAll(() => device.close());

const explain = (error) => explainCall(error, "Device1.Connect", BLUEZ).message;
const setPower = (radio, on) => device.set(`/org/bluez/${radio}`, "Adapter1", "Powered", variant("b", on));

test("a list of 546 devices is short by default, and its pages hold them all", async () => {
  await restartRadios(device, storeDevices(546));
  const { bt, resource } = await startRadio(env);
  const addresses = new Set();
  for (let page = [{ more: "" }]; "more" in page.at(-1); ) {
    page = await bt("list_devices", { offset: addresses.size });
    expect(JSON.stringify(page).length).toBeLessThan(21_000);
    for (const { address } of page) if (address) addresses.add(address);
  }
  expect(addresses.size).toBe(546);
  expect(JSON.stringify(await resource("visible")).length).toBeLessThan(21_000);
});

test("each connection error that the lab's versions of bluetoothd hold has a cause", async () => {
  const programs = "/usr/libexec/bluetooth/bluetoothd /extras/*/bluetoothd";
  const found = await inGuest(`LC_ALL=C grep -ahoE '(br|le)-connection-[a-z-]+' ${programs} | sort -u`);
  const names = found.trim().split("\n");
  expect(names.length).toBeGreaterThanOrEqual(36);
  for (const name of names)
    expect(explain(dbusError("org.bluez.Error.Failed", name))).toContain(`Connect failed (Failed: ${name}). `);
});

test("the connection errors that the radios can cause are explained", async () => {
  const connect = () => device.call(DEVICE_PATH, "Device1.Connect").then(() => "connected", explain);
  await device.bond();
  const { bt, fails } = await startRadio(env);
  expect(await fails("connect", target)).toMatch(/br-connection-profile-unavailable\)\. No program.*transport "le"/);
  await bt("unpair", target);

  await device.discover(DEVICE_PATH, "classic");
  // BlueZ would forget a stranger that it cannot reach, and not answer.
  await bt("trust", { ...target, trusted: true });
  await setPower("hci1", false);
  expect(await Promise.all([connect(), connect()])).toEqual([
    expect.stringMatching(/br-connection-page-timeout\)\. That is HCI error 0x04 Page Timeout \(Core/),
    expect.stringMatching(/br-connection-busy\)\..*Try again in a few seconds/),
  ]);
  await setPower("hci0", false);
  expect(await connect()).toMatch(/br-connection-adapter-not-powered\)\. The adapter is off.*bt_adapter_power/);
});

test("a remedy says how to turn on the tool that it names", async () => {
  await device.reset("le");
  await device.discover(DEVICE_PATH, "le");
  const { stderr } = await runCli(["call", "bt_ble_services", JSON.stringify(target), "--toolsets", "ble"], { env });
  expect(stderr).toContain("Run `specwire call bt_connect --toolsets +bluetooth`.");
  const { text } = await (await startServer(["--toolsets", "ble"], { env })).call("bt_ble_services", target);
  expect(text).toMatch(/Call bt_connect\.\nbt_connect is off\. .*--toolsets \+device/);
});

test("doctor passes hfp, but not where koffi does not load", async () => {
  const doctor = (NODE_OPTIONS) => runCli(["doctor", "--toolsets", "hfp"], { env: { ...env, NODE_OPTIONS } });
  const [sound, lacking] = await Promise.all([doctor(""), doctor("--no-addons")]);
  expect(sound).toMatchObject({ status: 0, stdout: expect.stringMatching(/ok +adapters.*ok +koffi/s) });
  expect(lacking).toMatchObject({ status: 1, stdout: expect.stringMatching(/fail koffi.*optional dependencies/s) });
});
