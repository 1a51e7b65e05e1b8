/** A person at the command line: answers are whole, and advice names commands and flags. */

import type { Command } from "commander";
import { AGENT, type Audience } from "../services/audience.ts";
import { commandHints } from "../tools/command-hints.ts";

/** Opens a heading that is ours. A document's line may begin with # as well, and keeps it. */
export const HEADING_MARK = "\x01";

/** The arguments that a command calls otherwise. */
const RENAMED: Record<string, string> = {
  keys: "key",
  faults: "fault",
  broker: "on",
  filepath: "file",
  seconds: "wait",
};

/** @param isLaidOut the answer goes through a terminal's layout */
export function commandAudience(command: Command, isLaidOut = false): Audience {
  return {
    most: () => Number.POSITIVE_INFINITY,
    argument: (name) => flagOf(command, name) ?? name,
    hint: commandHints((name) => flagOf(command, name), command.args.join(" ").toLowerCase()),
    heading: isLaidOut ? (_level, text) => HEADING_MARK + text : AGENT.heading,
    isLaidOut,
  };
}

/** "--top-k", or "SECTION" for what is given by position. `call` has neither: it takes a tool's own arguments. */
function flagOf(command: Command, argument: string): string | undefined {
  const names = [argument.replaceAll("_", "-"), RENAMED[argument]];
  const flag = command.options.find(({ long }) => names.includes(long?.slice(2)))?.long;
  return (
    flag ??
    command.registeredArguments
      .find((one) => names.includes(one.name()))
      ?.name()
      .toUpperCase()
  );
}
