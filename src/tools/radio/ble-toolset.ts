import * as z from "zod";
import { SpecwireError } from "../../model/errors.ts";
import { type Device, type DeviceName, findDevice } from "../../radio/bluez/devices.ts";
import { Gatt } from "../../radio/bluez/gatt.ts";
import { parseAddress, shortForm, uuidMatcher } from "../../radio/bluez/names.ts";
import { BUFFER_SIZE, type Subscription } from "../../radio/bluez/notifications.ts";
import type { Context, Toolset } from "../tool.ts";
import { adapter, address, bluetoothOf, bluezOf, DEVICE_TEXT, radioTool, requireServer } from "./declare.ts";
import {
  attributeView,
  encodeValue,
  formatCitation,
  notificationView,
  readView,
  subscriptionsView,
  subscriptionUris,
} from "./gatt-values.ts";
import { BLE_RESOURCES, watchResources } from "./resources.ts";
import { deviceList, scan, scanInput, withTimeProgress } from "./scanning.ts";
import { deviceView } from "./views.ts";

const characteristicInput = z.object({
  adapter,
  address,
  char_uuid: z.string().optional().describe("A UUID of 16 or 128 bits, or its assigned name"),
  handle: z.int().min(1).max(0xffff).optional().describe("In place of the UUID, or to choose among several of it"),
});
type CharacteristicName = z.output<typeof characteristicInput>;

const nameOf = ({ char_uuid, handle }: CharacteristicName) => ({ uuid: char_uuid, handle });

async function gattOf(name: DeviceName, context: Context): Promise<Gatt> {
  const bluez = await bluezOf(context);
  return Gatt.of(bluez, findDevice(bluez, name), context.signal);
}

async function characteristicOf(args: CharacteristicName, context: Context) {
  const gatt = await gattOf(args, context);
  return { gatt, characteristic: gatt.find(nameOf(args), ["GattCharacteristic1"]) };
}

/** Found without the device, which may be gone while its values are still here. */
function subscriptionOf(args: CharacteristicName, context: Context) {
  return bluetoothOf(context).subscriptions.find(parseAddress(args.address), nameOf(args));
}

function advertiserView(device: Device) {
  const { address, address_type, name, rssi, paired, connected, uuids, manufacturer_data, service_data, ...rest } =
    deviceView(device);
  const { appearance, appearance_name, services, manufacturers } = rest;
  const advertised = { uuids: uuids.map(shortForm), manufacturer_data, service_data, appearance };
  return {
    address,
    address_type,
    name,
    rssi,
    paired,
    connected,
    ...advertised,
    appearance_name,
    services,
    manufacturers,
  };
}

const discoveryTools = [
  radioTool({
    name: "bt_ble_scan",
    title: "Scan for LE devices",
    description: "Scans for LE advertisers and lists what they advertise. One without rssi is only remembered.",
    effect: "observe",
    input: scanInput,
    run: async (args, context) => deviceList(await scan(args, "ble", context), advertiserView, args),
  }),
  radioTool({
    name: "bt_ble_services",
    title: "List services",
    description: "Lists the GATT services of a connected device, waiting for their discovery.",
    effect: "read",
    input: z.object({ adapter, address }),
    async run(args, context) {
      const services = (await gattOf(args, context)).list("GattService1");
      return services.map((service) => ({
        ...attributeView(service),
        primary: service.state.Primary,
        path: service.path,
      }));
    },
  }),
  radioTool({
    name: "bt_ble_characteristics",
    title: "List characteristics",
    description: "Lists the characteristics of a connected device, with their value handles and what they allow.",
    effect: "read",
    input: z.object({ adapter, address, service_uuid: z.string().optional().describe("Only those of this service") }),
    async run(args, context) {
      const gatt = await gattOf(args, context);
      const isWanted = args.service_uuid ? uuidMatcher(args.service_uuid) : () => true;
      const services = gatt.list("GattService1").filter(({ state }) => isWanted(state.UUID));
      if (args.service_uuid && services.length === 0)
        throw new SpecwireError(
          "not_found",
          `There is no service ${JSON.stringify(args.service_uuid)}.`,
          "bt_ble_services lists them.",
        );
      return services
        .flatMap((service) => gatt.list("GattCharacteristic1", service))
        .map((characteristic) => {
          const { Flags: flags = [], Notifying: notifying = false } = characteristic.state;
          const has = (pattern: RegExp): boolean => flags.some((flag) => pattern.test(flag));
          const can = {
            readable: has(/^read$/),
            writable: has(/^write(?:-without|$)/),
            notifiable: has(/^(?:notify|indicate)$/),
          };
          const { path } = characteristic;
          return {
            ...attributeView(characteristic),
            service_uuid: gatt.parentUuid(characteristic),
            path,
            flags,
            notifying,
            ...can,
          };
        });
    },
  }),
  radioTool({
    name: "bt_ble_descriptors",
    title: "List descriptors",
    description:
      "Lists the descriptors of one characteristic, or of all. bt_ble_read and bt_ble_write take their handles.",
    effect: "read",
    input: characteristicInput,
    async run(args, context) {
      const gatt = await gattOf(args, context);
      const parent = args.char_uuid || args.handle ? gatt.find(nameOf(args), ["GattCharacteristic1"]) : undefined;
      return gatt
        .list("GattDescriptor1", parent)
        .map((one) => ({ ...attributeView(one), char_uuid: gatt.parentUuid(one), path: one.path }));
    },
  }),
];

