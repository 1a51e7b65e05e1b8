import * as z from "zod";
import { explainAt } from "../../protocols/bluetooth/hfp.ts";
import { parseAddress } from "../../radio/bluez/names.ts";
import { CODECS, type Gateway, IDLE_INDICATORS, INDICATORS } from "../../radio/hfp/gateway.ts";
import type { Headset, LoggedLine } from "../../radio/hfp/headset.ts";
import { GatewayProfile } from "../../radio/hfp/profile.ts";
import { MAX_SECONDS } from "../../radio/hfp/sound.ts";
import { parsePhoneNumber } from "../../radio/phone-number.ts";
import { bluezOf, requireServer } from "../../services/radio/access.ts";
import { exchangeSound, TONE_SECONDS } from "../../services/radio/call-audio.ts";
import { citing } from "../../services/radio/citations.ts";
import type { Context, Toolset } from "../tool.ts";
import { defineTool } from "../tool.ts";
import { address, DEVICE_TEXT, overwrite } from "./declare.ts";

const NOTHING_CAME =
  "The link was open, but no packet came. Some adapters, such as a Raspberry Pi's, route SCO to their PCM pins and not over HCI; the headset has then heard nothing either.";

const profileOf = ({ longLived }: Context): GatewayProfile => longLived.get(GatewayProfile);

async function tell<Result extends object>(
  args: { address: string },
  context: Context,
  lines: (gateway: Gateway) => string[],
  result: Result,
) {
  requireServer(context, "The gateway");
  const headset = profileOf(context).headset(parseAddress(args.address));
  headset.send(lines(headset.gateway));
  return { status: "ok", address: headset.address, ...result };
}

async function logView(log: LoggedLine[], context: Context) {
  const explained = log.map((logged) => ({ ...logged, ...explainAt(logged.line, INDICATORS) }));
  const cite = await citing(
    explained.map(({ reference }) => reference),
    context,
  );
  return explained.map(({ time, from, line, meaning, reference }) => ({
    time: new Date(time).toISOString(),
    from,
    line,
    meaning,
    citation: cite(reference),
  }));
}

async function headsetView({ address, gateway, audio, log }: Headset, lines: number, context: Context) {
  const earlier = Math.max(0, log.length - lines);
  const codecName = (id: number): string => CODECS[id] ?? `codec ${id}`;
  return {
    address,
    slc_established: gateway.isEstablished,
    hf_features: gateway.hfFeatures,
    hf_codecs: gateway.hfCodecs.map(codecName),
    codec: gateway.codec ? codecName(gateway.codec) : null,
    audio_connected: audio.isOpen,
    audio_error: audio.failure?.message,
    call_state: gateway.call,
    number: gateway.call === "idle" ? null : gateway.number,
    dtmf: gateway.dtmf,
    speaker_volume: gateway.volume.speaker ?? null,
    mic_volume: gateway.volume.microphone ?? null,
    hf_battery_percent: gateway.hfBattery,
    indicators: gateway.indicators,
    at_log: await logView(log.slice(earlier), context),
    earlier_lines: earlier,
  };
}

function indicatorTool<What extends "signal" | "battery">(what: What, indicator: "signal" | "battchg") {
  return defineTool({
    name: `bt_hfp_ag_set_${what}` as const,
    title: `Set the ${what} indicator`,
    description: `Tells a headset the phone's ${what} level.`,
    effect: "set",
    input: z.object({ address, level: z.int().min(0).max(5).describe("From 0 to 5") }),
    run: (args, context) =>
      tell(args, context, (gateway) => gateway.setIndicator(indicator, args.level), { level: args.level }),
  });
}

