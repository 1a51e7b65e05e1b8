import { Layer } from "../protocols/layer.ts";
import type { Frame } from "./files/format.ts";

/** One thing that was sent. A TCP frame can hold several. Its bytes last only until the next frame is read. */
export interface Packet {
  from: string;
  to: string;
  /** As the host of an HCI capture saw it. */
  direction?: "sent" | "received";
  /** The number of its connection in the analysis. */
  connection?: number;
  /** In dBm, as a sniffer received it. */
  rssi?: number;
  /** From the lowest up. */
  layers: Layer[];
  /** A mere acknowledgement, log record or undecoded frame, which a diagram leaves out. */
  isRoutine?: boolean;
  /** This one object stands for many packets. */
  isSkimmed?: boolean;
}

export type Emit = (packet: Packet) => void;

export interface Dissector {
  read(frame: Frame): void;
  /** The capture has ended. */
  end(): void;
}

export const NO_BYTES = Buffer.alloc(0);

/** Stands for a packet that only needs counting. Most of a capture is such packets, so an analysis skips their fields. */
export function skimmed(...protocols: string[]): Packet {
  return { from: "", to: "", layers: protocols.map((protocol) => new Layer(protocol, NO_BYTES)), isSkimmed: true };
}
