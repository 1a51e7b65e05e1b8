/** The AT commands and results of the Hands-Free Profile. */
import { setBits } from "../layout.ts";
import type { Reference } from "../reference.ts";
import { inHfp } from "./references.ts";

export interface AtMeaning {
  /** Without its values: "AT+BRSF=", "AT+CIND=?", "ATD", "+CIEV", "OK". */
  name: string;
  isCommand: boolean;
  values: string;
  meaning: string;
  /** None for a line that HFP does not define. */
  reference?: Reference;
}

const hfFeatures = setBits([
  "EC/NR",
  "three-way calling",
  "CLI presentation",
  "voice recognition",
  "remote volume control",
  "enhanced call status",
  "enhanced call control",
  "codec negotiation",
  "HF indicators",
  "eSCO S4",
  "enhanced voice recognition status",
  "voice recognition text",
]);
const agFeatures = setBits([
  "three-way calling",
  "EC/NR",
  "voice recognition",
  "in-band ring tone",
  "voice tag",
  "rejecting calls",
  "enhanced call status",
  "enhanced call control",
  "extended error codes",
  "codec negotiation",
  "HF indicators",
  "eSCO S4",
  "enhanced voice recognition status",
  "voice recognition text",
]);

const CODECS: Record<number, string> = { 1: "CVSD", 2: "mSBC", 3: "LC3-SWB" };
const codecs = (ids: string): string => ids.replace(/\d+/g, (id) => CODECS[Number(id)] ?? id);
const onOrOff = (value: string): string => (Number.parseInt(value, 10) === 0 ? "off" : "on");

const FEATURES = inHfp("4.2.1.1", "Supported features exchange");
const INDICATORS = inHfp("4.2.1.3", "AG Indicators");
const HF_INDICATORS = inHfp("4.2.1.4", "HF Indicators");
const CODEC_SETUP = inHfp("4.11.3", "Codec Connection Setup");
const VOLUME = inHfp("4.29", "Remote Audio Volume Control");
const reused = (focus: string): Reference =>
  inHfp("5.2", "AT Capabilities Re-Used from GSM 07.07 and 3GPP 27.007", focus);
const defined = (focus: string): Reference => inHfp("5.3", "Bluetooth Defined AT Capabilities", focus);

type Meaning = string | ((values: string, indicators: string[]) => string);

