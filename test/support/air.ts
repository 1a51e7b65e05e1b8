import { bytes, pcap } from "../../scripts/captures/files.ts";
import { captureFile } from "./captures.ts";

/** The sample data of Core, Vol 6, Part C, §1. */
export const LTK = "4C68384139F574D836BCF34E9DFB01BF";
export const START = [
  "03 17 03 9078563412efcdab 7424 1302f1e0dfcebdac 24abdcba",
  "0b 0d 04 7968574635241302 bebaafde",
  "07 01 05",
  "0f 05 9f cda7f448",
  "07 05 a3 4c13a415",
];
export const DATA = "0e 1f 7a70d66415226df26b17839a060405596bd6564f796b5b9ce6ff32 f75a6d33";

export const onAir = (pdus) =>
  captureFile(
    pcap(
      251,
      pdus.map((pdu, time) => ({ time, data: bytes("78563412", pdu, "000000") })),
    ),
  );
