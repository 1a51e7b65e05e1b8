import { join } from "node:path";
import { pythonPeer, WORK } from "../environment.ts";
import { connect, connectSpecwire, type Server } from "../servers.ts";

export function startOurs(env: Record<string, string> = {}): Promise<Server> {
  return connectSpecwire(["--toolsets", "bluetooth", "--no-semantic", "--cache-dir", join(WORK, "radio-cache")], env);
}

export function startPeer(env: Record<string, string> = {}): Promise<Server> {
  return connect(join(pythonPeer("mcbluetooth", ["mcbluetooth==2026.2.9"]), "mcbluetooth"), [], env);
}
