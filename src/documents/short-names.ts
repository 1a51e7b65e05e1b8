import { fingerprint } from "./clean-text.ts";

/** Abbreviations in common use that are not simply the title's initials. */
const CUSTOMARY: Record<string, string> = {
  "Advanced Audio Distribution Profile": "A2DP",
  "Assigned Numbers": "Assigned Numbers",
  "Audio/Video Control Transport Protocol": "AVCTP",
  "Audio/Video Distribution Transport Protocol": "AVDTP",
  "Battery Service": "BAS",
  "Blood Pressure Profile": "BLP",
  "Blood Pressure Service": "BLS",
  Core: "Core",
  "Core Specification Supplement": "CSS",
  "Device Identification Profile": "DID",
  "Dial-up Networking Profile": "DUN",
  "Find Me Profile": "FMP",
  "Fitness Machine Profile": "FTMP",
  "Fitness Machine Service": "FTMS",
  "GATT Specification Supplement": "GSS",
  "Gaming Audio Profile": "GMAP",
  "Generic Audio/Video Distribution Profile": "GAVDP",
  "Generic Object Exchange Profile": "GOEP",
  "Glucose Profile": "GLP",
  "Glucose Service": "GLS",
  "HID over GATT Profile": "HOGP",
  "HID Service": "HIDS",
  "Headset Profile": "HSP",
  "Human Interface Device Profile": "HID",
  "Low Complexity Communication Codec": "LC3",
  "Mesh Model": "MMDL",
  "Mesh Profile": "Mesh",
  // Renamed with version 1.1, and still the same specification.
  "Mesh Protocol": "Mesh",
  "Personal Area Networking Profile": "PAN",
  "Phonebook Access Profile": "PBAP",
  "Proximity Profile": "PXP",
  "Ranging Profile": "RAP",
  "Ranging Service": "RAS",
  "RFCOMM with TS 07.10": "RFCOMM",
  "Scan Parameters Profile": "ScPP",
  "Scan Parameters Service": "ScPS",
  "Specification of the Bluetooth System": "Core",
  "Supplement to the Bluetooth Core Specification": "CSS",
  "Tx Power Service": "TPS",
  "Weight Scale Profile": "WSP",
};

/** The same for titles that differ only in how a cover of some year dressed them. */
function titleKey(title: string): string {
  return fingerprint(title.replace(/\([A-Z\d-]+\)/g, "").replace(/\b(?:bluetooth|specification|the)\b/gi, ""));
}

const BY_TITLE = new Map(Object.entries(CUSTOMARY).map(([title, shortName]) => [titleKey(title), shortName]));

export function shortNameFor(title: string): string {
  const known = BY_TITLE.get(titleKey(title));
  if (known) return known;
  const bare = title.replace(/^(?:The|Bluetooth) (?!\d)| (?:Protocol )?Specification$/g, "");
  const stated = /\(([A-Z][A-Z\d-]{1,9})\)$/.exec(bare)?.[1];
  if (stated) return stated;
  const initials = bare.match(/\b[A-Z]/g)?.join("") ?? "";
  return /\b(?:Profile|Service)$/.test(bare) && initials.length >= 3 ? initials : bare;
}

/** Documents with the same key are versions of one specification. Initials alone could collide. */
export function familyKey({ title, shortName }: { title: string; shortName: string }): string {
  const key = titleKey(title);
  return shortName.includes(".") || BY_TITLE.has(key) ? shortName.toLowerCase() : key;
}