const valueTools = [
  radioTool({
    name: "bt_ble_read",
    title: "Read a value",
    description: "Reads a characteristic or descriptor. Standard values come decoded, with units.",
    effect: "observe",
    input: characteristicInput,
    async run(args, context) {
      const gatt = await gattOf(args, context);
      const attribute = gatt.find(nameOf(args));
      return readView(attribute, await bluetoothOf(context).subscriptions.read(gatt, attribute));
    },
  }),
  radioTool({
    name: "bt_ble_write",
    title: "Write a value",
    description: "Writes a characteristic or descriptor.",
    effect: "destroy",
    input: characteristicInput.extend({
      value: z.string().describe("As value_type says"),
      value_type: z
        .enum(["hex", "string", "int"])
        .default("hex")
        .describe("string is UTF-8; int is little-endian, in the fewest bytes"),
      with_response: z.boolean().default(true).describe("False sends a Write Command, which is not acknowledged"),
    }),
    async run(args, context) {
      const value = encodeValue(args.value, args.value_type);
      const gatt = await gattOf(args, context);
      const attribute = gatt.find(nameOf(args));
      await gatt.write(attribute, value, args.with_response);
      return { status: "written", ...attributeView(attribute), value_hex: value.toString("hex"), length: value.length };
    },
  }),
  radioTool({
    name: "bt_ble_battery",
    title: "Read the battery",
    description: "Gives a connected device's battery level in percent.",
    effect: "observe",
    input: z.object({ adapter, address }),
    async run(args, context) {
      const gatt = await gattOf(args, context);
      const [level] = gatt.list("GattCharacteristic1").filter(({ state }) => shortForm(state.UUID) === "0x2A19");
      // BlueZ's figure dates from the connection unless the device notifies, so the device is asked first.
      const read = level && (await bluetoothOf(context).subscriptions.read(gatt, level))[0];
      const percent = read ?? gatt.bluez.get<{ Percentage: number }>("Battery1", gatt.device.path)?.Percentage;
      if (percent !== undefined)
        return { battery_percent: percent, source: read === undefined ? "bluez_battery1" : "gatt" };
      throw new SpecwireError(
        "not_found",
        `${gatt.device.state.Address} reports no battery level.`,
        "bt_ble_services lists what it offers.",
      );
    },
  }),
];

const notificationTools = [
  radioTool({
    name: "bt_ble_notify",
    title: "Subscribe to a value",
    description: `Starts or stops notifications or indications. The last ${BUFFER_SIZE} values are kept for bt_ble_collect and the resources.`,
    effect: "set",
    input: characteristicInput.extend({ enable: z.boolean().describe("Start or stop") }),
    async run(args, context) {
      requireServer(context, "A subscription", "use bt_ble_collect");
      const { subscriptions } = bluetoothOf(context);
      const known = args.enable ? undefined : subscriptionOf(args, context);
      if (known) await subscriptions.disable(known);
      if (!args.enable) {
        const characteristic = known?.characteristic ?? (await characteristicOf(args, context)).characteristic;
        return { status: "notifications_disabled", ...attributeView(characteristic) };
      }
      const { gatt, characteristic } = await characteristicOf(args, context);
      const subscription = await subscriptions.enable(gatt, characteristic, context.signal);
      return { status: "notifications_enabled", ...attributeView(characteristic), ...subscriptionUris(subscription) };
    },
  }),
  radioTool({
    name: "bt_ble_collect",
    title: "Collect notifications",
    description:
      "Collects notifications until the time is up or max_values have come. After bt_ble_notify it begins with those not yet collected.",
    effect: "act",
    input: characteristicInput.extend({
      seconds: z.number().min(0).max(300).default(5).describe("The longest wait"),
      max_values: z.int().min(1).max(1000).default(20).describe("Stop at this many"),
    }),
    async run(args, context) {
      const collect = async (subscription: Subscription) => {
        const collecting = subscription.collect(args.max_values, args.seconds, context.signal);
        const { values, missed } = await withTimeProgress(collecting, args.seconds, "Collecting", context);
        const earlyEnd = subscription.isNotifying ? "seconds" : "disconnection";
        return {
          ...attributeView(subscription.characteristic),
          count: values.length,
          dropped: missed,
          ended_by: values.length === args.max_values ? "max_values" : earlyEnd,
          citation: formatCitation(subscription),
          values: values.map((value) => notificationView(subscription, value)),
        };
      };
      // Many sensors send their reading and disconnect.
      const lasting = subscriptionOf(args, context);
      if (lasting?.isNotifying || lasting?.hasUncollected) return collect(lasting);
      const { gatt, characteristic } = await characteristicOf(args, context);
      return bluetoothOf(context).subscriptions.during(gatt, characteristic, context.signal, collect);
    },
  }),
  radioTool({
    name: "bt_ble_notification_status",
    title: "List subscriptions",
    description: "Lists the subscriptions with their counters, latest value and resource URIs.",
    effect: "read",
    input: z.object({}),
    run: async (_args, context) => subscriptionsView(bluetoothOf(context).subscriptions.all),
  }),
  radioTool({
    name: "bt_ble_clear_notification_buffer",
    title: "Clear kept values",
    description: "Discards the values that a subscription has kept. It stays subscribed.",
    effect: "destroy",
    input: characteristicInput,
    async run(args, context) {
      const subscription = subscriptionOf(args, context);
      if (!subscription)
        throw new SpecwireError(
          "not_found",
          "There is no such subscription.",
          "bt_ble_notification_status lists them.",
        );
      return {
        status: "buffer_cleared",
        ...attributeView(subscription.characteristic),
        cleared_count: subscription.clear(),
      };
    },
  }),
];

export const toolset: Toolset = {
  name: "ble",
  byDefault: false,
  tools: [...discoveryTools, ...valueTools, ...notificationTools],
  resources: BLE_RESOURCES,
  watch: watchResources,
  instructions: DEVICE_TEXT,
};
