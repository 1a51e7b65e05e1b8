import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { type Service, until, uuid } from "./service.ts";

export const LAB = resolve("lab/lab.sh");
/** hci0 is ours, and hci1 plays the device. */
export const [OUR_ADDRESS, DEVICE_ADDRESS] = ["00:AA:01:00:00:00", "00:AA:01:01:00:01"];

/** The Debian release that brings each version. The last is Debian's testing, so it may be later than its name. */
const RELEASES = { "5.55": "bullseye", "5.66": "bookworm", "5.82": "", "5.87": "forky" };
export type BluezVersion = keyof typeof RELEASES;

async function lab(...args: string[]): Promise<string> {
  return (await promisify(execFile)(LAB, args)).stdout;
}

export function inGuest(script: string): Promise<string> {
  return lab("exec", "sh", "-c", script);
}

const VARIABLES = [
  "DBUS_SYSTEM_BUS_ADDRESS",
  "DBUS_SESSION_BUS_ADDRESS",
  "LAB_PHONE_BUS",
  "LAB_CONTROLLERS",
  "LAB_PYTHON",
  "LAB_SHARE",
  "LAB_SSH_CONFIG",
] as const;

/**
 * The guest's buses, the socket that gives further radios, a Python with Bumble, the folder that has the same path on
 * both sides, and the file in which ssh finds the host `lab`.
 */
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
  await lab("up");
  return () => lab("down");
}

/** Daemons register their profiles a while after bluetoothd has started. */
async function untilOffered(bluez: Service, profiles: string[]): Promise<void> {
  for (const radio of ["hci0", "hci1", "hci2"]) {
    const get = (property: string) => bluez.get(`/org/bluez/${radio}`, "Adapter1", property).catch(() => undefined);
    await until(async () => {
      const offered = await get("UUIDs");
      return profiles.every((profile) => offered?.includes(uuid(profile))) && get("Powered");
    });
  }
}

/**
 * New radios and a new bluetoothd, which know nothing. An emulated controller pairs rightly over BR/EDR only once: it
 * keeps the IO capability and who began, even over a reset. Later pairings then skip the exchange of capabilities, so
 * Just Works asks for confirmation, and the acceptor's kernel miscounts the link's users and drops it while it is busy.
 * @param prepare a script for the time in between
 */
export async function restartRadios(bluez: Service, prepare = ":", version: BluezVersion = "5.82"): Promise<void> {
  await inGuest(`set -e; /lab/radios.sh stop; ${prepare}; /lab/radios.sh start ${RELEASES[version]}`);
  // Object Push, FTP, PBAP and MAP, from the phone's obexd.
  await untilOffered(bluez, ["1105", "1106", "112f", "1132"]);
}

/** A script for `restartRadios`: bluetoothd loads stored devices when it starts. */
export function storeDevices(count: number): string {
  const info = "[General]\\nName=Sensor %d\\nSupportedTechnologies=BR/EDR;\\nTrusted=false\\nServices=%s;\\n";
  return `cd /var/lib/bluetooth; mkdir ${OUR_ADDRESS}; cd ${OUR_ADDRESS}
    for i in $(seq ${count}); do printf 'C8:7B:23:00:%02X:%02X\\n' $((i / 256)) $((i % 256)); done | xargs mkdir
    i=0; for d in C8:7B:*/; do printf '${info}' $((i += 1)) ${uuid("110b")} >$d/info; done`;
}

/** A2DP both ways, until the radios are restarted: WirePlumber is slow to start, and can crash when bluetoothd stops. */
export async function startAudio(bluez: Service): Promise<void> {
  await inGuest("/lab/radios.sh audio");
  await untilOffered(bluez, ["110a", "110b"]);
}
