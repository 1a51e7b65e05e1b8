/** The names and errors of OBEX. */
import { Layer } from "../layer.ts";
import { fieldType, MINOR } from "../layout.ts";
import type { Reference } from "../reference.ts";

const OBEX: Reference = { document: "OBEX", version: "1.5" };
const FINAL = 0x80;

const OPERATIONS: Record<number, string> = {
  0: "Connect",
  1: "Disconnect",
  2: "Put",
  3: "Get",
  5: "SetPath",
  6: "Action",
  7: "Session",
  127: "Abort",
};
const RESPONSES: Record<number, string> = {
  16: "Continue",
  32: "Success",
  33: "Created",
  34: "Accepted",
  36: "No Content",
  38: "Partial Content",
  64: "Bad Request",
  65: "Unauthorized",
  67: "Forbidden",
  68: "Not Found",
  69: "Method Not Allowed",
  70: "Not Acceptable",
  72: "Request Time Out",
  73: "Conflict",
  74: "Gone",
  75: "Length Required",
  76: "Precondition Failed",
  77: "Requested Entity Too Large",
  79: "Unsupported Media Type",
  80: "Internal Server Error",
  81: "Not Implemented",
  83: "Service Unavailable",
  96: "Database Full",
  97: "Database Locked",
};

const OPCODE = fieldType("Opcode", "code", { explain: (code) => OPERATIONS[code & ~FINAL], minor: true });
const RESPONSE = fieldType("Response Code", "code", { explain: (code) => RESPONSES[code & ~FINAL], minor: true });
const LENGTH = fieldType("Packet Length", "number");
const HEADERS = fieldType("Headers", "bytes", MINOR);

/** OBEX has no fixed channel, so it is known by the Connect request that opens it. */
export function isObexConnect(data: Buffer, start: number, end: number): boolean {
  const length = end - start >= 7 ? data.readUInt16BE(start + 1) : 0;
  return data[start] === FINAL && length >= 7 && length <= end - start && data[start + 3]! >> 4 === 1;
}

export function isObexFailure(layer: Layer): boolean {
  return (layer.number("Response Code") & ~FINAL) >= 0x40;
}

export function decodeObex(data: Buffer, start: number, end: number, isRequest: boolean): Layer {
  const layer = new Layer("OBEX", data, start, end, true);
  const code = layer.read(isRequest ? OPCODE : RESPONSE, 1) & ~FINAL;
  const name = (isRequest ? OPERATIONS : RESPONSES)[code] ?? (isRequest ? "Unknown operation" : "Unknown response");
  layer.identify(code, { name, reference: OBEX }, "");
  layer.read(LENGTH, 2);
  return layer.finish(HEADERS);
}
