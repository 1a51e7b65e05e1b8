/** What the declarations of the MQTT tools share. */
import * as z from "zod";
import { MQTT_VERSIONS } from "../../protocols/mqtt/versions.ts";
import { MAX_QUERY_LENGTH } from "../../search/options.ts";

export const version = z.enum(MQTT_VERSIONS);
export const text = z.string().trim().min(1).max(MAX_QUERY_LENGTH);

export const shared = {
  effect: "read",
  wordError(message: string, given: Record<string, unknown>): string {
    const known = version.safeParse(String(given.version).trim()).data;
    if (!known) return `${message} MQTT has no default version: ask the user which one.`;
    return message.startsWith(`MQTT ${known}`) ? message : `MQTT ${known}: ${message}`;
  },
} as const;
