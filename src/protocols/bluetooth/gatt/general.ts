/** Declarations and key material. */
import { bytes, flags, hexNumber, REST } from "../../layout.ts";
import { anyUuid, SERVICE_UUID, type Uuid } from "../common-fields.ts";
import { inGap, inGatt } from "../references.ts";
import { type Characteristic, GATT_FIELD } from "./formats.ts";

export const DECLARATION = {
  primaryService: 0x2800,
  secondaryService: 0x2801,
  include: 0x2802,
  characteristic: 0x2803,
};

const PROPERTIES = [
  "Broadcast",
  "Read",
  "Write Without Response",
  "Write",
  "Notify",
  "Indicate",
  "Authenticated Signed Writes",
  "Extended Properties",
];

const MESH_PROVISIONING = { document: "Mesh", version: "1.0.1", section: "5.4.1", title: "Provisioning PDUs" };
/** These carry the network's key, and the values that protect it. */
const provisioning = [hexNumber("Proxy PDU Header", 1), bytes("Provisioning PDU", REST, { secret: true })];

/** They hold keys or a Broadcast Code. A value of theirs that is not decoded, as a part of one is not, is masked whole. */
export const SECRET_CHARACTERISTICS = new Set<Uuid>([
  0x2adb, // Mesh Provisioning Data In
  0x2adc, // Mesh Provisioning Data Out
  0x2b84, // Set Identity Resolving Key
  0x2b88, // Encrypted Data Key Material
  0x2bc7, // Broadcast Audio Scan Control Point
  0x2bc8, // Broadcast Receive State
]);

export const GENERAL: Characteristic[] = [
  [DECLARATION.primaryService, inGatt("3.1", "Service definition"), [anyUuid(GATT_FIELD.uuid, SERVICE_UUID)]],
  [DECLARATION.secondaryService, inGatt("3.1", "Service definition"), [anyUuid(GATT_FIELD.uuid, SERVICE_UUID)]],
  [
    DECLARATION.characteristic,
    inGatt("3.3.1", "Characteristic declaration"),
    [flags("Properties", 1, PROPERTIES), hexNumber(GATT_FIELD.valueHandle, 2), anyUuid(GATT_FIELD.uuid)],
  ],
  [0x2adb, MESH_PROVISIONING, provisioning],
  [0x2adc, MESH_PROVISIONING, provisioning],
  [0x2b88, inGap("12.6", "Encrypted Data Key Material"), [bytes("Key Material", REST, { secret: true })]],
];
