import type { MqttVersion } from "../../protocols/mqtt/versions.ts";

/** What users, libraries and brokers call things, and what the standards call them. `$&` keeps the word said. */
const BOTH: [RegExp, string][] = [
  [/\bbrokers?\b/gi, "Server"],
  [/\b(?:LWT|last[ -]will(?: +(?:and|&) testament)?(?: +messages?)?|testament)\b/gi, "Will Message"],
  [/\bkeep[_-]?alives?\b/gi, "Keep Alive"],
  [/\bheart ?beats?\b/gi, "Keep Alive PINGREQ"],
  [/\bpings?\b/gi, "PINGREQ"],
  [/\bQoS[=_-]?([0-3])\b/gi, "QoS $1"],
  [/\bclient[ _-]?ids?\b/gi, "Client Identifier Clientid"],
  [/\b(?:(?:packet|message|msg)[ _-]?ids?|mid)\b/gi, "Packet Identifier"],
  [/\b(?:subscription|sub)[ _-]?ids?\b/gi, "Subscription Identifier"],
  [/\b(?:user_?names?|login)\b/gi, "User Name"],
  [/\bcredentials?\b/gi, "User Name Password"],
  [/\b(?:varint|VBI)s?\b/gi, "Variable Byte Integer"],
  [/\b(?:socket|TCP connection|link)s?\b/gi, "Network Connection"],
  [/\bweb ?sockets?\b|\bwss?\b/gi, "WebSocket"],
  [/\bSSL\b/g, "TLS"],
  [/\bACLs?\b/g, "authorization"],
  [/\bBOM\b|\bbyte.order.mark\b/gi, "U+FEFF"],
  [/\butf-?8\b/gi, "UTF-8"],
  [/\b(?:empty|blank)\b/gi, "$& zero length"],
  [/\bfire.and.forget\b/gi, "QoS 0 at most once"],
  [/\bin.?flight\b/gi, "in-flight unacknowledged"],
  [/\b(?:re-?send|re-?sent|retransmi\w+|re-?deliver\w*)\b/gi, "$& re-send resend re-deliver retry"],
  [/\b(?:offline|queued?)\b/gi, "$& pending stored Session"],
  [/\bkick(?:s|ed)?\b/gi, "disconnect"],
  [/#/g, " multi-level wildcard "],
  [/(?<![\w+])\+(?![\w+])/g, " single-level wildcard "],
  [/\$(?!share)/gi, " $ character beginning "],
  [/\$share\b/gi, "Shared Subscription ShareName"],
];

const BY_VERSION: Record<MqttVersion, [RegExp, string][]> = {
  "3.1.1": [
    [/\bclean[ _-]?session\b/gi, "Clean Session Cleansession"],
    [/\bpersistent sessions?\b/gi, "Clean Session Cleansession stored"],
    [/\bVariable Byte Integer\b/gi, "Remaining Length variable length encoding"],
    [/\b(?:error|result) codes?\b|\brc\b/gi, "return code"],
  ],
  "5.0": [
    [/\bpersistent sessions?\b/gi, "Session State Expiry"],
    [/\bRPC\b/gi, "Request Response"],
    [/\bin-flight\b/gi, "$& Receive Maximum quota"],
    [/\b(?:TTL|time.to.live)\b/gi, "Expiry Interval"],
    [/\b(?:error|result) codes?\b|\brc\b/gi, "Reason Code"],
    [/\b(?:custom headers?|metadata)\b/gi, "User Property"],
  ],
};

const WILL_AS_NOUN = /\b(?:the|a|my|its|no) will$|will[ _](?:message|flag|qos|retain|topic|payload|delay|propert)/i;
const WILL_AS_VERB = /\b(?:I|we|you|it|they|broker|server|client) will|will (?:I|we|you|it|they|the|an?|my|be|not)\b/i;

/** The index knows the Will by its capital, which people seldom type. */
function withWillMarked(query: string): string {
  return query.replace(/\bwill(?:\b|_)/gi, (_, at: number) => {
    const [before, after] = [query.slice(Math.max(0, at - 8), at + 4), query.slice(at, at + 14)];
    const fits = (pattern: RegExp): boolean => pattern.test(before) || pattern.test(after);
    return fits(WILL_AS_NOUN) || !fits(WILL_AS_VERB) ? "Will " : "will";
  });
}

export function inStandardWords(query: string, version: MqttVersion): string {
  return [...BOTH, ...BY_VERSION[version]].reduce(
    (text, [said, written]) => text.replace(said, written),
    withWillMarked(query),
  );
}
