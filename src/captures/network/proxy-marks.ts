/** What specwire's proxy did to a connection. Its saved file says so in packet comments, lest the broker be blamed. */
import { visibleLine } from "../../protocols/field.ts";
import type { Journal } from "../journal.ts";
import type { StreamSniffer } from "./stream-sniffer.ts";

const LEAD = "Before this frame, the proxy ";
const MAX_DEED_CHARS = 80;

/** The deeds that are no fault of the user's choosing. Each continues "The proxy …". */
export const PAUSE = { ofDevice: "paused its reading of the device", long: "held traffic up for seconds" };

export function proxyComment(deeds: Iterable<string>): string {
  return [...deeds].map((deed) => `${LEAD}${deed}.`).join("\n");
}

/** From now on, the broker's side of the connection differs from the device's. */
export function markDisturbed(stream: StreamSniffer, journal: Journal): void {
  stream.disturbed();
  journal.note(
    "Where the proxy caused a fault or held traffic up for seconds, the device is judged by what reached it, and the broker's packets only one by one.",
  );
}

export function followProxyComment(comment: string, stream: StreamSniffer, journal: Journal): void {
  for (const line of comment.split("\n").filter((each) => each.startsWith(LEAD))) {
    const deed = line.slice(LEAD.length, -1);
    if (deed === PAUSE.ofDevice) stream.unheard(stream.opener ?? 0);
    else {
      stream.story?.tell(`the proxy ${visibleLine(deed, MAX_DEED_CHARS)}`);
      markDisturbed(stream, journal);
    }
  }
}
