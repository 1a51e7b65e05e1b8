import { afterAll, expect, test } from "vitest";
import { startRadio } from "../support/radio/client.ts";
import { DEVICE_ADDRESS, labEnvironment, OUR_ADDRESS } from "../support/radio/lab.ts";
import { DEVICE_PATH, LabDevice } from "../support/radio/lab-device.ts";
import { until, variant } from "../support/radio/service.ts";
import { whenNeeded } from "../support/radio/when-needed.ts";

const env = await labEnvironment();
const adapter = "hci0";
const target = { adapter, address: DEVICE_ADDRESS };
const isDiscovering = () => device.get("/org/bluez/hci0", "Adapter1", "Discovering");

const device = LabDevice.start(env.DBUS_SYSTEM_BUS_ADDRESS);
let [bt, fails, resource, client] = [];
const spoil = whenNeeded(async () => {
  await client?.close();
  await device.reset("le");
  ({ bt, fails, resource, client } = await startRadio(env));
});
afterAll(() => device.close());

test("lists and names the adapters", async () => {
  expect((await bt("list_adapters")).map(({ name }) => name)).toEqual(["hci0", "hci1", "hci2"]);
  const info = await bt("adapter_info", { adapter });
  expect(info).toMatchObject({ address: OUR_ADDRESS, powered: true, path: "/org/bluez/hci0" });
  expect(info.services).toContainEqual(expect.stringMatching(/Object ?Push/));
  expect(await fails("adapter_info")).toContain("hci0, hci1, hci2");
  expect((await resource("adapters")).adapters).toHaveLength(3);
});

test("switches, renames and shows an adapter", async () => {
  const spare = { adapter: "hci2" };
  expect(await bt("adapter_power", { ...spare, on: false })).toMatchObject({ powered: false });
  expect(await fails("scan", spare)).toContain("bt_adapter_power");
  expect(await bt("adapter_power", { ...spare, on: true })).toMatchObject({ powered: true });
  expect(await bt("adapter_set_alias", { ...spare, alias: "Zoë's bench" })).toMatchObject({ alias: "Zoë's bench" });
  expect((await bt("adapter_set_alias", { ...spare, alias: "" })).alias).toMatch(/^BlueZ/);
  const shown = await bt("adapter_discoverable", { ...spare, on: true, timeout: 90 });
  expect(shown).toMatchObject({ discoverable: true, discoverable_timeout: 90 });
  expect(await bt("adapter_discoverable", { ...spare, on: false })).toMatchObject({ discoverable: false });
  expect(await bt("adapter_pairable", { ...spare, on: false })).toMatchObject({ pairable: false });
});

test("shows at once what another program changed, and announces it", async () => {
  const updated = [];
  client.setNotificationHandler("notifications/resources/updated", ({ params }) => updated.push(params.uri));
  await client.subscribeResource({ uri: "bluetooth://adapter/hci2" });
  for (const alias of ["one", "two", "three"]) {
    await device.set("/org/bluez/hci2", "Adapter1", "Alias", variant("s", alias));
    await until(async () => (await device.get("/org/bluez/hci2", "Adapter1", "Alias")) === alias);
    expect((await resource("adapter/hci2")).alias).toBe(alias);
  }
  await until(() => updated.length > 0);
  expect(new Set(updated)).toEqual(new Set(["bluetooth://adapter/hci2"]));
});

test("finds an advertiser by name or service, in scans that overlap", async () => {
  const cancel = new AbortController();
  bt("scan", { adapter, timeout: 200 }, { signal: cancel.signal }).catch(() => {});
  await until(() => device.get(DEVICE_PATH, "Device1", "Name").catch(() => undefined));
  const scan = (filter) => bt("ble_scan", { adapter, timeout: 1, ...filter });
  const [byName, byService, other] = await Promise.all([
    scan({ name_filter: "lab SENSOR" }),
    scan({ service_filter: "0x180D" }),
    scan({ service_filter: "180f" }),
  ]);
  expect(byName).toMatchObject([
    {
      address: DEVICE_ADDRESS,
      uuids: ["0x180D"],
      manufacturer_data: { 89: "0102" },
      services: ["Heart Rate Service"],
      manufacturers: ["Nordic Semiconductor ASA"],
      appearance_name: "Heart Rate Belt",
    },
  ]);
  // A scan that ends must not stop the one that goes on. The next call takes long enough for that to show.
  await bt("list_devices");
  expect([byService.length, other.length, await isDiscovering()]).toEqual([1, 0, true]);
  cancel.abort();
  await until(async () => !(await isDiscovering()));
});

test("stops discovery when a scan is cancelled, and when the server is killed", async () => {
  const cancel = new AbortController();
  const scanning = bt("scan", { adapter, timeout: 200 }, { signal: cancel.signal }).catch(() => {});
  await until(isDiscovering);
  cancel.abort();
  await scanning;
  await until(async () => !(await isDiscovering()));

  const doomed = await startRadio(env);
  doomed.bt("scan", { adapter, timeout: 200 }).catch(() => {});
  await until(isDiscovering);
  process.kill(doomed.pid, "SIGKILL");
  await until(async () => !(await isDiscovering()));
});

test("finds a classic device, then trusts, blocks, renames and forgets it", async () => {
  spoil();
  await device.reset("classic");
  await expect
    .poll(() => bt("scan", { adapter, timeout: 1, mode: "classic" }), { timeout: 60_000 })
    .toMatchObject([{ address: DEVICE_ADDRESS, class_name: expect.stringContaining("Object Transfer") }]);
  expect(await bt("device_info", { address: "00-aa-01-01-00-01" })).toMatchObject({ path: DEVICE_PATH });
  expect((await bt("trust", { ...target, trusted: true })).device.trusted).toBe(true);
  expect(await device.get(DEVICE_PATH, "Device1", "Trusted")).toBe(true);
  expect(await bt("list_devices", { adapter, filter: "trusted" })).toHaveLength(1);
  expect(await bt("list_devices", { adapter, filter: "paired" })).toEqual([]);
  expect([(await resource("trusted")).count, (await resource("paired")).count]).toEqual([1, 0]);
  expect((await bt("device_set_alias", { ...target, alias: "Phone" })).device.alias).toBe("Phone");
  expect((await resource(`device/${DEVICE_ADDRESS}`)).alias).toBe("Phone");
  expect((await bt("block", { ...target, blocked: true })).device.blocked).toBe(true);
  expect(await fails("connect", target)).toContain("bt_block");
  expect((await bt("block", { ...target, blocked: false })).device.blocked).toBe(false);
  expect(await bt("unpair", target)).toEqual({ status: "removed", address: DEVICE_ADDRESS });
  expect((await resource("visible")).count).toBe(0);
});
