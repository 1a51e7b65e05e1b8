/** The keys of exact lookups. Documents and queries are turned into the same ones. */
import { fingerprint } from "./clean-text.ts";

export const KEYS = {
  /** 0x0B, 0x000b and 0Bh are one value, and so is a UUID on Bluetooth's base with its short form. */
  value: (hex: string): string => {
    const digits = hex.toLowerCase().replace(/0x|-0000-1000-8000-00805f9b34fb$|[-h ]/g, "");
    return `value:${digits.replace(/^0+(?=.)/, "")}`;
  },
  ranges: "ranges",
  /** AT+BRSF and its result code +BRSF share a key. */
  command: (name: string): string => `command:${name.toUpperCase().replace(/^AT(?=\W)/, "")}`,
  name: (name: string): string => `name:${fingerprint(name)}`,
  caption: (kind: "table" | "figure", label: string): string => `${kind}:${label.toUpperCase().replace(/\W/g, ".")}`,
  label: (id: string): string => `label:${id}`,
  /** A test case is the same with its "-C" left off. */
  testCase: (id: string): string => `test:${id.toUpperCase().replace(/-[A-Z]$/, "")}`,
  referrers: (section: number): string => `referrers:${section}`,
};

/** How surely a place defines its key; the lower, the surer. */
export const RANKS = { definition: 0, row: 1, weak: 2, mention: 3 };

/** A piece of -1 is the heading. A range of values has its bounds too. */
export type Place = [section: number, piece: number, rank: number, low?: number, high?: number];

/** With the mesh's opcodes, which are printed octet by octet: "0x82 0x02". */
export const HEX = /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|0x[\da-f]{2}(?: 0x[\da-f]{2}){1,2}|0x[\da-f]+)\b/gi;
export const AT_COMMAND = /(?<![\w+])(?:(?:AT)?\+[A-Z]{2}[A-Z\d]*\b|AT[A-Z](?![A-Z]))/g;