const tools = [
  defineTool({
    name: "bt_hfp_ag_enable",
    title: "Play the phone",
    description:
      "Registers a Hands-Free Audio Gateway, to which paired headsets can connect. bt_hfp_ag_audio gives them sound.",
    effect: "set",
    input: z.object({}),
    async run(_args, context) {
      requireServer(context, "The gateway");
      await profileOf(context).enable(await bluezOf(context));
      return { status: "ok", role: "audio_gateway", profile: "HFP AG 1.9" };
    },
  }),
  defineTool({
    name: "bt_hfp_ag_disable",
    title: "Stop playing the phone",
    description: "Withdraws the gateway, and disconnects its headsets.",
    effect: "set",
    input: z.object({}),
    async run(_args, context) {
      await profileOf(context).close();
      return { status: "ok", disabled: true };
    },
  }),
  defineTool({
    name: "bt_hfp_ag_status",
    title: "Show the gateway",
    description:
      "Shows each headset's link, call, codec and volumes, and its AT lines with their meaning; those that left too.",
    effect: "read",
    input: z.object({ log_lines: z.int().min(0).max(500).default(30).describe("The latest AT lines to give") }),
    async run({ log_lines }, context) {
      const { isRegistered, headsets } = profileOf(context);
      const views = (wanted: boolean) =>
        Promise.all(
          headsets
            .filter(({ isConnected }) => isConnected === wanted)
            .map((one) => headsetView(one, log_lines, context)),
        );
      const [connections, disconnected] = await Promise.all([views(true), views(false)]);
      const indicators = isRegistered ? (connections[0]?.indicators ?? IDLE_INDICATORS) : undefined;
      return { status: "ok", registered: isRegistered, connections, indicators, disconnected };
    },
  }),
  defineTool({
    name: "bt_hfp_ag_simulate_call",
    title: "Ring a headset",
    description: "Begins an incoming call, which rings every 3 s until it is answered, rejected or ended.",
    effect: "act",
    input: z.object({ address, number: z.string().default("5551234567").describe("The caller's number") }),
    run(args, context) {
      const number = parsePhoneNumber(args.number);
      return tell(args, context, (gateway) => gateway.incomingCall(number), { call_state: "incoming", number });
    },
  }),
  defineTool({
    name: "bt_hfp_ag_end_call",
    title: "End a call",
    description: "Ends a ringing or active call from the phone's side.",
    effect: "set",
    input: z.object({ address }),
    run: (args, context) => tell(args, context, (gateway) => gateway.endCall(), { call_state: "idle" }),
  }),
  defineTool({
    name: "bt_hfp_ag_set_volume",
    title: "Set a headset's gain",
    description: "Sets the gain of a headset's speaker or microphone.",
    effect: "set",
    input: z.object({
      address,
      type: z.enum(["speaker", "microphone"]).describe("Which gain"),
      level: z.int().min(0).max(15).describe("From 0 to 15"),
    }),
    run: ({ type, level, ...args }, context) =>
      tell(args, context, (gateway) => gateway.setVolume(type, level), { type, level }),
  }),
  defineTool({
    name: "bt_hfp_ag_audio",
    title: "Play and record",
    description:
      "Plays a tone or a WAV file to a headset over SCO (CVSD), in a call or outside one. It gives the level and strongest frequency of the microphone meanwhile, and can save that sound.",
    effect: "destroy",
    input: z.object({
      address,
      tone_hz: z.int().min(0).max(3800).default(1000).describe("The tone's frequency; 0 only records"),
      file_path: z.string().optional().describe("A WAV file to play in place of the tone"),
      seconds: z
        .number()
        .min(0.1)
        .max(MAX_SECONDS)
        .optional()
        .describe(`By default ${TONE_SECONDS}, or the file's length`),
      output_file: z.string().optional().describe("Where to save the microphone's sound, as WAV"),
      overwrite,
    }),
    async run(args, context) {
      const result = await exchangeSound(args, context);
      return {
        status: result.isWhole ? "ok" : "cut_short",
        address: result.address,
        codec: "CVSD",
        played_seconds: result.playedSeconds,
        recorded_seconds: result.recordedSeconds,
        mic_level_dbfs: result.levelDbfs ?? null,
        mic_strongest_hz: result.strongestHz ?? null,
        output_file: result.file,
        message: result.recordedSeconds === 0 ? NOTHING_CAME : undefined,
      };
    },
  }),
  indicatorTool("signal", "signal"),
  indicatorTool("battery", "battchg"),
];

export const toolset = { tools, instructions: DEVICE_TEXT } satisfies Toolset;
