/** One record of a capture file. The object and its bytes are used again for the next. */
export interface Frame {
  /** From 1, as Wireshark counts. */
  number: number;
  /** Seconds since 1970. */
  time: number;
  /** A LINKTYPE of pcap, or one of `LINK` below zero. */
  linkType: number;
  data: Buffer;
  /** Bytes of the packet that the capture left out. */
  missing: number;
  /** What the record says of itself: btsnoop's flags, PacketLogger's type, or pcapng's direction. */
  flags: number;
  /** The first of pcapng's comments on it. */
  comment?: string;
}

/** The link types of the formats that have no number in pcap. */
export const LINK = { btsnoopBare: -1001, btsnoopUart: -1002, btsnoopMonitor: -2001, packetLogger: -1 } as const;

/** In place of PacketLogger's type, for a line of its text that tells of a packet in words alone. */
export const LOGGER_WORDS = 0x100;

/** The frames of an opened capture. They come in batches, so that most need no waiting for. */
export interface Frames {
  /** "pcap", "btsnoop in gzip" */
  readonly format: string;
  /** Why packets that were sent may be missing from any capture of this kind. */
  readonly omits?: string;
  /** The frames come with numbers of their own, which never fall. */
  readonly isNumbered?: boolean;
  /** Brings the next batch, which may be empty. False at the end. */
  refill(): Promise<boolean>;
  /** Fills in all of the frame but its number, unless `isNumbered`. False when the batch is used up. */
  next(frame: Frame): boolean;
  /** Why reading stopped before the end, after so many frames. */
  flaw(frames: number): string | undefined;
}

/** A capture, and the archives around it from the innermost out. */
export interface Opened {
  frames: Frames;
  archives: string[];
}

/** Takes what a capture holds beside its frames. */
export interface Extras {
  note(text: string): void;
  /** The text of a TLS key log. */
  keyLog(text: string): void;
}

/** A binary format: a header, and then records that say how long they are. */
export interface CaptureFormat {
  name: string;
  omits?: string;
  /** Where the first record begins. */
  start: number;
  /** How much of a record `lengthAt` looks at. */
  headerLength: number;
  /** Of the whole record. Below `headerLength` if that cannot be one. */
  lengthAt(buffer: Buffer, at: number): number;
  /** Steps over a record that is too long to read. False if frames depend on it. */
  skip?(buffer: Buffer, at: number): boolean;
  /** Fills in the frame, unless the record is no packet or is damaged. */
  read(buffer: Buffer, at: number, length: number, frame: Frame): "frame" | "other" | "damaged";
}

export type ReadNumber = (buffer: Buffer, at: number) => number;

export function uint32Reader(bigEndian: boolean): ReadNumber {
  return bigEndian ? uint32BE : uint32LE;
}

/** Buffer's own methods check their arguments, which costs as much as the rest of reading a record. */
export function uint32BE(buffer: Buffer, at: number): number {
  return ((buffer[at]! << 24) | (buffer[at + 1]! << 16) | (buffer[at + 2]! << 8) | buffer[at + 3]!) >>> 0;
}

export function uint32LE(buffer: Buffer, at: number): number {
  return ((buffer[at + 3]! << 24) | (buffer[at + 2]! << 16) | (buffer[at + 1]! << 8) | buffer[at]!) >>> 0;
}

export function uint16BE(buffer: Buffer, at: number): number {
  return (buffer[at]! << 8) | buffer[at + 1]!;
}

export function uint16LE(buffer: Buffer, at: number): number {
  return (buffer[at + 1]! << 8) | buffer[at]!;
}
