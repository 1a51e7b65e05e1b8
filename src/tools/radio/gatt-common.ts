import * as z from "zod";
import { type DeviceName, findDevice } from "../../radio/bluez/devices.ts";
import { Gatt } from "../../radio/bluez/gatt.ts";
import type { Context } from "../tool.ts";
import { adapter, address, bluezOf } from "./declare.ts";

export const characteristicInput = z.object({
  adapter,
  address,
  char_uuid: z.string().optional().describe("A UUID of 16 or 128 bits, or its assigned name"),
  handle: z.int().min(1).max(0xffff).optional().describe("In place of the UUID, or to choose among several of it"),
});
export type CharacteristicName = z.output<typeof characteristicInput>;

export const nameOf = ({ char_uuid, handle }: CharacteristicName) => ({ uuid: char_uuid, handle });

export async function gattOf(name: DeviceName, context: Context): Promise<Gatt> {
  const bluez = await bluezOf(context);
  return Gatt.of(bluez, findDevice(bluez, name), context.signal);
}

export async function characteristicOf(args: CharacteristicName, context: Context) {
  const gatt = await gattOf(args, context);
  return { gatt, characteristic: gatt.find(nameOf(args), ["GattCharacteristic1"]) };
}
