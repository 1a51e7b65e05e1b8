import { spawn } from "node:child_process";
import { SpecwireError } from "../../model/errors.ts";
import type { Daemon, DaemonKeeper } from "../dbus/daemon.ts";
import { type DaemonName, except } from "../dbus/errors.ts";
import { poll } from "../poll.ts";
import { findProgram } from "../programs.ts";
import { sessionEnvironment } from "../user-session.ts";

export const OBEXD: DaemonName = {
  bus: "session",
  name: "org.bluez.obex",
  program: "obexd",
  howToStart: "Start it with bt_obex_start_daemon, or `systemctl --user start obex`.",
};

const START_MS = 30_000;

export function findObexd(): string | undefined {
  return findProgram("obexd", ["/usr/libexec/bluetooth", "/usr/lib/bluetooth", "/usr/local/libexec/bluetooth"]);
}

export function noObexd(): SpecwireError {
  const remedy = "Install it: bluez-obexd on Debian, Ubuntu and Fedora, bluez-obex on Arch.";
  return new SpecwireError("unavailable", "obexd is not installed.", remedy);
}

/** Through the bus if that knows how, or else by hand. It is the user's daemon, so it outlives us. */
export async function startObexd(keeper: DaemonKeeper, signal: AbortSignal): Promise<Daemon> {
  const activated = await keeper.get(true).catch(except("NotRunning"));
  if (activated) return activated;
  const program = findObexd();
  if (!program) throw noObexd();
  const child = spawn(program, ["--nodetach"], {
    env: sessionEnvironment(),
    cwd: "/",
    stdio: "ignore",
    detached: true,
  });
  child.on("error", () => {}).unref();
  const running = () => keeper.get().catch(except("NotRunning"));
  await poll(async () => (await running()) || (child.exitCode ?? child.signalCode) !== null, START_MS, signal);
  const started = await running();
  if (started) return started;
  throw new SpecwireError("unavailable", "obexd did not start.", `Run \`${program} -n -d\` to see why.`);
}
