/** What keeps a read from pairing must leave all else as it was. */
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startBumbleDevice } from "../support/radio/bumble-device.ts";
import { startRadio } from "../support/radio/client.ts";
import { DEVICE_ADDRESS, labEnvironment, restartRadios } from "../support/radio/lab.ts";
import { LabDevice, US_AT_DEVICE } from "../support/radio/lab-device.ts";
import { Service, until, variant } from "../support/radio/service.ts";
import { whenNeeded } from "../support/radio/when-needed.ts";

const ADAPTER = "/org/bluez/hci0";
const characteristics = [
  { uuid: "fff1", properties: ["read"], value: "01" },
  { uuid: "fff2", properties: ["read"], value: "02", security: "encryption" },
  { uuid: "fff3", properties: ["read"], value: "03", delayMs: 25_000 },
];

const env = await labEnvironment();
const phone = LabDevice.start(env.DBUS_SYSTEM_BUS_ADDRESS);
whenNeeded(() => restartRadios(phone));
afterAll(() => phone.close());

const isPairable = () => phone.get(ADAPTER, "Adapter1", "Pairable");
const setPairable = (on) => phone.set(ADAPTER, "Adapter1", "Pairable", variant("b", on));

async function connectSensor(adapter = "hci0") {
  const services = [{ uuid: "fff0", characteristics }];
  const [sensor, radio] = await Promise.all([startBumbleDevice({ services }), startRadio(env)]);
  onTestFinished(() => Promise.all([sensor.close(), radio.client.close()]));
  const target = { adapter, address: sensor.address };
  await radio.bt("connect", target);
  const read = (char_uuid) => radio.bt("ble_read", { ...target, char_uuid });
  async function beginSlowRead() {
    read("fff3").catch(() => {});
    await until(() => sensor.events.some(({ event, id }) => event === "read" && id === "fff3"));
  }
  return { ...radio, sensor, read, beginSlowRead };
}

async function startDesktopAgent() {
  const desktop = new Service("org.bluez", env.DBUS_SYSTEM_BUS_ADDRESS);
  onTestFinished(() => desktop.close());
  await desktop.call("/org/bluez", "AgentManager1.RegisterAgent", "os", "/agent", "KeyboardDisplay");
}

test("a read leaves Pairable as it was, with another agent and without, also if the server is ended in it", async () => {
  const { bt, pid, read, beginSlowRead } = await connectSensor();
  for (const hasAgent of [false, true]) {
    if (hasAgent) await startDesktopAgent();
    for (const pairable of [true, false]) {
      await setPairable(pairable);
      await read("fff1");
      expect(await bt("adapter_info", { adapter: "hci0" }), `agent: ${hasAgent}`).toMatchObject({ pairable });
    }
  }
  await beginSlowRead();
  expect(await isPairable()).toBe(true);
  process.kill(pid, "SIGTERM");
  await until(async () => !(await isPairable()));
});

test("in a pairing window, a read still does not pair, and another device can", async () => {
  await phone.show("classic", "DisplayYesNo");
  // An emulated radio carries one link.
  const { bt, sensor, read, beginSlowRead } = await connectSensor("hci2");
  await bt("adapter_pairable", { adapter: "hci2", on: true });
  await bt("adapter_discoverable", { adapter: "hci0", on: true });
  await expect(read("fff2")).rejects.toThrow("needs pairing");
  expect(sensor.events).not.toContainEqual({ event: "paired" });

  await phone.discover(US_AT_DEVICE, "classic");
  await beginSlowRead();
  const pairing = phone.call(US_AT_DEVICE, "Device1.Pair");
  await until(async () => (await bt("pairing_status")).count > 0);
  expect((await bt("pair_confirm", { adapter: "hci0", address: DEVICE_ADDRESS })).status).toBe("paired");
  await pairing;
});
