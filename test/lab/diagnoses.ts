/** What the tools say when things go wrong with a device on another stack. Each version of BlueZ has its own ways. */
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { type DeviceDescription, startBumbleDevice } from "../support/radio/bumble-device.ts";
import { startRadio } from "../support/radio/client.ts";
import { type BluezVersion, labEnvironment, restartRadios } from "../support/radio/lab.ts";
import { Service, until, variant } from "../support/radio/service.ts";
import { whenNeeded } from "../support/radio/when-needed.ts";

const ADAPTER = "/org/bluez/hci0";
const SENSOR: DeviceDescription["services"] = [
  {
    uuid: "fff0",
    characteristics: [
      { uuid: "fff1", properties: ["read", "write", "notify"], value: "01" },
      { uuid: "fff2", properties: ["read", "write"], value: "5ec2e7", security: "encryption" },
      { uuid: "fff3", properties: ["read", "write"], readError: 0x06, writeError: 0x08 },
      { uuid: "fff4", properties: ["write"], delayMs: 200 },
      { uuid: "fff5", properties: ["read"], disconnects: true },
      { uuid: "fff6", properties: ["read"], readError: 0x0e },
    ],
  },
  { uuid: "1813", characteristics: [{ uuid: "2a4f", properties: ["write-without-response"] }] },
];

