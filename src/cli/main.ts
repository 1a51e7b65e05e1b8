import { Command } from "commander";
import { SpecwireError } from "../model/errors.ts";
import type { IndexStatus } from "../services/inventory.ts";
import { VERSION } from "../system/build-info.ts";
import { defaultTools } from "../tools/catalog.ts";
import { refreshIndex } from "../tools/specs/index-status.ts";
import { addAddCommand } from "./add-command.ts";
import { addBleCommands } from "./ble-commands.ts";
import { addConfigCommand } from "./client-config.ts";
import { configureHelp } from "./help.ts";
import { addMqttCommands } from "./mqtt-commands.ts";
import { addNameCommand } from "./name-command.ts";
import { printError } from "./output.ts";
import { addServeCommand, serve, wantsHttp } from "./serve.ts";
import { withSession } from "./session.ts";
import { addSettingFlags } from "./settings.ts";
import { printable } from "./terminal.ts";
import { addCallCommand, addToolCommand } from "./tool-commands.ts";
import { addUiCommand } from "./ui-command.ts";
import { addWireCommands } from "./wire-commands.ts";

/** A usage error repeats the mistyped argument, and clients keep a server's errors in their logs. */
const withoutCredentials = (text: string): string =>
  text.replace(/:\/\/.*@/, "://").replace(/(:\/\/[^\s?]*)\?[^\s']*/g, "$1");

async function createProgram(): Promise<Command> {
  const program = new Command("specwire")
    .description("Searches and cites Bluetooth and MQTT specifications, for you and your AI agent.")
    .configureOutput({ outputError: (text, write) => write(printable(withoutCredentials(text))) })
    .option("--json", "print the data as JSON")
    .option("--no-pager", "print a long answer without the pager (PAGER)");
  configureHelp(program);
  const probe = new Command().option("--json").option("--no-pager");
  addSettingFlags(probe);
  const [wanted] = probe.parseOptions(process.argv.slice(2)).operands;
  // The program would take the flag from `decode`, whose --version is that of MQTT.
  if (wanted !== "decode") program.version(VERSION);
  addSettingFlags(program);

  addServeCommand(program);
  addUiCommand(program);

  program
    .command("index")
    .description("index the library and embed it; the exit status is 1 if a file failed")
    .action((_flags, command: Command) =>
      withSession(command, async (call) => {
        const outcome = await call(refreshIndex.name, {});
        const status = outcome.ok ? (outcome.data as IndexStatus) : undefined;
        if (status && status.failed.length + status.problems.length > 0) process.exitCode = 1;
      }),
    );

  // Their flags come from their schemas, which another command need not wait for.
  for (const tool of await defaultTools()) {
    if (tool.command && [tool.command.name, "help", undefined].includes(wanted)) addToolCommand(program, tool);
  }
  addWireCommands(program);
  await addMqttCommands(program, wanted === "mqtt" || wanted === "help");
  addBleCommands(program);
  addAddCommand(program);
  addNameCommand(program);
  addCallCommand(program);
  addConfigCommand(program);
  program
    .command("doctor")
    .description("check Node, the library, the model and the Bluetooth stack, and print the fixes")
    .action(async (_flags, command: Command) => (await import("./doctor.ts")).doctor(command));

  program
    .helpCommand(true)
    .allowExcessArguments()
    .action(() => {
      if (program.args.length > 0)
        program.error(`Unknown command "${program.args[0]}". \`specwire --help\` lists the commands.`);
      return process.stdin.isTTY && !wantsHttp(program) ? program.help() : serve(program);
    });

  return program;
}

async function main(): Promise<void> {
  // As when the output is piped into `head`.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

  try {
    await (await createProgram()).parseAsync();
  } catch (error) {
    if (!(error instanceof SpecwireError)) throw error;
    await printError(error.message);
    process.exitCode = 1;
  }
}

main();
