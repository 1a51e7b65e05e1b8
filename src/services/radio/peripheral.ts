/** Playing a device, for an app or a central to be tested against. */
import { SpecwireError } from "../../model/errors.ts";
import { joinAdvertising, splitAdvertising } from "../../protocols/bluetooth/advertising.ts";
import {
  GENERIC_SERVICES,
  MAX_VALUE_BYTES,
  type TableService,
  tableUuid,
} from "../../protocols/bluetooth/gatt/device-table.ts";
import { sendsValues } from "../../protocols/bluetooth/gatt/properties.ts";
import { findAdapter } from "../../radio/bluez/adapters.ts";
import { uuidMatcher } from "../../radio/bluez/names.ts";
import { Peripheral, Peripherals, type PlayedAttribute } from "../../radio/bluez/peripheral.ts";
import type { Call } from "../runtime.ts";
import { bluezOf, requireServer, withTimeProgress } from "./access.ts";
import { loadSnapshot } from "./snapshots.ts";

interface PlayRequest {
  adapter?: string;
  name?: string;
  services?: TableService[];
  snapshot?: string;
  advertising?: string;
}

interface PlayedName {
  adapter?: string;
  char_uuid: string;
  instance?: number;
}

const DEFAULT_NAME = "specwire";

export async function startPeripheral(
  request: PlayRequest,
  call: Call,
): Promise<{ peripheral: Peripheral; leftOut: string[] }> {
  requireServer(call, "A peripheral");
  if (request.services && request.snapshot)
    throw new SpecwireError("bad_input", "Both services and snapshot are given.", "Give one of them.");
  const saved = request.snapshot ? await loadSnapshot(request.snapshot, call) : undefined;
  const services = request.services ?? saved?.services ?? [];
  const data = Buffer.from(request.advertising ?? saved?.advertising ?? "", "hex");
  const advertising = splitAdvertising(data);
  if (data.subarray(joinAdvertising(advertising).length).some((byte) => byte !== 0))
    throw new SpecwireError("bad_input", "The lengths in advertising do not add up.", "decode_packet shows where.");
  const bluez = await bluezOf(call);
  const adapter = findAdapter(bluez, request.adapter);
  const playing = call.longLived.get(Peripherals);
  // BlueZ serves the generic ones itself.
  const leftOut = services.filter(({ uuid, incomplete }) => GENERIC_SERVICES.includes(uuid) || incomplete);
  const served = services.filter((service) => !leftOut.includes(service));
  const role = { name: request.name ?? saved?.name ?? DEFAULT_NAME, services: served, advertising };
  return playing.turns.take(adapter.name, async () => {
    if (playing.get(adapter.name)?.isRunning)
      throw new SpecwireError(
        "unavailable",
        `${adapter.name} already plays a device.`,
        "Call bt_peripheral_stop first.",
      );
    const peripheral = await Peripheral.start(bluez, adapter, role, call.signal);
    await playing.get(adapter.name)?.stop();
    playing.set(adapter.name, peripheral);
    return { peripheral, leftOut: leftOut.map(({ uuid }) => uuid) };
  });
}

/** Nothing if none has been started. One that has ended with bluetoothd is kept, for what was written to it. */
export async function playedOn(adapter: string | undefined, call: Call): Promise<Peripheral | undefined> {
  const playing = call.longLived.get(Peripherals);
  if (playing.size === 0) return undefined;
  if (adapter) return playing.get(adapter) ?? playing.get(findAdapter(await bluezOf(call), adapter).name);
  if (playing.size === 1) return [...playing.values()][0];
  throw new SpecwireError(
    "ambiguous",
    "Several adapters play a device.",
    `Set \`adapter\` to one of: ${[...playing.keys()].join(", ")}.`,
  );
}

export async function stopPeripheral(adapter: string | undefined, call: Call): Promise<Peripheral | undefined> {
  const peripheral = await playedOn(adapter, call);
  if (!peripheral) return undefined;
  call.longLived.get(Peripherals).delete(peripheral.adapter.name);
  await peripheral.stop();
  return peripheral;
}

export async function setPlayedValue(
  name: PlayedName,
  value: Buffer,
  notifies: boolean,
  call: Call,
): Promise<{ attribute: PlayedAttribute; isSent: boolean }> {
  const peripheral = await playedOn(name.adapter, call);
  if (!peripheral?.isRunning)
    throw new SpecwireError("not_found", "No device is being played.", "Call bt_peripheral_start.");
  if (value.length > MAX_VALUE_BYTES)
    throw new SpecwireError(
      "bad_input",
      `The value has ${value.length} bytes.`,
      `A characteristic holds ${MAX_VALUE_BYTES}.`,
    );
  const attribute = findPlayed(peripheral, name);
  attribute.value = value;
  const isSent = notifies && sendsValues(attribute.properties) && attribute.isSubscribed;
  if (isSent) peripheral.notify(attribute);
  return { attribute, isSent };
}

/** Returns when a write later than `after` is there, or the time is up. */
export async function awaitWrite(peripheral: Peripheral, after: number, seconds: number, call: Call): Promise<void> {
  const isOver = (): boolean => (peripheral.writes.at(-1)?.number ?? 0) > after || !peripheral.isRunning;
  const wait = { timeoutMs: seconds * 1000, signal: call.signal, alsoWhen: peripheral.bluez.gone };
  await withTimeProgress(peripheral.changes.until(isOver, wait), seconds, "Waiting for a write", call);
}

function findPlayed({ characteristics }: Peripheral, { char_uuid, instance }: PlayedName): PlayedAttribute {
  const isNamed = uuidMatcher(char_uuid);
  const found = characteristics.filter(({ uuid }) => uuid === tableUuid(char_uuid) || isNamed(uuid));
  if (found.length > 1 && !instance) {
    const choices = found.map(({ service }, index) => `${index + 1} in ${service}`).join(", ");
    throw new SpecwireError("ambiguous", `There are ${found.length} of ${char_uuid}: ${choices}.`, "Give instance.");
  }
  const attribute = found[(instance ?? 1) - 1];
  if (attribute) return attribute;
  const problem = `The played device has no ${instance ? `instance ${instance} of` : "characteristic"} ${JSON.stringify(char_uuid)}.`;
  throw new SpecwireError("not_found", problem, "bt_peripheral_status lists them.");
}
