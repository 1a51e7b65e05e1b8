import * as z from "zod";
import type { Device } from "../../radio/bluez/devices.ts";
import type { Attribute, Gatt } from "../../radio/bluez/gatt.ts";
import { attributeName, shortForm } from "../../radio/bluez/names.ts";
import { HIDDEN } from "../../radio/bluez/service-discovery.ts";
import { scan } from "../../services/radio/devices.ts";
import {
  gattOf,
  listCharacteristics,
  listDescriptors,
  readBattery,
  readValue,
  writeValue,
} from "../../services/radio/gatt.ts";
import type { Toolset } from "../tool.ts";
import { defineTool } from "../tool.ts";
import { advertisementsTool } from "./advertisements-tool.ts";
import { adapter, address, characteristicInput, DEVICE_TEXT } from "./declare.ts";
import { attributeView, encodeValue, readView } from "./gatt-values.ts";
import { NOTIFICATION_TOOLS } from "./notification-tools.ts";
import { requestTool } from "./request-tool.ts";
import { BLE_RESOURCES, watchResources } from "./resources.ts";
import { deviceList, scanInput } from "./scanning.ts";
import { TABLE_TOOLS } from "./table-tools.ts";
import { deviceView } from "./views.ts";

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

function characteristicView(gatt: Gatt, characteristic: Attribute) {
  const { Flags: flags = [], Notifying: notifying = false } = characteristic.state;
  const allows = (...wanted: string[]): boolean => flags.some((flag) => wanted.includes(flag));
  return {
    ...attributeView(characteristic),
    service_uuid: gatt.parentUuid(characteristic),
    path: characteristic.path,
    flags,
    notifying,
    readable: allows("read"),
    writable: allows("write", "write-without-response"),
    notifiable: allows("notify", "indicate"),
  };
}

const discoveryTools = [
  defineTool({
    name: "bt_ble_scan",
    title: "Scan for LE devices",
    description: "Scans for LE advertisers and lists what they advertise. One without rssi is only remembered.",
    effect: "observe",
    input: scanInput,
    run: async (args, context) => deviceList(await scan(args, "ble", context), advertiserView, args),
  }),
  defineTool({
    name: "bt_ble_services",
    title: "List services",
    description: "Lists the GATT services of a connected device, waiting for their discovery.",
    effect: "read",
    input: z.object({ adapter, address }),
    async run(args, context) {
      const gatt = await gattOf(args, context);
      const shown = gatt.list("GattService1").map((service) => ({
        ...attributeView(service),
        primary: service.state.Primary,
        path: service.path,
      }));
      const hidden = gatt.hiddenServices().map((uuid) => ({
        uuid,
        uuid_short: shortForm(uuid),
        name: attributeName("GattService1", uuid),
        hidden: HIDDEN,
      }));
      return [...shown, ...hidden];
    },
  }),
  defineTool({
    name: "bt_ble_characteristics",
    title: "List characteristics",
    description:
      "Lists the characteristics of a connected device, with their value handles and what they allow. Those of a service that bt_ble_services marks as hidden are missing.",
    effect: "read",
    input: z.object({ adapter, address, service_uuid: z.string().optional().describe("Only those of this service") }),
    async run(args, context) {
      const found = await listCharacteristics(args, args.service_uuid, context);
      return found.map(({ gatt, attribute }) => characteristicView(gatt, attribute));
    },
  }),
  defineTool({
    name: "bt_ble_descriptors",
    title: "List descriptors",
    description:
      "Lists the descriptors of one characteristic, or of all. bt_ble_read and bt_ble_write take their handles.",
    effect: "read",
    input: characteristicInput,
    async run(args, context) {
      const found = await listDescriptors(args, context);
      return found.map(({ gatt, attribute }) => ({
        ...attributeView(attribute),
        char_uuid: gatt.parentUuid(attribute),
        path: attribute.path,
      }));
    },
  }),
];

const valueTools = [
  defineTool({
    name: "bt_ble_read",
    title: "Read a value",
    description: "Reads a characteristic or descriptor. Standard values come decoded, with units. It never pairs.",
    effect: "observe",
    input: characteristicInput,
    async run(args, context) {
      const { attribute, value } = await readValue(args, context);
      return readView(attribute, value, context);
    },
  }),
  defineTool({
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
      const attribute = await writeValue(args, value, args.with_response, context);
      return { status: "written", ...attributeView(attribute), value_hex: value.toString("hex"), length: value.length };
    },
  }),
  defineTool({
    name: "bt_ble_battery",
    title: "Read the battery",
    description: "Gives a connected device's battery level in percent.",
    effect: "observe",
    input: z.object({ adapter, address }),
    async run(args, context) {
      const { percent, source } = await readBattery(args, context);
      return { battery_percent: percent, source };
    },
  }),
];

export const toolset = {
  tools: [...discoveryTools, ...valueTools, ...NOTIFICATION_TOOLS, ...TABLE_TOOLS, requestTool, advertisementsTool],
  resources: BLE_RESOURCES,
  watch: watchResources,
  instructions: DEVICE_TEXT,
} satisfies Toolset;
