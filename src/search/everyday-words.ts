/** What people say, and what specifications say for it. Each line is "said, said: written, written". */
import { stem, termsOf } from "../library/terms.ts";

const SYNONYMS = `
  how long, wait, give up, expire: timeout, seconds, timer
  how often, how fast, faster, slower, rate: interval, period, frequency
  how big, how large, size, bytes, long: length, size, octets
  how many, count: number
  longest, largest, biggest, highest, max, most, limit: maximum, exceed
  shortest, smallest, lowest, min, least: minimum
  byte: octet
  scale, unit, precision: resolution, unit
  must, have to, has to, need, required, force: shall, mandatory
  allowed, permitted, forbidden, prohibited: allowed, permitted, excluded
  reply, answer, respond, return: response, respond
  ack: acknowledgment, acknowledge, confirmation
  resend, retry: retransmit, retransmission
  refuse, decline, deny, turn down: reject
  drop, throw away, ignore: discard, ignore
  drop, close, tear down, hang up, end: disconnect, release, terminate
  open, set up, bring up, start, come up: establish, initiate
  out of range, link dropped, lost connection: link loss
  reconnect, bring back: reconnection, establish, recovery
  tell, inform, announce, signal: notify, indicate
  ask, query, fetch: request, read, get
  find, find out, detect: discover
  turn on, switch on: enable, activate
  turn off, switch off: disable, deactivate
  change, modify: update, change
  remember, keep, save: store, retain, cache, persist
  zero, clear: reset
  wrap, overflow: roll over
  split, piece, chunk, fragment, segment: segment, fragment
  packet, frame, message: PDU, message
  fail, failure, problem, wrong, complain: error, invalid
  unknown: not known, unsupported
  memory, buffer, queue: buffer, store, queue
  latency, lag, lip sync: delay, latency
  sample rate: sampling frequency
  bitrate: bit rate
  opcode: op code
  checksum, integrity check: MIC, CRC, FCS
  password, secret: key, code, password
  pair, paired: bond, pairing
  hop limit, hop: TTL
  strength, strong: level, RSSI, dBm
  custom, proprietary, vendor: manufacturer specific, vendor
  beacon, advert: advertising
  whitelist, allowlist, accept list: white list, filter accept list
  volume, loudness: volume, gain
  mic: microphone
  song: track
  album art, artwork: cover art
  playlist, play queue: now playing
  carrier: operator
  caller id: calling line identification
  ringtone: ring tone
  voice assistant: voice recognition
  wideband: wide band
  calorie: energy
  slope: inclination
  watt, wattage: power
  phone, smartphone, handset: AG
  headset, car kit, hands-free: HF
  speaker, headphone, earbud: sink, SNK
  broker: server
  app, application: client, collector`;

/** What people call the subject of a specification, by its short name. */
const TOPICS = `
  LE Audio, earbud, bud, Auracast, hearing aid: BAP, ASCS, PACS, BASS, CAP, PBP, TMAP, HAP, HAS, VCP, VCS, CSIP, CSIS, LC3
  hands-free, handsfree, car kit, call: HFP
  headset: HFP, HSP
  keyboard, mouse, gamepad: HOGP, HIDS, HID
  speaker, music: A2DP, AVDTP, AVRCP
  song, track, playlist, media player: AVRCP, MCP, MCS
  treadmill, trainer, rower, indoor bike: FTMS, FTMP
  cadence, bike: CSCS, CSCP, CPS, CPP
  phonebook, contact: PBAP
  serial: SPP, RFCOMM`;

export interface Sense {
  /** The words said, stemmed, function words included. */
  said: string[];
  written: string[];
}

function parse(table: string, write: (entry: string) => string[]): Sense[] {
  return table
    .trim()
    .split("\n")
    .flatMap((line) => {
      const [said = [], written = []] = line.split(":").map((side) => side.split(",").map((entry) => entry.trim()));
      return said.map((phrase) => ({ said: stemsOf(phrase), written: written.flatMap(write) }));
    });
}

export function stemsOf(text: string): string[] {
  return (text.match(/[\p{L}\p{N}]+/gu) ?? []).map(stem);
}

let senses: { synonyms: Sense[]; topics: Sense[] } | undefined;

/** The entries whose words stand in the text: `synonyms` are written as terms, `topics` as short names. */
export function everydaySenses(text: string): { synonyms: Sense[]; topics: Sense[] } {
  senses ??= { synonyms: parse(SYNONYMS, termsOf), topics: parse(TOPICS, (name) => [name]) };
  const stems = ` ${stemsOf(text).join(" ")} `;
  const isSaid = ({ said }: Sense): boolean => stems.includes(` ${said.join(" ")} `);
  return { synonyms: senses.synonyms.filter(isSaid), topics: senses.topics.filter(isSaid) };
}
