/** One server's attributes, as far as a capture shows them, and what was done with each. */
import { nameOfUuid } from "../../protocols/bluetooth/assigned-numbers/lookup.ts";
import { ATT_ERROR, ATT_FIELD, ATT_OPCODE } from "../../protocols/bluetooth/att.ts";
import { type Uuid, uuidIn } from "../../protocols/bluetooth/common-fields.ts";
import { GATT_FIELD } from "../../protocols/bluetooth/gatt/formats.ts";
import { DECLARATION, SECRET_CHARACTERISTICS } from "../../protocols/bluetooth/gatt/general.ts";
import { CID, L2CAP_FIELD } from "../../protocols/bluetooth/l2cap.ts";
import { type Field, MASK } from "../../protocols/field.ts";
import type { Layer } from "../../protocols/layer.ts";
import { attributeName, MAX_ATTRIBUTES } from "../bluetooth/attributes.ts";
import type { AttPdu } from "../bluetooth/link.ts";
import { type Access, type Asked, type Operation, uuidDigits, valueText } from "./att-accesses.ts";
import { HandleRanges } from "./handle-ranges.ts";

export interface Traffic {
  count: number;
  /** `hex` is left out where the value may hold a secret. With `isPart`, the capture lacks some of the value. */
  last: { frame: number; text: string; hex?: string; isPart?: true };
}

export interface GattAttribute extends Partial<Record<Operation, Traffic>> {
  /** An `attribute` was used, and its discovery is not in the capture. */
  kind: "service" | "secondary service" | "include" | "characteristic" | "descriptor" | "attribute";
  /** A characteristic's is that of its value. */
  handle: number;
  /** Of a service. */
  endHandle?: number;
  /** "180d", or all 128 bits. An include's is that of the service that it names. */
  uuid?: string;
  name?: string;
  properties?: string[];
  /** The handles of what it belongs to. */
  service?: number;
  characteristic?: number;
  /** The discovery covered all of a service's characteristics, or all of a characteristic's descriptors. */
  isComplete?: boolean;
}

export interface GattTable {
  device: string;
  connections: number[];
  /** A device whose handles come to mean something else gets a further table. */
  firstFrame: number;
  /** The discovery of primary services covered every handle. */
  hasAllServices: boolean;
  /** By handle. */
  attributes: GattAttribute[];
}

interface Entry extends Partial<Record<Operation, Traffic>> {
  type?: Uuid;
  /** What a service or include declaration names. */
  declares?: Uuid;
  endHandle?: number;
  /** On a characteristic's value. */
  properties?: string[];
}

const LAST_HANDLE = 0xffff;
const DESCRIPTORS = { first: 0x2900, last: 0x29ff };
const KINDS: Record<Uuid, GattAttribute["kind"]> = {
  [DECLARATION.primaryService]: "service",
  [DECLARATION.secondaryService]: "secondary service",
  [DECLARATION.include]: "include",
};
const MAX_CONNECTIONS = 100;
const MAX_VALUE_CHARS = 1024;

export function isDeclaration(type: Uuid | undefined): boolean {
  return type !== undefined && (type in KINDS || type === DECLARATION.characteristic);
}

function wasCut({ pdu, layers }: AttPdu): boolean {
  const l2cap = layers.find(({ protocol }) => protocol === "L2CAP");
  const start = pdu.fields[0]?.offset ?? 0;
  return l2cap?.number(L2CAP_FIELD.channelId) === CID.att && l2cap.number(L2CAP_FIELD.pduLength) > pdu.end - start;
}

export class TableBuilder {
  /** There was no room for some handles. */
  isFull = false;
  private readonly entries = new Map<number, Entry>();
  private readonly connections = new Set<number>();
  private readonly searched = {
    services: new HandleRanges(),
    characteristics: new HandleRanges(),
    all: new HandleRanges(),
  };

