/** RFCOMM frames, and the AT lines that they carry. */
import { Layer } from "../layer.ts";
import { fieldType, MINOR, named, packed } from "../layout.ts";
import type { Reference } from "../reference.ts";
import { type AtMeaning, explainAt } from "./hfp.ts";

const RFCOMM: Reference = { document: "RFCOMM", version: "1.2" };
const POLL_FINAL = 0x10;
const FRAMES: Record<number, string> = { 0x2f: "SABM", 0x63: "UA", 0x0f: "DM", 0x43: "DISC", 0xef: "UIH" };
const MESSAGES = {
  0x04: "Non Supported Command",
  0x08: "Test",
  0x14: "Remote Line Status",
  0x18: "Flow Control Off",
  0x20: "Parameter Negotiation",
  0x24: "Remote Port Negotiation",
  0x28: "Flow Control On",
  0x38: "Modem Status",
};

const addressByte = packed(1, [
  ["DLCI", 2, 6, MINOR],
  ["Channel", 3, 5],
]);
const messageType = packed(1, [
  ["Message", 2, 6, named(MESSAGES)],
  ["Is Command", 1, 1],
]);
const CONTROL = fieldType("Control", "code", { explain: (control) => FRAMES[control & ~POLL_FINAL], minor: true });
const LENGTH = fieldType("Length", "number", MINOR);
const CREDITS = fieldType("Credits", "number");
const DATA = fieldType("Data", "bytes");
const FCS = fieldType("FCS", "hex", MINOR);

export function decodeRfcomm(data: Buffer, start: number, end: number): Layer {
  const layer = new Layer("RFCOMM", data, start, end);
  addressByte(layer);
  const control = layer.read(CONTROL, 1);
  const name = FRAMES[control & ~POLL_FINAL];
  layer.identify(control & ~POLL_FINAL, { name: name ?? "Unknown frame", reference: RFCOMM }, "");
  const size = layer.left > 0 && (layer.peek(1) & 1) === 0 ? 2 : 1;
  if (!layer.has(LENGTH, size)) return layer;
  const length = layer.peek(size) >> 1;
  layer.add(LENGTH, size, length);
  layer.offset += size;
  const isData = layer.number("DLCI") !== 0;
  if (name === "UIH" && isData && control & POLL_FINAL) layer.read(CREDITS, 1);
  if (length > 0 && isData) layer.read(DATA, length);
  else if (length > 0) layer.within(DATA, length, messageType);
  layer.read(FCS, 1);
  return layer.finish();
}

const LINE = fieldType("Line", "text");
const SECRET_LINE = fieldType("Line", "text", { secret: true });
/** Serial modules and modems take their passwords in AT commands. */
const SETS_SECRET = /^(?:AT)?[+^$#%*]\w*(?:PIN|PSWD|PWD|PASS|KEY|JAP|CLCK)\w*/i;

export class AtLayer extends Layer {
  readonly at: AtMeaning;

  /** @param line without its line end */
  constructor(line: Buffer, indicators: string[]) {
    super("AT", line);
    const text = line.toString();

    this.at = explainAt(text, indicators);
    this.reference = this.at.reference;
    this.name = this.at.isCommand ? "Command" : "Result";
    this.subject = this.at.meaning.slice(0, 300).replace(/[^ -~]/g, "?");
    this.read(SETS_SECRET.test(text.trim()) ? SECRET_LINE : LINE, line.length);
  }
}
