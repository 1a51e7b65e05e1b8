/** Decodes one pasted packet, and cites its fields and faults. */

import { type Decoded, Decoders } from "../../captures/decoders.ts";
import type { Remark } from "../../captures/journal.ts";
import { type PastedName, PROTOCOLS } from "../../captures/registry.ts";
import { detailOf, MAX_FIELDS } from "../../protocols/describe.ts";
import { parseBytes } from "../../protocols/pasted-bytes.ts";
import { audienceOf } from "../audience.ts";
import { type Cited, type CitedLayer, Clauses, citeFinding, citeLayer, referencesIn } from "../clauses.ts";
import type { Call } from "../runtime.ts";

export interface PacketRequest {
  hex: string;
  protocol: PastedName;
  /** MQTT's, or for Bluetooth that of the Core Specification to cite. */
  version?: string;
  uuid?: string;
}

export interface DecodedPacket {
  length: number;
  layers: CitedLayer[];
  findings: Cited<Remark>[];
  notes: string[];
}

export async function decodePacket(request: PacketRequest, call: Call): Promise<DecodedPacket> {
  const { layers, findings, notes, length } = (await decodeLog(request.hex)) ?? (await decodeBytes(request));
  const details = layers.map((layer) => detailOf(layer, false, audienceOf(call).most(MAX_FIELDS)));
  const pins = request.version && request.protocol !== "mqtt" ? [`core@${request.version}`] : undefined;
  const clauses = await Clauses.for(call, referencesIn(details, findings), pins);
  return {
    length,
    layers: details.map((layer) => citeLayer(layer, clauses)),
    findings: findings.map((finding) => citeFinding(finding, clauses)),
    notes: [...notes, ...clauses.notes],
  };
}

async function decodeLog(text: string): Promise<(Decoded & { length: number }) | undefined> {
  // Every line of a log that begins a packet has one of these words. Mere bytes need not wait for the readers to load.
  if (!/len \d|Command|Event|Send|Receive/.test(text)) return undefined;
  return (await import("../../captures/pasted/log.ts")).decodePastedLog(text);
}

async function decodeBytes(request: PacketRequest): Promise<Decoded & { length: number }> {
  const { bytes, notes } = parseBytes(request.hex);
  const decode = await PROTOCOLS.find(({ pasted }) => pasted?.name === request.protocol)!.pasted!.load();
  const decoded = await decode({ ...request, bytes }, new Decoders(PROTOCOLS));
  return { ...decoded, notes: [...notes, ...decoded.notes], length: bytes.length };
}
