/** Fields that commands and events share. */

import { FieldKey, type FieldName } from "../../field.ts";
import type { Layout, Step } from "../../layer.ts";
import {
  address,
  bytes,
  choice,
  fieldType,
  hexNumber,
  MINOR,
  measured,
  named,
  type Options,
  packed,
  REST,
  repeat,
  SECRET,
  sint,
  sized,
  uint,
  valueIn,
} from "../../layout.ts";
import { assignedName } from "../assigned-numbers/lookup.ts";
import { COMMON_FIELD, COMPANY, CORE_VERSION, DBM, DEVICE_CLASS, ioCapability, SLOTS } from "../common-fields.ts";
import { LMP_PAGES } from "../features.ts";
import { HCI_FIELD } from "./codes.ts";
import { HCI_ERROR } from "./errors.ts";

export const status = uint(HCI_FIELD.status, 1, HCI_ERROR);
export const reason = uint(HCI_FIELD.reason, 1, HCI_ERROR);
export const handle = packed(2, [[HCI_FIELD.connectionHandle, 0, 12, { form: "hex" }]]);
export const peer = address(COMMON_FIELD.address);
export const deviceClass = uint("Class of Device", 3, DEVICE_CLASS);
export const role = choice(HCI_FIELD.role, 1, ["Central", "Peripheral"]);
export const rssi = sint(COMMON_FIELD.rssi, 1, DBM);
export const enable = (name: FieldName = "Enable"): Step => choice(name, 1, ["Off", "On"]);
export const key = (name: string, size = 16): Step => bytes(name, size, SECRET);
export const passkey = uint("Passkey", 4, SECRET);
export const pageScanMode = uint("Page Scan Repetition Mode", 1, MINOR);
export const clockOffset = uint("Clock Offset", 2, MINOR);
export const keyIdentifier = [key("Random Number", 8), key("Encrypted Diversifier", 2)];
export const version = (name: string): Step => uint(name, 1, CORE_VERSION);
export const company = uint("Company", 2, COMPANY);
export const reserved = (size: number): Step => uint("Reserved", size, MINOR);
export const slots = (name: string, size = 2): Step => uint(name, size, SLOTS);
export const microseconds = (name: string, size = 2, options?: Options): Step =>
  uint(name, size, { ...measured(1, "µs"), ...options });
export const power = (name: string, options?: Options): Step => sint(name, 1, { ...DBM, ...options });
export const packetType = hexNumber("Packet Type", 2, MINOR);
export const voiceSetting = hexNumber("Voice Setting", 2);
export const ltAddress = uint("LT_ADDR", 1);
export const afhChannelMap = bytes("AFH Channel Map", 10);
export const whichClock = choice("Which Clock", 1, ["Local", "Piconet"]);
export const dataPathDirection = choice("Data Path Direction", 1, ["Input", "Output"]);
export const outOfBand = (curve: string): Layout => [key(`Hash C${curve}`), key(`Randomizer R${curve}`)];

/** A count, then these fields that many times. */
export function counted(name: string, ...layout: Layout): Layout {
  const count = new FieldKey(name);
  return [uint(count, 1, MINOR), repeat(valueIn(count), layout)];
}

/** A length, then that many bytes. */
export function lengthAnd(name: string, lengthName = `${name} Length`, options?: Options): Step {
  return sized(lengthName, 1, [bytes(name, REST, options)]);
}

export const codingFormat = (name: string, options?: Options): Step =>
  uint(name, 1, { form: "code", explain: (format) => assignedName("coding format", format), ...options });
/** The company and its number count only for a vendor's format. */
export const codec = (name: string, options?: Options): Layout => [
  codingFormat(name, options),
  hexNumber(`${name} Company`, 2, MINOR),
  hexNumber(`${name} Vendor ID`, 2, MINOR),
];

const otherFeatures = bytes("Features", 8);
export const featurePage: Layout = [
  uint(HCI_FIELD.page, 1),
  uint("Max Page", 1),
  (layer) => (LMP_PAGES[layer.number(HCI_FIELD.page)] ?? otherFeatures)(layer),
];

const serviceType = choice("Service Type", 1, ["No Traffic", "Best Effort", "Guaranteed"]);
const rate = (name: string): Step => uint(name, 4, measured(1, "B/s"));
export const qualityOfService = [
  reserved(1),
  serviceType,
  rate("Token Rate"),
  rate("Peak Bandwidth"),
  microseconds("Latency", 4),
  microseconds("Delay Variation", 4),
];
export const flowSpecification = [
  reserved(1),
  choice("Flow Direction", 1, ["Outgoing", "Incoming"]),
  serviceType,
  rate("Token Rate"),
  uint("Token Bucket Size", 4),
  rate("Peak Bandwidth"),
  microseconds("Access Latency", 4),
];

const ADDRESS_TYPES = named({ 0: "Public", 1: "Random", 2: "Public identity", 3: "Random identity", 255: "Anonymous" });
export const addressType = (name: string): Step => uint(name, 1, { ...ADDRESS_TYPES, minor: true });
export const typedPeer = [addressType("Address Type"), peer];

export const ioCapabilities = [
  peer,
  ioCapability,
  uint("OOB Data Present", 1, MINOR),
  choice(
    "Authentication Requirements",
    1,
    ["No Bonding", "Dedicated Bonding", "General Bonding"].flatMap((bonding) => [bonding, `${bonding}, MITM`]),
  ),
];

const NAME = fieldType(COMMON_FIELD.name, "text");
const PADDING = fieldType("Padding", "bytes", MINOR);

/** 248 bytes, of which the name is those before the first zero. */
export const deviceName: Step = (layer) => {
  const length = layer.bytes.subarray(layer.offset, layer.end).indexOf(0);
  layer.read(NAME, length < 0 ? layer.left : length);
  layer.finish(PADDING);
};
