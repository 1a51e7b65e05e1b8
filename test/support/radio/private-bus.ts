import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A dbus-daemon of our own. @param rules more of its default policy */
export async function startBus(rules = ""): Promise<{ address: string; stop: () => void }> {
  const folder = mkdtempSync(join(tmpdir(), "specwire-bus-"));
  const address = `unix:path=${join(folder, "bus")}`;
  const policy = `<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>${rules}`;
  writeFileSync(
    join(folder, "bus.conf"),
    `<busconfig><listen>${address}</listen><policy context="default">${policy}</policy></busconfig>`,
  );
  const daemon = spawn("dbus-daemon", ["--config-file", join(folder, "bus.conf"), "--nofork", "--print-address"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  await once(daemon.stdout, "data");
  return {
    address,
    stop() {
      daemon.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
