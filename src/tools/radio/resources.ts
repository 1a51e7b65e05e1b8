/** The bluetooth:// resources. */
import { SpecwireError } from "../../model/errors.ts";
import { adapterNameOf, findAdapter, listAdapters } from "../../radio/bluez/adapters.ts";
import type { BluezChange } from "../../radio/bluez/bluetooth.ts";
import { closest, deviceAt, findDevice, listDevices, recordsOf } from "../../radio/bluez/devices.ts";
import { parseAddress } from "../../radio/bluez/names.ts";
import type { Subscription } from "../../radio/bluez/subscription.ts";
import { bluetoothOf, bluezOf } from "../../services/radio/access.ts";
import type { Runtime } from "../../services/runtime.ts";
import type { Resource, Toolset } from "../tool.ts";
import { devicePage } from "./scanning.ts";
import {
  citeFormat,
  notificationView,
  subscriptionsView,
  subscriptionUris,
  subscriptionView,
} from "./subscription-views.ts";
import { adapterView, deviceView, FILTERS } from "./views.ts";

/** Of the values that a subscription keeps. */
const MAX_HISTORY = 500;
/** A sensor or a scan makes hundreds of changes a second. */
const ANNOUNCE_MS = 100;
const LISTS = { paired: "Paired", connected: "Connected", trusted: "Trusted" } as const;

function resource(
  path: string,
  name: string,
  description: string,
  read: (parts: Record<string, string>, context: Runtime) => Promise<unknown>,
): Resource {
  const uri = `bluetooth://${path}`;
  return {
    uri,
    name,
    description,
    mimeType: "application/json",
    read: async (parts, context) => JSON.stringify(await read(parts, context)),
  };
}

function devices(path: string, filter: keyof typeof FILTERS, name: string): Resource {
  return resource(path, name, `The ${path} devices of all adapters.`, async (_parts, context) => {
    const all = listDevices(await bluezOf(context)).filter(FILTERS[filter]);
    const { page, more } = devicePage(all, deviceView, { offset: 0 });
    return { filter, count: all.length, devices: page, more: more && "bt_list_devices pages through the rest." };
  });
}

export const ADAPTER_RESOURCES = [
  resource("adapters", "Bluetooth Adapters", "Every adapter.", async (_parts, context) => ({
    adapters: listAdapters(await bluezOf(context)).map(adapterView),
  })),
  resource("adapter/{adapter_name}", "Adapter Details", "One adapter.", async (parts, context) =>
    adapterView(findAdapter(await bluezOf(context), parts.adapter_name)),
  ),
];

export const DEVICE_RESOURCES = [
  devices("paired", "paired", "Paired Devices"),
  devices("connected", "connected", "Connected Devices"),
  devices("visible", "all", "Visible Devices"),
  devices("trusted", "trusted", "Trusted Devices"),
  resource("device/{address}", "Device Details", "One device.", async ({ address = "" }, context) => {
    const bluez = await bluezOf(context);
    return deviceView(closest(recordsOf(bluez, { address }))[0] ?? findDevice(bluez, { address }));
  }),
];

export const BLE_RESOURCES = [
  resource(
    "ble/notifications",
    "Active BLE Subscriptions",
    "The subscriptions of bt_ble_notify.",
    async (_parts, context) => subscriptionsView(bluetoothOf(context).subscriptions.all),
  ),
  resource(
    "ble/{address}/{char_uuid}/notifications",
    "BLE Notifications",
    "A subscription's latest value and counters.",
    async (parts, context) => latestView(subscriptionAt(parts, context), context),
  ),
  resource(
    "ble/{address}/{char_uuid}/notifications/history",
    "BLE Notification History",
    `A subscription's last ${MAX_HISTORY} values, oldest first.`,
    async (parts, context) => {
      const subscription = subscriptionAt(parts, context);
      const values = subscription.values.slice(-MAX_HISTORY).map((value) => notificationView(subscription, value));
      return {
        ...(await latestView(subscription, context)),
        latest: undefined,
        count: values.length,
        total_available: subscription.values.length,
        values,
        more: subscription.values.length > MAX_HISTORY ? "bt_ble_collect gives the earlier ones." : undefined,
      };
    },
  ),
];

async function latestView(subscription: Subscription, context: Runtime) {
  const { char_uuid, uuid_short, ...view } = subscriptionView(subscription);
  return {
    characteristic_uuid: char_uuid,
    characteristic_uuid_short: uuid_short,
    ...view,
    citation: await citeFormat(subscription, context),
  };
}

function subscriptionAt({ address = "", char_uuid = "" }: Record<string, string>, context: Runtime): Subscription {
  const [uuid, handle] = char_uuid.split("@");
  const name = { uuid, handle: handle ? Number(handle) : undefined };
  const subscription = bluetoothOf(context).subscriptions.find(parseAddress(address), name);
  if (subscription) return subscription;
  throw new SpecwireError(
    "not_found",
    `There is no subscription to ${char_uuid} of ${address}.`,
    "Start one with bt_ble_notify.",
  );
}

function touchedBy({ bluez, name, path, values }: BluezChange): string[] {
  if (name === "Adapter1") return ["adapters", `adapter/${adapterNameOf(path)}`];
  const state = deviceAt(bluez, path)?.state ?? values;
  const lists = Object.entries(LISTS).filter(
    ([, property]) => state[property] || (state !== values && property in values),
  );
  return ["visible", `device/${state.Address}`, ...lists.map(([list]) => list)];
}

export const watchResources: Toolset["watch"] = (changed, runtime) => {
  const bluetooth = bluetoothOf(runtime);
  const pending = new Set<string>();
  const flush = (): void => {
    for (const uri of pending) changed(uri);
    pending.clear();
  };
  const touch = (uris: string[]): void => {
    if (pending.size === 0) setTimeout(flush, ANNOUNCE_MS).unref();
    for (const uri of uris) pending.add(uri);
  };
  const stops = [
    bluetooth.watch((change) => touch(touchedBy(change).map((path) => `bluetooth://${path}`))),
    bluetooth.subscriptions.changes.listen((subscription) =>
      touch(["bluetooth://ble/notifications", ...Object.values(subscriptionUris(subscription))]),
    ),
  ];
  return () => {
    for (const stop of stops) stop();
  };
};
