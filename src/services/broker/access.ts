/** Which broker a call may reach, and where it may publish. */
import type { Broker } from "../../model/broker.ts";
import { SpecwireError } from "../../model/errors.ts";
import type { Settings } from "../../model/settings.ts";
import { quoted } from "../../protocols/field.ts";
import { filterMatches } from "../../protocols/mqtt/wire/topics.ts";

export function brokerNamed({ brokers }: Settings, name?: string): Broker {
  if (brokers.length === 0) {
    const remedy = "Start specwire with --broker mqtt://HOST:PORT, or set SPECWIRE_BROKER.";
    throw new SpecwireError("unavailable", "No broker was named.", remedy);
  }
  if (name === undefined && brokers.length === 1) return brokers[0]!;
  const broker = brokers.find((known) => known.name.toLowerCase() === name?.trim().toLowerCase());
  if (broker) return broker;
  const remedy = `Give one of these as \`broker\`: ${brokers.map((known) => known.name).join(", ")}.`;
  if (name === undefined) throw new SpecwireError("ambiguous", "There are several brokers.", remedy);
  // What was given may be a URL with a password.
  throw new SpecwireError("not_found", "Tools reach only the brokers that were named at the start.", remedy);
}

export function mayPublish({ allowPublish, isUsersOwnAct }: Settings, topic: string): boolean {
  return isUsersOwnAct === true || allowPublish.some((filter) => filterMatches(filter, topic));
}

/** @param what the topic is to the message */
export function requirePublishable(settings: Settings, topic: string, what = "topic"): void {
  if (mayPublish(settings, topic)) return;
  const allowed = settings.allowPublish.join(", ") || "none was given";
  throw new SpecwireError(
    "bad_input",
    `The ${what} ${quoted(topic)} is outside --allow-publish (${allowed}). Nothing was sent.`,
    "Only the user can allow it, by starting specwire with --allow-publish FILTER.",
  );
}
