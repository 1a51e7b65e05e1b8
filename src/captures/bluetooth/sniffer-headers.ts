/** What a sniffer says of each packet that it took from the air. */
import { ADVERTISING_ACCESS_ADDRESS } from "../../protocols/bluetooth/link-layer.ts";
import { type Frame, uint32LE } from "../files/format.ts";
import { BLUETOOTH_LINK } from "../link-types.ts";
import type { Side } from "./link.ts";

export interface Reception {
  /** Where the packet begins. */
  start: number;
  side?: Side;
  /** In dBm. */
  rssi?: number;
  isCorrupt?: boolean;
  isCoded?: boolean;
  isEncrypted?: boolean;
  isDecrypted?: boolean;
}

const CRC = { bytes: 3, reflectedPolynomial: 0xda6000, reflectedAdvertisingStart: 0xaaaaaa };
const ACCESS_ADDRESS_BYTES = 4;

export class SnifferHeaders {
  /** Tools that rewrite a capture leave CRCs out, so a wrong one means something only after a right one. */
  private holdsCrcs = false;

  /** Nothing for a record that is no packet. */
  read({ data, linkType, missing }: Frame): Reception | undefined {
    if (linkType === BLUETOOTH_LINK.airWithRadio) return radioHeader(data);
    if (linkType !== BLUETOOTH_LINK.air) return nordic(data);
    return { start: 0, isCorrupt: missing === 0 && this.isCorruptAdvertisement(data) };
  }

  /** Ubertooth passes on whatever it hears, and says nothing of the CRC. */
  private isCorruptAdvertisement(packet: Buffer): boolean {
    const end = packet.length - CRC.bytes;
    if (end <= ACCESS_ADDRESS_BYTES || uint32LE(packet, 0) !== ADVERTISING_ACCESS_ADDRESS) return false;
    let crc = CRC.reflectedAdvertisingStart;
    for (let at = ACCESS_ADDRESS_BYTES; at < end; at++) {
      crc ^= packet[at]!;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CRC.reflectedPolynomial : 0);
    }
    const isRight = crc === packet.readUIntLE(end, CRC.bytes);
    this.holdsCrcs ||= isRight;
    return this.holdsCrcs && !isRight;
  }
}

function nordic(data: Buffer): Reception | undefined {
  const isPacket = data.length > 17 && (data[6] === 2 || data[6] === 6);
  if (!isPacket) return undefined;
  const flags = data[8]!;
  // On an advertising channel the three bits above the CRC's mean other things.
  const isData = data[6] === 6;
  return {
    start: 17,
    side: flags & 2 ? 0 : 1,
    rssi: -data[10]!,
    isCorrupt: (flags & 1) === 0,
    isCoded: ((flags >> 4) & 7) === 2,
    isEncrypted: isData && (flags & 4) !== 0,
    isDecrypted: isData && (flags & 12) === 12,
  };
}

function radioHeader(data: Buffer): Reception | undefined {
  if (data.length <= 10) return undefined;
  const flags = data.readUInt16LE(8);
  const pduType = (flags >> 7) & 7;
  return {
    start: 10,
    side: pduType === 2 ? 0 : pduType === 3 ? 1 : undefined,
    rssi: flags & 0x0002 ? data.readInt8(1) : undefined,
    isCorrupt: (flags & 0x0c00) === 0x0400,
    isCoded: flags >> 14 === 2,
    isDecrypted: (flags & 0x0008) !== 0,
  };
}
