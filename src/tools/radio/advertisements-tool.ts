import * as z from "zod";
import { decodeAdvertising } from "../../protocols/bluetooth/advertising.ts";
import { detailOf } from "../../protocols/describe.ts";
import { type Advertiser, type Sighting, watchAdvertisements } from "../../services/radio/advertisements.ts";
import { defineTool } from "../tool.ts";
import { address } from "./declare.ts";
import { scanInput } from "./scanning.ts";

/** They frame the data, and say nothing of the device. */
const FRAMING = ["AD Length", "AD Type"];

export const advertisementsTool = defineTool({
  name: "bt_ble_advertisements",
  title: "Watch advertisements",
  description:
    "Scans, and gives each change of a device's advertising data, raw and decoded, and of its signal strength.",
  effect: "observe",
  input: scanInput.omit({ limit: true, offset: true }).extend({
    address: address.optional().describe("Only this device"),
    company_filter: z
      .string()
      .optional()
      .describe("Only manufacturer data of this company: 0x004C, or a part of its name"),
    limit: z.int().min(1).max(1000).default(100).describe("Most reports to give, shared among the devices"),
  }),
  async run(args, context) {
    const heard = await watchAdvertisements(args, context);
    const strongest = ({ sightings }: Advertiser): number => Math.max(...sightings.map(({ rssi = -128 }) => rssi));
    const shown = heard.sort((a, b) => strongest(b) - strongest(a)).slice(0, args.limit);
    const left = heard.length - shown.length;
    return {
      count: heard.length,
      devices: shown.map((advertiser) => advertiserView(advertiser, Math.floor(args.limit / shown.length))),
      more: left > 0 ? `${left} weaker devices are left out. Use a filter, or raise \`limit\`.` : undefined,
    };
  },
});

/** Where not all reports fit, those with new data come first, and of those the latest. */
function advertiserView({ device: { state }, sightings, dropped }: Advertiser, room: number) {
  const byWorth = [...sightings.filter(({ data }) => !data), ...sightings.filter(({ data }) => data)];
  const kept = byWorth.slice(-room).sort((a, b) => a.seconds - b.seconds);
  return {
    address: state.Address,
    address_type: state.AddressType,
    name: state.Name,
    reports: kept.map(sightingView),
    reports_left_out: sightings.length - kept.length + dropped || undefined,
  };
}

function sightingView({ seconds, rssi, data }: Sighting) {
  const fields = data && detailOf(decodeAdvertising(data)).fields.filter(({ name }) => !FRAMING.includes(name));
  return {
    seconds,
    rssi: rssi ?? null,
    data_hex: data?.toString("hex"),
    decoded: fields?.map(({ name, value, meaning }) => `${name}: ${value}${meaning ? ` (${meaning})` : ""}`),
  };
}
