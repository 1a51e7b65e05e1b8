/** Fields that several Bluetooth layers share. */
import { type Field, type FieldName, fieldKeys, hex } from "../field.ts";
import type { Step } from "../layer.ts";
import { bytes, choice, hexNumber, measured, type Options, uint, when } from "../layout.ts";
import { appearanceName, assignedName, deviceClass, nameOfUuid, uuidName } from "./assigned-numbers/lookup.ts";
import { dashedUuid, shortUuid } from "./assigned-numbers/uuid.ts";

export const COMMON_FIELD = fieldKeys({
  address: "Address",
  name: "Name",
  rssi: "RSSI",
  ioCapability: "IO Capability",
  connectionInterval: "Connection Interval",
  intervalMin: "Interval Min",
  supervisionTimeout: "Supervision Timeout",
});

/** A number for a UUID on Bluetooth's base, otherwise its usual text. */
export type Uuid = number | string;

export function uuidIn(field: Field): Uuid {
  if (!Number.isNaN(field.value)) return field.value;
  const digits = Buffer.from(field.bytes).reverse().toString("hex");
  return shortUuid(digits) ?? dashedUuid(digits);
}

export function uuidText(uuid: Uuid): string {
  return typeof uuid === "string" ? uuid : (uuidName(uuid) ?? hex(uuid, 2));
}

/** 16, 32 or 128 bits, least significant byte first. */
export function uuid(name: FieldName, size: number, options?: Options): Step {
  if (size <= 4) return hexNumber(name, size, { explain: (value) => uuidName(value), ...options });
  return bytes(name, size, { explain: (_, field) => uuidText(uuidIn(field)), ...options });
}

/** 16 or 128 bits, whichever is left. */
export function anyUuid(name: FieldName, options?: Options): Step {
  return when((layer) => layer.left > 2, [uuid(name, 16, options)], [uuid(name, 2, options)]);
}

/** A vendor's service may have a number that is assigned to something else. */
export const SERVICE_UUID: Options = {
  explain(value, field) {
    const found = uuidIn(field);
    if (typeof found === "string") return found;
    return nameOfUuid("service", found) ?? (Number.isNaN(value) ? hex(found, 2) : undefined);
  },
};

export const COMPANY: Options = { form: "hex", explain: (value) => assignedName("company", value) };
export const APPEARANCE: Options = { form: "hex", explain: (value) => appearanceName(value) };
export const CORE_VERSION: Options = {
  form: "code",
  explain: (value) => assignedName("core version", value)?.replace(/^Bluetooth.* Specification /, ""),
};
export const DEVICE_CLASS: Options = {
  form: "hex",
  explain: (value) => {
    const { major, minor } = deviceClass(value);
    return [major, ...minor].filter(Boolean).join(", ") || undefined;
  },
};

export const DBM = measured(1, "dBm", 127);
export const SLOTS = measured(0.625, "ms");
export const CONNECTION_INTERVAL = measured(1.25, "ms");

export const connectionInterval = uint(COMMON_FIELD.connectionInterval, 2, CONNECTION_INTERVAL);
export const latencyAndTimeout = [uint("Latency", 2), uint(COMMON_FIELD.supervisionTimeout, 2, measured(10, "ms"))];
export const connectionParameters = [
  uint(COMMON_FIELD.intervalMin, 2, CONNECTION_INTERVAL),
  uint("Interval Max", 2, CONNECTION_INTERVAL),
  ...latencyAndTimeout,
];

export const IO = { displayOnly: 0, displayYesNo: 1, keyboardOnly: 2, noInputNoOutput: 3, keyboardDisplay: 4 } as const;
const IO_CAPABILITIES = ["DisplayOnly", "DisplayYesNo", "KeyboardOnly", "NoInputNoOutput", "KeyboardDisplay"];
export const ioCapability = choice(COMMON_FIELD.ioCapability, 1, IO_CAPABILITIES);
export const keypress = choice("Notification Type", 1, [
  "Entry started",
  "Digit entered",
  "Digit erased",
  "Cleared",
  "Entry completed",
]);