  constructor(
    private readonly device: string,
    private readonly firstFrame: number,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  /** Whether the PDU shows a handle to be another attribute than this table has there. */
  isContradictedBy(event: AttPdu, accesses: Access[]): boolean {
    return typesIn(event, accesses).some(([handle, type]) => (this.entries.get(handle)?.type ?? type) !== type);
  }

  read(event: AttPdu, accesses: Access[], asked: Asked | undefined): void {
    const { link, pdu } = event;
    const isCut = wasCut(event);
    if (this.connections.size < MAX_CONNECTIONS) this.connections.add(link.story.id);
    for (const [handle, type] of typesIn(event, accesses)) this.entry(handle).type = type;
    for (const access of accesses) {
      if (isDeclaration(access.attribute?.uuid) && access.operation === "read") this.declared(access);
      else this.accessed(access, link.journal.frame, isCut);
    }
    if (pdu.ranOut || isCut) return;
    if (pdu.code === ATT_OPCODE.readByGroupTypeRsp || pdu.code === ATT_OPCODE.findByTypeValueRsp)
      this.grouped(pdu, asked);
    if (asked) this.searchAnswered(pdu, asked);
  }

  build(): GattTable {
    const { device, firstFrame, searched } = this;
    const sorted = [...this.entries].sort(([one], [other]) => one - other);
    const attributes: GattAttribute[] = [];
    let service: GattAttribute | undefined;
    let characteristic: GattAttribute | undefined;
    /** A characteristic ends before the next declaration, or with its service. */
    const close = (next: number): void => {
      const last = Math.min(next - 1, service?.endHandle ?? LAST_HANDLE);
      if (characteristic) characteristic.isComplete = searched.all.covers(characteristic.handle + 1, last);
      characteristic = undefined;
    };
    for (const [handle, entry] of sorted) {
      const isPastService = handle > (service?.endHandle ?? LAST_HANDLE);
      if (isDeclaration(entry.type) || isPastService) close(handle);
      if (isPastService) service = undefined;
      if (entry.type === DECLARATION.characteristic) continue;
      const followsDeclaration = this.entries.get(handle - 1)?.type === DECLARATION.characteristic;
      const isDescribing = characteristic !== undefined && searched.all.covers(characteristic.handle + 1, handle);
      const attribute = attributeOf(handle, entry, kindOf(entry, followsDeclaration, isDescribing));
      if (attribute.kind.endsWith("service")) {
        service = attribute;
        service.isComplete = searched.characteristics.covers(handle + 1, entry.endHandle ?? LAST_HANDLE);
      } else attribute.service = service?.handle;
      if (attribute.kind === "characteristic") characteristic = attribute;
      else if (attribute.kind === "descriptor") attribute.characteristic = characteristic?.handle;
      attributes.push(attribute);
    }
    close(LAST_HANDLE + 1);
    const hasAllServices = searched.services.covers(1, LAST_HANDLE);
    return { device, connections: [...this.connections], firstFrame, hasAllServices, attributes };
  }

  private entry(handle: number): Entry {
    const entry = this.entries.get(handle) ?? {};
    if (this.entries.size < MAX_ATTRIBUTES) this.entries.set(handle, entry);
    this.isFull ||= !this.entries.has(handle);
    return entry;
  }

  private accessed(access: Access, frame: number, isCut: boolean): void {
    const entry = this.entry(access.handle);
    const before = entry[access.operation]?.count ?? 0;
    const { text, hex } = valueText(access);
    const last: Traffic["last"] = { frame, text: text.slice(0, MAX_VALUE_CHARS), hex: hex?.slice(0, MAX_VALUE_CHARS) };
    if (isCut || access.isPart) last.isPart = true;
    entry[access.operation] = { count: access.continues && before > 0 ? before : before + 1, last };
  }

  private declared({ handle, attribute, decoded }: Access): void {
    if (!decoded || decoded.ranOut) return;
    const [first, , third] = decoded.fields;
    if (attribute!.uuid === DECLARATION.characteristic)
      this.entry(decoded.number(GATT_FIELD.valueHandle)).properties = first!.meaning?.split(", ") ?? [];
    else if (attribute!.uuid === DECLARATION.include) this.entry(handle).declares = third?.value;
    else this.entry(handle).declares = uuidIn(first!);
  }

  /** Each handle is followed by the end of its group, and then by its service unless the request named that. */
  private grouped({ code, fields }: Layer, asked: Asked | undefined): void {
    const isByValue = code === ATT_OPCODE.findByTypeValueRsp;
    if (isByValue && !isDeclaration(asked?.type)) return;
    for (const [index, { type, value: handle }] of fields.entries()) {
      if (type.key !== ATT_FIELD.handle) continue;
      const entry = this.entry(handle);
      entry.type ??= DECLARATION.primaryService;
      entry.endHandle = fields[index + 1]!.value;
      entry.declares = isByValue ? asked!.sought : uuidIn(fields[index + 2]!);
    }
  }

  private searchAnswered(pdu: Layer, { opcode, type, range: [first, last] }: Asked): void {
    const { services, characteristics, all } = this.searched;
    const found = pdu.field(ATT_FIELD.handle)?.value ?? 0;
    const isExhausted = pdu.number(ATT_FIELD.errorCode) === ATT_ERROR.attributeNotFound;
    if (pdu.code === ATT_OPCODE.errorRsp && !isExhausted) return;
    const cover = (ranges: HandleRanges, upTo: number): void => ranges.add(first, isExhausted ? last : upTo);
    if (opcode === ATT_OPCODE.findInformationReq) cover(all, found);
    else if (opcode === ATT_OPCODE.readByGroupTypeReq && type === DECLARATION.primaryService)
      cover(services, this.entries.get(found)?.endHandle ?? 0);
    // The next handle is the characteristic's value.
    else if (opcode === ATT_OPCODE.readByTypeReq && type === DECLARATION.characteristic)
      cover(characteristics, found + 1);
  }
}

/** The known types of the handles that a PDU is about. */
function typesIn({ link, server, pdu }: AttPdu, accesses: Access[]): [number, Uuid][] {
  const named: (Field | undefined)[] = [
    ...pdu.all(ATT_FIELD.handle),
    ...accesses.map(({ decoded }) => decoded?.field(GATT_FIELD.valueHandle)),
  ];
  const handles = [...named.flatMap((field) => field?.value ?? []), ...accesses.map(({ handle }) => handle)];
  return handles.flatMap((handle): [number, Uuid][] => {
    const attribute = link.attributes[server].get(handle);
    return attribute && !attribute.mayBeStale ? [[handle, attribute.uuid]] : [];
  });
}

function kindOf(
  { type, properties }: Entry,
  followsDeclaration: boolean,
  isDescribing: boolean,
): GattAttribute["kind"] {
  if (type === undefined) return "attribute";
  if (type in KINDS) return KINDS[type]!;
  if (properties || followsDeclaration) return "characteristic";
  const isAssigned = typeof type === "number" && type >= DESCRIPTORS.first && type <= DESCRIPTORS.last;
  return isAssigned || isDescribing ? "descriptor" : "attribute";
}

function attributeOf(handle: number, { type, declares, ...facts }: Entry, kind: GattAttribute["kind"]): GattAttribute {
  const uuid = isDeclaration(type) ? declares : type;
  if (uuid === undefined) return { kind, handle, ...facts };
  // The value may have passed before the discovery that tells what it is.
  for (const traffic of [facts.read, facts.written, facts.notified, facts.indicated])
    if (
      traffic?.last.hex !== undefined &&
      SECRET_CHARACTERISTICS.has(uuid) &&
      traffic.last.text.startsWith(traffic.last.hex)
    )
      traffic.last = { frame: traffic.last.frame, text: MASK };
  return {
    kind,
    handle,
    uuid: uuidDigits(uuid),
    name: isDeclaration(type) ? nameOfUuid("service", uuid) : attributeName(uuid),
    ...facts,
  };
}