export const AT_LINES: Record<string, [Meaning, Reference]> = {
  "AT+BRSF=": [(bits) => `HF features: ${hfFeatures(Number(bits)) ?? "none"}`, FEATURES],
  "+BRSF": [(bits) => `AG features: ${agFeatures(Number(bits)) ?? "none"}`, FEATURES],
  "AT+BAC=": [(ids) => `HF codecs: ${codecs(ids)}`, inHfp("4.2.1.2", "Codec Negotiation")],
  "AT+CIND=?": ["asks which indicators the AG has", INDICATORS],
  "AT+CIND?": ["asks for the indicators' values", INDICATORS],
  "+CIND": [(list) => (list.includes("(") ? "the AG's indicators" : "the indicators' values"), INDICATORS],
  "AT+CMER=": [(modes) => `turns indicator updates ${onOrOff(modes.split(",")[3] ?? "0")}`, INDICATORS],
  "+CIEV": [
    (pair, indicators) => {
      const [index, value] = pair.split(",").map(Number);
      return `indicator ${indicators[index! - 1] ?? index} is now ${value}`;
    },
    reused("+CIEV"),
  ],
  "AT+CHLD=?": ["asks which call hold services the AG has", INDICATORS],
  "+CHLD": ["the AG's call hold services", INDICATORS],
  "AT+CHLD=": ["holds, releases or joins calls", reused("AT+CHLD")],
  "AT+BIND=": ["lists the HF's indicators", HF_INDICATORS],
  "AT+BIND=?": ["asks which HF indicators the AG supports", HF_INDICATORS],
  "AT+BIND?": ["asks which HF indicators are enabled", HF_INDICATORS],
  "+BIND": ["the HF indicators that the AG supports or enables", HF_INDICATORS],
  "AT+BIEV=": ["reports an HF indicator's value", defined("AT+BIEV")],
  "AT+BIA=": ["turns single indicators on or off", defined("AT+BIA")],
  "AT+BCC": ["asks the AG to start the codec connection", defined("AT+BCC")],
  "+BCS": [(id) => `the AG selects codec ${codecs(id)}`, CODEC_SETUP],
  "AT+BCS=": [(id) => `the HF confirms codec ${codecs(id)}`, CODEC_SETUP],
  ATA: ["answers the call", reused("ATA")],
  ATD: [(number) => (number.startsWith(">") ? "dials from memory" : "dials a number"), reused("ATD")],
  "AT+BLDN": ["redials the last number", defined("AT+BLDN")],
  "AT+CHUP": ["rejects or ends the call", reused("AT+CHUP")],
  RING: ["a call is coming in", reused("RING")],
  "AT+CLIP=": [(value) => `turns caller identification ${onOrOff(value)}`, reused("AT+CLIP")],
  "+CLIP": ["the caller's number", reused("+CLIP")],
  "AT+CCWA=": [(value) => `turns call waiting notification ${onOrOff(value)}`, reused("AT+CCWA")],
  "+CCWA": ["a call is waiting", reused("+CCWA")],
  "AT+CLCC": ["asks for the current calls", reused("AT+CLCC")],
  "+CLCC": ["a current call", reused("+CLCC")],
  "AT+COPS=": ["sets the format of the operator's name", reused("AT+COPS")],
  "AT+COPS?": ["asks for the network operator", reused("AT+COPS")],
  "+COPS": ["the network operator", reused("+COPS")],
  "AT+CNUM": ["asks for the subscriber's number", reused("AT+CNUM")],
  "+CNUM": ["the subscriber's number", reused("+CNUM")],
  "AT+CMEE=": [(value) => `turns extended error codes ${onOrOff(value)}`, reused("AT+CMEE")],
  "+CME ERROR": [(code) => `the command failed with error ${code}`, reused("+CME ERROR")],
  "AT+VTS=": ["sends a DTMF tone", reused("AT+VTS")],
  "AT+VGS=": [(gain) => `speaker gain is ${gain} of 15`, VOLUME],
  "AT+VGM=": [(gain) => `microphone gain is ${gain} of 15`, VOLUME],
  "+VGS": [(gain) => `sets the speaker gain to ${gain} of 15`, VOLUME],
  "+VGM": [(gain) => `sets the microphone gain to ${gain} of 15`, VOLUME],
  "AT+NREC=": ["turns off the AG's echo cancelling and noise reduction", defined("AT+NREC")],
  "AT+BVRA=": [(value) => `turns voice recognition ${onOrOff(value)}`, defined("AT+BVRA")],
  "+BVRA": [(value) => `voice recognition is ${onOrOff(value)}`, defined("+BVRA")],
  "+BSIR": [(value) => `the in-band ring tone is ${onOrOff(value)}`, defined("+BSIR")],
  "AT+BINP=": ["asks for a phone number for a voice tag", defined("AT+BINP")],
  "+BINP": ["the phone number for a voice tag", defined("+BINP")],
  "AT+BTRH?": ["asks for the response and hold state", defined("AT+BTRH")],
  "AT+BTRH=": ["holds, accepts or rejects an incoming call", defined("AT+BTRH")],
  "+BTRH": ["the response and hold state", defined("+BTRH")],
  OK: ["the command succeeded", reused("OK")],
  ERROR: ["the command failed", reused("ERROR")],
};

/** @param indicators the AG's indicators in their order, to name the one in +CIEV */
export function explainAt(line: string, indicators: string[] = []): AtMeaning {
  const trimmed = line.trim();
  const isCommand = /^AT/i.test(trimmed);
  const shape = isCommand ? /^(ATD|[^=?]*(?:=\?|=|\?)?)(.*)$/is : /^([^:=]*)[:=]?(.*)$/s;
  const [, head = "", tail = ""] = shape.exec(trimmed)!;
  const [name, values] = [head.toUpperCase().trim(), tail.trim()];
  const [meaning = "not defined by HFP", reference] = Object.hasOwn(AT_LINES, name) ? AT_LINES[name]! : [];
  return {
    name,
    isCommand,
    values,
    meaning: typeof meaning === "string" ? meaning : meaning(values, indicators),
    reference,
  };
}
