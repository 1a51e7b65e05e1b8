/** MCP clients start a server with hardly any environment, so the user's session is found without it. */

function runtimeDir(): string {
  return process.env.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`;
}

export type BusKind = "system" | "session";

export function busAddress(kind: BusKind): string {
  return kind === "system"
    ? process.env.DBUS_SYSTEM_BUS_ADDRESS || "unix:path=/var/run/dbus/system_bus_socket"
    : process.env.DBUS_SESSION_BUS_ADDRESS || `unix:path=${runtimeDir()}/bus`;
}

/** For a program that we start and that must reach the session's daemons. */
export function sessionEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, XDG_RUNTIME_DIR: runtimeDir(), DBUS_SESSION_BUS_ADDRESS: busAddress("session") };
}