export function describeDiagnoses(version: BluezVersion): void {
  describe(`on BlueZ ${version}`, () => {
    let [env, bluez, bt, fails, client] = [];
    whenNeeded(async () => {
      await Promise.all([client?.close(), bluez?.close()]);
      env = await labEnvironment();
      bluez = new Service("org.bluez", env.DBUS_SYSTEM_BUS_ADDRESS);
      [{ bt, fails, client }] = await Promise.all([startRadio(env), restartRadios(bluez, ":", version)]);
    });
    afterAll(() => Promise.all([client?.close(), bluez?.close()]));

    async function start(description: DeviceDescription = {}) {
      const device = await startBumbleDevice({ services: SENSOR, ...description });
      onTestFinished(device.close);
      const target = { adapter: "hci0", address: device.address };
      return { device, target, at: (char_uuid) => ({ ...target, char_uuid }) };
    }

    test("a board that lost its bond is named by every tool, and bt_unpair mends it", async () => {
      const { device, target, at } = await start();
      await bt("pair", target);
      expect((await bt("ble_read", at("fff2"))).value_hex).toBe("5ec2e7");
      await bt("disconnect", target);
      await device.forget();
      expect((await bt("pair", target)).message).toContain("bt_unpair");

      const connecting = await fails("connect", target);
      expect(connecting).toMatch(version === "5.87" ? /Reason\.Authentication\)\. It has lost its bond/ : /A guess/);
      for (const error of [connecting, await fails("ble_read", at("fff1")), await fails("pair", target)])
        expect(error).toMatch(/lost its bond.*bt_unpair/);
      await bt("unpair", target);
      await bt("pair", target);
      expect((await bt("ble_read", at("fff2"))).value_hex).toBe("5ec2e7");
    });

    test("without an agent, an encrypted value needs pairing, and the others can still be read", async () => {
      const { device, target, at } = await start();
      await bt("connect", target);
      const [error, other] = await Promise.all([fails("ble_read", at("fff2")), bt("ble_read", at("fff1"))]);
      expect([error, other.value_hex]).toEqual([expect.stringMatching(/0xFFF2 needs pairing.*bt_pair first/), "01"]);
      expect(await fails("ble_write", { ...at("fff2"), value: "01" })).toContain("needs pairing");
      expect(device.events).not.toContainEqual({ event: "paired" });
      expect((await bt("adapter_info", { adapter: "hci0" })).pairable).toBe(false);
    });

    test.each([
      ["Just Works", {}],
      ["legacy Just Works", { legacy: true }],
      ["a passkey", { io: "DISPLAY_OUTPUT_ONLY" }],
    ])("a read-only server does not bond by %s, though a desktop's agent would agree", async (_kind, pairing) => {
      const desktop = new Service("org.bluez", env.DBUS_SYSTEM_BUS_ADDRESS);
      const asked = [];
      const agree = () => void asked.push(true);
      desktop.serve("/agent", "Agent1", {
        RequestAuthorization: ["o", "", agree],
        RequestConfirmation: ["ou", "", agree],
        RequestPasskey: ["o", "u", agree],
      });
      await desktop.call("/org/bluez", "AgentManager1.RegisterAgent", "os", "/agent", "KeyboardDisplay");
      await desktop.call("/org/bluez", "AgentManager1.RequestDefaultAgent", "o", "/agent");
      const [{ device, target, at }, reader] = await Promise.all([
        start({ pairing }),
        startRadio(env, { args: ["--read-only"] }),
      ]);
      onTestFinished(() => Promise.all([desktop.close(), reader.client.close()]));
      await bt("connect", target);
      const isPairable = !pairing.legacy;
      await desktop.set(ADAPTER, "Adapter1", "Pairable", variant("b", isPairable));

      expect(await reader.fails("ble_read", at("fff2"))).toMatch(/needs pairing.*bt_pair makes changes/s);
      expect(await bt("device_info", target)).toMatchObject({ paired: false, connected: true });
      expect([asked, device.events.some(({ event }) => event === "paired")]).toEqual([[], false]);
      expect((await reader.bt("adapter_info", { adapter: "hci0" })).pairable).toBe(isPairable);
    });

    test("a device that will not pair is not said to be out of range", async () => {
      const { target, at } = await start({ pairing: { refuses: true } });
      await bt("connect", target);
      expect(await fails("ble_read", at("fff2"))).toMatch(/got no answer.*pairing/);
    });

    test("tells BlueZ's refusals from the device's", async () => {
      const { device, target, at } = await start();
      await bt("connect", target);
      expect(await fails("ble_read", at("fff3"))).toMatch(/ATT error 0x06 Request Not Supported \(Core/);
      expect(await fails("ble_write", { ...at("fff3"), value: "01" })).toMatch(/ATT error 0x08 .* \(Core/);
      expect(await fails("ble_read", at("fff6"))).toMatch(/ATT error 0x0E .* \(Core/);
      const [{ handle }] = await bt("ble_descriptors", at("fff1"));
      const cccd = await fails("ble_write", { ...target, handle, value: "0100" });
      expect(cccd).toMatch(/^BlueZ .*bt_ble_notify/);
      const claimed = await fails("ble_write", { ...at("2a4f"), value: "10001000", with_response: false });
      const name = await fails("ble_write", { ...at("2a00"), value: "41" });
      for (const error of [claimed, name]) expect(error).toMatch(/^BlueZ(?:, not the device| shows no.*0x1813)/);
      expect(device.events).not.toContainEqual({ event: "write", id: "2a4f", hex: "10001000" });

      const lost = await fails("ble_read", at("fff5"));
      expect(lost).toMatch(/got no answer.*link ended/);
      expect([cccd, claimed, name, lost].join()).not.toMatch(/ATT error|Core/);
    });

    test("lists the services that BlueZ hides, and names attributes by their kind", async () => {
      const { target, at } = await start();
      await bt("connect", target);
      const services = await bt("ble_services", target);
      const isOld = version < "5.80";
      expect(services.map(({ uuid_short }) => uuid_short).sort()).toEqual(["0x1800", "0x1801", "0x1813", "0xFFF0"]);
      expect(services.filter(({ hidden }) => hidden).length).toBe(isOld ? 2 : 0);
      if (isOld)
        expect(await fails("ble_characteristics", { ...target, service_uuid: "1800" })).toContain("has the service");
      else expect((await bt("ble_read", at("Device Name"))).value_string).toBe("Widget");
      expect(await bt("ble_read", at("fff1"))).not.toHaveProperty("name");
      expect(services.find(({ uuid_short }) => uuid_short === "0xFFF0").name).toMatch(/^A vendor's own, or /);
    });

    test("sends parallel writes in their order, and keeps a burst of 300 records whole", async () => {
      const { device, target, at } = await start();
      await bt("connect", target);
      const values = ["01", "02", "03", "04"];
      await Promise.all(values.map((value) => bt("ble_write", { ...at("fff4"), value })));
      expect(device.events.flatMap(({ id, hex }) => (id === "fff4" ? hex : []))).toEqual(values);

      const records = Array.from({ length: 300 }, (_, index) => index.toString(16).padStart(4, "0"));
      await bt("ble_notify", { ...at("fff1"), enable: true });
      await device.notify("fff1", ...records);
      await until(async () => (await bt("ble_notification_status")).subscriptions.at(-1).total_received === 300);
      expect(await bt("ble_collect", at("fff1"))).toMatchObject({ count: 20, remaining: 280 });
      const rest = await bt("ble_collect", { ...at("fff1"), max_values: 280 });
      expect([rest.dropped, rest.values.map(({ value_hex }) => value_hex)]).toEqual([0, records.slice(20)]);
    });

    test("does not call a device connected that drops the link at once", async () => {
      const { target } = await start({ dropsLinks: true });
      expect(await fails("connect", target)).toMatch(/link ended|Connect failed/);
    });
  });
}
