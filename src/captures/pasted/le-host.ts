/** Decodes ATT, SMP, advertising data and GATT values that come without a capture around them. */

import { fingerprint } from "../../documents/clean-text.ts";
import { SpecwireError } from "../../model/errors.ts";
import { decodeAdvertising } from "../../protocols/bluetooth/advertising.ts";
import { assignedNumbersNamed, uuidName } from "../../protocols/bluetooth/assigned-numbers/lookup.ts";
import { shortUuid } from "../../protocols/bluetooth/assigned-numbers/uuid.ts";
import { ATT_FIELD, DEFAULT_MTU } from "../../protocols/bluetooth/att.ts";
import type { Uuid } from "../../protocols/bluetooth/common-fields.ts";
import { valueFaults } from "../../protocols/bluetooth/gatt/faults.ts";
import { decodeGattValue } from "../../protocols/bluetooth/gatt/values.ts";
import { CID } from "../../protocols/bluetooth/l2cap.ts";
import { decodeSmp } from "../../protocols/bluetooth/smp.ts";
import { Layer } from "../../protocols/layer.ts";
import { AttBearer } from "../bluetooth/attributes.ts";
import { LePairing } from "../bluetooth/le-pairing.ts";
import { Link } from "../bluetooth/link.ts";
import type { Decoded, PastedPacket } from "../decoders.ts";
import { Journal, type Remark } from "../journal.ts";

function onLink(read: (link: Link, layers: Layer[]) => void): Decoded {
  const journal = new Journal();
  const link = new Link(journal, { label: "", names: ["", ""] });
  const layers: Layer[] = [];
  link.hasDirections = false;
  read(link, layers);
  return { layers, findings: journal.latest, notes: [] };
}

/** Its `uuid` is that of the characteristic whose value the PDU carries. */
export function decodeAttPdu({ bytes, uuid: typed }: PastedPacket): Decoded {
  const uuid = typed === undefined ? undefined : uuidOf(typed);
  return onLink((link, layers) => {
    new AttBearer(link, CID.att).read(0, bytes, 0, bytes.length, layers);
    const field = layers[0]!.field(ATT_FIELD.value);
    const value =
      field && uuid !== undefined && decodeGattValue(uuid, bytes, field.offset, field.offset + field.length);
    if (!value) return;
    if (value.holdsSecret) layers[0]!.mask(ATT_FIELD.value);
    layers.push(value);
    for (const { severity, text, references } of faultsIn(value, bytes.length >= DEFAULT_MTU))
      link.story.report(severity, text, references);
  });
}

export function decodeSmpCommand({ bytes }: PastedPacket): Decoded {
  return onLink((link, layers) => {
    layers.push(decodeSmp(bytes));
    new LePairing(link).read(0, layers[0]!);
  });
}

export function decodeAdvertisingData({ bytes }: PastedPacket): Decoded {
  return { layers: [decodeAdvertising(bytes)], findings: [], notes: [] };
}

export function decodeValue({ bytes, uuid: typed }: PastedPacket): Decoded {
  if (!typed)
    throw new SpecwireError(
      "bad_input",
      "A GATT value needs the uuid of its characteristic.",
      "Give `uuid`, as in 2a37.",
    );
  const uuid = uuidOf(typed);
  const known = decodeGattValue(uuid, bytes);
  if (known) return { layers: [known], findings: faultsIn(known), notes: [] };
  const layer = new Layer("GATT", bytes).finish();
  layer.name = uuidName(uuid) ?? "Unknown characteristic";
  return { layers: [layer], findings: [], notes: ["The format of this characteristic's value is not known here."] };
}

function faultsIn(value: Layer, mayBeCut = false): Remark[] {
  return valueFaults(value, { mayBeCut }).map(({ text, references }) => ({ severity: "warning", text, references }));
}

function uuidOf(typed: string): Uuid {
  const isNamed = (name: string): boolean => fingerprint(name) === fingerprint(typed);
  const uuid = shortUuid(typed) ?? assignedNumbersNamed(isNamed, ["characteristic", "descriptor"])[0]?.value;
  if (uuid !== undefined) return uuid;
  if (/^[\da-f]{32}$/.test(fingerprint(typed))) return typed;
  throw new SpecwireError(
    "bad_input",
    `"${typed.slice(0, 60)}" is no UUID.`,
    "Give one such as 2a37, its 128-bit form, or its name.",
  );
}
