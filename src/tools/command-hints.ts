/** Rewords advice for a person, who has commands and flags where an agent has tools and arguments. */

/** The command that does each tool's job. The others are reached by `call`. */
export const COMMANDS: Record<string, string> = {
  search_specifications: "search",
  get_spec_section: "get",
  get_spec_outline: "outline",
  lookup_spec: "lookup",
  find_in_specs: "find",
  list_spec_requirements: "requirements",
  list_spec_tests: "tests",
  view_spec_page: "page",
  compare_spec_versions: "diff",
  list_indexed_specs: "list",
  check_index_status: "status",
  refresh_index: "index",
  mqtt_spec_search: "search",
  mqtt_spec_get: "get",
  mqtt_spec_outline: "outline",
  mqtt_spec_lookup: "lookup",
  decode_packet: "decode",
  analyze_capture: "capture",
  list_capture_packets: "capture --list",
  explain_error: "error",
  bt_ble_dump: "ble dump",
  bt_ble_check: "ble check",
  mqtt_topics: "mqtt topics",
  mqtt_collect: "mqtt sub",
  mqtt_publish: "mqtt pub",
  mqtt_request: "mqtt pub --wait",
  mqtt_proxy_start: "mqtt proxy",
  mqtt_check_broker: "mqtt check",
};

/**
 * Left as it is: a quotation, what stands in quotes, and a list of choices. Reworded: a name in backticks or in
 * snake_case that is no part of a path, and the argument with which to go on.
 */
const PHRASES = new RegExp(
  [
    /^> .*|"[^"\n]*"|“[^”\n]*”|(?:one of|nearest): .*/,
    /(?<onward>[Cc]all again|Go on) with (?<position>cursor|offset)/,
    /`(?<marked>[a-z]+)`/,
    /(?<verb>\b[Cc]all )?(?<![\w/\\.@-])(?<name>[a-z]+(?:_[a-z]+)+)(?![\w/\\(@-]|\.\w)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);

type Phrase = Partial<Record<"onward" | "position" | "marked" | "verb" | "name", string>>;

/**
 * @param flagOf what the person calls an argument, if they can give it
 * @param typed their own words, in lower case
 */
export function commandHints(flagOf: (argument: string) => string | undefined, typed = ""): (text: string) => string {
  const reword = (text: string, { onward, position, marked, verb, name }: Phrase): string => {
    if (onward) return `${/^[CG]/.test(onward) ? "Go" : "go"} on with ${flagOf(position!) ?? position}`;
    if (marked) return flagOf(marked) ?? text;
    // An answer may repeat what the user typed.
    if (!name || typed.includes(name)) return text;
    const line = commandLineOf(name);
    if (!line) return (verb ?? "") + (flagOf(name) ?? name);
    return `${verb?.replace("Call", "Run").replace("call", "run") ?? ""}\`specwire ${line}\``;
  };
  return (text) => text.replace(PHRASES, (phrase, ...rest) => reword(phrase, rest.at(-1)));
}

/** What a page calls the arguments that its user gives through a control. */
const CONTROLS: Record<string, string> = {
  mqtt_version: "MQTT version",
  keylog: "a key log",
  filter: "the filter",
  view: "the tab",
};

/** For the viewer and the HTML report, which have no flags. */
export const pageHints = commandHints((argument) =>
  Object.hasOwn(CONTROLS, argument) ? CONTROLS[argument] : undefined,
);

function commandLineOf(tool: string): string | undefined {
  if (Object.hasOwn(COMMANDS, tool)) return COMMANDS[tool];
  return tool.startsWith("bt_") ? `call ${tool} --toolsets +bluetooth` : undefined;
}
