/** What is too slow for `npm run test:lab`. */
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { describeDiagnoses } from "../lab/diagnoses.ts";
import { startBumbleDevice } from "../support/radio/bumble-device.ts";
import { startRadio } from "../support/radio/client.ts";
import { startInGuest } from "../support/radio/guest.ts";
import { bootLab, DEVICE_ADDRESS, inGuest, labEnvironment, restartRadios } from "../support/radio/lab.ts";
import { LabDevice } from "../support/radio/lab-device.ts";
import { until } from "../support/radio/service.ts";
import { describeWith, needs } from "../support/requirements.ts";

describeWith([needs.program("qemu-system-x86_64"), needs.program("mmdebstrap")], "in the lab", () => {
  let [shutDown, env, phone] = [];
  beforeAll(async () => {
    shutDown = await bootLab();
    env = await labEnvironment();
    phone = LabDevice.start(env.DBUS_SYSTEM_BUS_ADDRESS);
  });
  afterAll(async () => {
    await phone?.close();
    await shutDown?.();
  });

  describeDiagnoses("5.55");
  describeDiagnoses("5.66");

  test("a long scan keeps a device that BlueZ forgets after 30 s", async () => {
    await restartRadios(phone);
    const [device, { bt }] = await Promise.all([startBumbleDevice(), startRadio(env)]);
    onTestFinished(device.close);
    const isKnown = async () => (await bt("list_devices")).some(({ address }) => address === device.address);
    const scanning = bt("ble_scan", { adapter: "hci0", timeout: 50 });
    await until(isKnown);
    await device.silence();
    expect(await scanning).toMatchObject([{ address: device.address, name: "Widget" }]);
    expect(await isKnown()).toBe(false);
  });

  test("btmon ends with a server that is killed, and its file stays readable", async () => {
    const btmons = async () => (await inGuest("pgrep -x btmon -r R,S,D || true")).trim();
    const doomed = await startInGuest();
    const { output_file } = await doomed.bt("capture_start", {
      output_file: `${env.LAB_SHARE}/crash.btsnoop`,
      overwrite: true,
    });
    await inGuest(`kill -9 $(ps -o ppid= -p ${await btmons()})`);
    await until(async () => (await btmons()) === "");
    const { bt } = await startRadio(env);
    expect((await bt("capture_parse", { filepath: output_file })).statistics.total_packets).toBeGreaterThan(0);
  });

  test("a file of 5 MB goes to a phone and comes back, with progress", async () => {
    await phone.bond();
    const { bt } = await startRadio(env);
    const [sent, back] = [join(env.LAB_SHARE, "large.bin"), join(env.LAB_SHARE, "back.bin")];
    writeFileSync(sent, randomBytes(5_000_000));
    const { session_id } = await bt("obex_connect", { address: DEVICE_ADDRESS, target: "ftp" });
    const progress = [];
    const options = { timeout: 600_000, onprogress: (update) => progress.push(update.progress) };
    await bt("obex_put", { session_id, local_path: sent, remote_path: "large.bin", overwrite: true }, options);
    await bt("obex_get", { session_id, remote_path: "large.bin", local_path: back, overwrite: true }, options);
    expect(readFileSync(back).equals(readFileSync(sent))).toBe(true);
    expect(progress.some((percent) => percent > 0 && percent < 100)).toBe(true);
  });
});
