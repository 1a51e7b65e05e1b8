import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";

export const LAB = resolve("lab/lab.sh");
/** hci0 is ours, and hci1 plays the device. */
export const [OUR_ADDRESS, DEVICE_ADDRESS] = ["00:AA:01:00:00:00", "00:AA:01:01:00:01"];

export async function lab(...args: string[]): Promise<string> {
  return (await promisify(execFile)(LAB, args)).stdout;
}

export function inGuest(script: string): Promise<string> {
  return lab("exec", "sh", "-c", script);
}

const VARIABLES = ["DBUS_SYSTEM_BUS_ADDRESS", "DBUS_SESSION_BUS_ADDRESS", "LAB_PHONE_BUS", "LAB_SHARE"] as const;

/** The guest's buses, and the folder that has the same path on both sides. */
export async function labEnvironment(): Promise<Record<(typeof VARIABLES)[number], string>> {
  const { stdout } = await promisify(execFile)("bash", ["-c", `eval "$("$0" env)"; printenv "$@"`, LAB, ...VARIABLES]);
  return Object.fromEntries(VARIABLES.map((name, line) => [name, stdout.split("\n")[line]])) as never;
}

/** Boots the lab and gives the way to shut it down. One that is already up is used, and left up. */
export async function bootLab(): Promise<() => Promise<unknown>> {
  const isUp = await lab("exec", "true").then(
    () => true,
    () => false,
  );
  if (isUp) return async () => {};
  await lab("setup");
  // On a busy host the guest's kernel can give up on a controller that is slow to reset.
  await lab("up").catch(() => lab("up"));
  return () => lab("down");
}

export async function restartBluez(): Promise<void> {
  await inGuest(`kill $(pidof bluetoothd); while pidof bluetoothd; do sleep 0.1; done
    setsid /usr/libexec/bluetooth/bluetoothd -n -P midi >>/var/log/lab/bluetoothd.log 2>&1 </dev/null &
    for i in 0 1 2; do
      until dbus-send --system --print-reply --dest=org.bluez /org/bluez/hci$i org.freedesktop.DBus.Properties.Get \\
        string:org.bluez.Adapter1 string:Powered 2>&1 | grep true; do sleep 0.2; done
    done`);
}
