import { TextDecoder } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import { SpecwireError } from "../model/errors.ts";

/** By its byte order mark or `<meta>` charset, else UTF-8. Node's own decoder takes windows-1252 for Latin-1. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = sniffEncoding(bytes, { defaultEncoding: "UTF-8" });
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new SpecwireError("unreadable", `It is not valid ${encoding} text.`, "Save it as UTF-8.", { cause });
  }
}
