/** Reads all that a connected device offers. */
import { setMaxListeners } from "node:events";
import { SpecwireError } from "../../model/errors.ts";
import { joinAdvertising } from "../../protocols/bluetooth/advertising.ts";
import { shortUuid } from "../../protocols/bluetooth/assigned-numbers/uuid.ts";
import {
  type DeviceTable,
  type TableCharacteristic,
  type TableService,
  type TableValue,
  tableUuid,
} from "../../protocols/bluetooth/gatt/device-table.ts";
import { SECRET_CHARACTERISTICS } from "../../protocols/bluetooth/gatt/general.ts";
import { DESCRIPTOR_UUID, PROPERTIES, sendsValues, takesWrites } from "../../protocols/bluetooth/gatt/properties.ts";
import { isKnownCharacteristic } from "../../protocols/bluetooth/gatt/values.ts";
import { advertisedStructures } from "../../radio/bluez/advertised.ts";
import type { Attribute, Gatt } from "../../radio/bluez/gatt.ts";
import { HIDDEN } from "../../radio/bluez/service-discovery.ts";
import type { Call } from "../runtime.ts";
import { bluetoothOf } from "./access.ts";
import { whileSubscribed } from "./listening.ts";

/** By the attribute's path. */
type Observations = Map<string, Pick<TableCharacteristic, "value" | "unread" | "notified">>;

const MAX_NOTIFIED = 50;
/** BlueZ subscribes to it itself. */
const SERVICE_CHANGED = 0x2a05;

/** @param listenSeconds how long to listen to the measurements whose layout is known */
export async function readTable(gatt: Gatt, listenSeconds: number, call: Call): Promise<DeviceTable> {
  const { state } = gatt.device;
  // Listed first, since BlueZ takes the attributes away when the link ends.
  const tree = gatt.list("GattService1").map((service) => ({
    service,
    members: gatt
      .list("GattCharacteristic1", service)
      .map((own) => ({ own, descriptors: gatt.list("GattDescriptor1", own) })),
  }));
  const hidden = gatt
    .hiddenServices()
    .map((uuid) => ({ uuid: tableUuid(uuid)!, characteristics: [], incomplete: HIDDEN }));
  if (tree.length + hidden.length === 0) {
    const problem = `BlueZ shows no service of ${state.Address}: it has no GATT on this link, or the discovery failed.`;
    throw new SpecwireError("unavailable", problem, 'Disconnect, and call bt_connect with transport "le".');
  }
  const members = tree.flatMap((branch) => branch.members);
  const advertising = joinAdvertising(advertisedStructures(state)).toString("hex") || undefined;
  const seen = await readValues(
    gatt,
    members.flatMap(({ own, descriptors }) => [own, ...descriptors]),
    call,
  );
  if (listenSeconds > 0)
    await listen(
      gatt,
      members.map(({ own }) => own),
      listenSeconds,
      seen,
      call,
    );

  const entry = ({ state, handle, path }: Attribute): TableValue => ({
    uuid: tableUuid(state.UUID)!,
    handle,
    ...seen.get(path),
  });
  const services = tree.map(
    ({ service, members }): TableService => ({
      ...entry(service),
      primary: service.state.Primary,
      characteristics: members.map(({ own, descriptors }) => ({
        ...entry(own),
        properties: PROPERTIES.filter((property) => own.state.Flags?.includes(property)),
        descriptors: descriptors.map(entry),
      })),
    }),
  );
  const mtu = members[0]?.own.state.MTU;
  return {
    address: state.Address,
    name: state.Name,
    mtu,
    paired: state.Paired,
    advertising,
    services: [...services, ...hidden],
  };
}

/** One value that is refused does not stop the rest. */
async function readValues(gatt: Gatt, attributes: Attribute[], call: Call): Promise<Observations> {
  const seen: Observations = new Map();
  const readable = attributes.filter(({ kind, state }) =>
    kind === "GattDescriptor1"
      ? shortUuid(state.UUID) !== DESCRIPTOR_UUID.clientConfiguration
      : state.Flags?.includes("read"),
  );
  const read = async (attribute: Attribute): Promise<Pick<TableValue, "value" | "unread">> => {
    if (isSecret(attribute)) return { unread: "It may hold a key, so only bt_ble_read reads it." };
    try {
      return { value: (await bluetoothOf(call).subscriptions.read(gatt, attribute)).toString("hex") };
    } catch (error) {
      if (error instanceof SpecwireError) return { unread: error.message };
      throw error;
    }
  };
  // All are asked for at once, and take their turns on the link. Each listens for a cancel.
  setMaxListeners(0, call.signal);
  await Promise.all(
    readable.map(async (attribute) => {
      seen.set(attribute.path, await read(attribute));
      call.progress({ share: seen.size / (readable.length + 1), message: "Reading" });
    }),
  );
  return seen;
}

async function listen(
  gatt: Gatt,
  characteristics: Attribute[],
  seconds: number,
  seen: Observations,
  call: Call,
): Promise<void> {
  const measurements = characteristics.filter((characteristic) => {
    const { UUID, Flags = [] } = characteristic.state;
    const uuid = shortUuid(UUID) ?? UUID;
    // A control point is silent until it is written, and what refused a read would refuse this too.
    const isSilent = (takesWrites(Flags) && !Flags.includes("read")) || seen.get(characteristic.path)?.unread;
    return (
      sendsValues(Flags) &&
      !isSilent &&
      isKnownCharacteristic(uuid) &&
      uuid !== SERVICE_CHANGED &&
      !isSecret(characteristic)
    );
  });
  const refused = ({ path }: Attribute, error: SpecwireError): void =>
    void seen.set(path, seen.get(path) ?? { unread: error.message });
  await whileSubscribed(gatt, measurements, call, refused, async (subscriptions) => {
    if (subscriptions.length > 0)
      await gatt.bluez.until(() => !gatt.device.state.Connected, { timeoutMs: seconds * 1000, signal: call.signal });
    for (const { characteristic, values } of subscriptions) {
      const notified = [...new Set(values.map(({ value }) => value.toString("hex")))].slice(0, MAX_NOTIFIED);
      seen.set(characteristic.path, { ...seen.get(characteristic.path), notified });
    }
  });
}

function isSecret({ state }: Attribute): boolean {
  return SECRET_CHARACTERISTICS.has(shortUuid(state.UUID) ?? state.UUID);
}
