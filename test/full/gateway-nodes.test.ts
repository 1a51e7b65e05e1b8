import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { nodeBin } from "../support/install.ts";
import { startInGuest } from "../support/radio/guest.ts";
import { bootLab, DEVICE_ADDRESS, labEnvironment } from "../support/radio/lab.ts";
import { LabDevice } from "../support/radio/lab-device.ts";
import { connectHeadset } from "../support/radio/scripted-headset.ts";
import { describeWith, needs } from "../support/requirements.ts";

describeWith([needs.program("qemu-system-x86_64"), needs.program("mmdebstrap")], "the RFCOMM descriptor", () => {
  let [shutDown, env, device] = [];
  beforeAll(async () => {
    shutDown = await bootLab();
    env = await labEnvironment();
    device = LabDevice.start(env.DBUS_SYSTEM_BUS_ADDRESS);
    await device.bond();
  });
  afterAll(async () => {
    await device?.close();
    await shutDown?.();
  });

  test.each([20, 22, 24])("carries AT lines both ways on Node %i", async (major) => {
    const node = join(env.LAB_SHARE, `node${major}`);
    copyFileSync(join(nodeBin(major), "node"), node);
    const { bt, client } = await startInGuest({ node });
    await bt("hfp_ag_enable");
    const { say, gone } = connectHeadset();
    expect(await say("AT+CIND?")).toEqual(["+CIND: 1,0,0,0,5,0,5", "OK"]);
    expect((await bt("hfp_ag_status")).connections).toMatchObject([{ address: DEVICE_ADDRESS }]);
    await client.close();
    await gone;
  });
});
