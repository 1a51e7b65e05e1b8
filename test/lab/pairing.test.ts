import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { ERAS, startRadio } from "../support/radio/client.ts";
import { DEVICE_ADDRESS, inGuest, labEnvironment, startAudio } from "../support/radio/lab.ts";
import { DEVICE_PATH, LabDevice, US_AT_DEVICE } from "../support/radio/lab-device.ts";
import { until, uuid } from "../support/radio/service.ts";
import { whenNeeded } from "../support/radio/when-needed.ts";

const env = await labEnvironment();
const target = { adapter: "hci0", address: DEVICE_ADDRESS };
const isPaired = () => device.get(DEVICE_PATH, "Device1", "Paired").catch(() => false);

async function meet(transport, capability) {
  await device.reset(transport, capability);
  await device.discover(DEVICE_PATH, transport);
}

const device = LabDevice.start(env.DBUS_SYSTEM_BUS_ADDRESS);
let [bt, fails, client] = [];
whenNeeded(async () => {
  await client?.close();
  ({ bt, fails, client } = await startRadio(env));
});
afterAll(() => device.close());

describe.each(["le", "classic"])("over %s", (transport) => {
  test("Just Works needs no answer, and unpairing removes the bond", async () => {
    await meet(transport, "NoInputNoOutput");
    expect(await bt("pair", target)).toMatchObject({ status: "paired", device: { paired: true } });
    expect((await bt("pair", target)).status).toBe("already_paired");
    await bt("unpair", target);
    expect(await isPaired()).toBe(false);
  });

  test("numeric comparison shows the device's number and waits", async () => {
    await meet(transport, "DisplayYesNo");
    const prompt = await bt("pair", target);
    await until(() => device.shown !== undefined);
    expect(prompt).toMatchObject({
      status: "awaiting_confirmation",
      request_type: "confirmation",
      passkey: device.shown,
    });
    expect((await bt("pairing_status")).pending_requests).toMatchObject([{ device_address: DEVICE_ADDRESS }]);
    expect(await isPaired()).toBe(false);
    expect((await bt("pair_confirm", target)).status).toBe("paired");
    expect([await isPaired(), (await bt("pairing_status")).count]).toEqual([true, 0]);
  });

  test("we reject", async () => {
    await meet(transport, "DisplayYesNo");
    await bt("pair", target);
    expect((await bt("pair_confirm", { ...target, accept: false })).status).toBe("rejected");
    expect(await isPaired()).toBe(false);
  });

  test("the device rejects", async () => {
    await meet(transport, "DisplayYesNo");
    device.rejects = true;
    const pairing = bt("pair", target).then(() => bt("pair_confirm", target));
    await expect(pairing).rejects.toThrow(/Authentication.*Vol 3, Part H, §3\.5\.5/);
    expect(await isPaired()).toBe(false);
  });
});

test("we enter the passkey that the device shows", async () => {
  await meet("le", "DisplayOnly");
  expect((await bt("pair", target)).request_type).toBe("passkey");
  expect(await fails("pair_confirm", target)).toContain("six digits");
  await until(() => device.shown !== undefined);
  expect((await bt("pair_confirm", { ...target, passkey: device.shown })).status).toBe("paired");
});

test("a wrong passkey fails, with its citation", async () => {
  await meet("le", "DisplayOnly");
  await bt("pair", target);
  await until(() => device.shown !== undefined);
  expect(await fails("pair_confirm", { ...target, passkey: device.shown ^ 1 })).toMatch(
    /passkey or PIN was wrong.*Core/,
  );
  expect(await isPaired()).toBe(false);
});

test("we show the passkey that is typed on the device", async () => {
  await meet("le", "KeyboardOnly");
  const prompt = await bt("pair", target);
  expect(prompt.request_type).toBe("display_passkey");
  device.typed = prompt.passkey;
  expect((await bt("pair_confirm", target)).status).toBe("paired");
});

describe("a legacy device", () => {
  beforeEach(async () => {
    await meet("classic", "KeyboardOnly");
    await inGuest("hciconfig hci1 sspmode 0");
  });

  test("pairs with its PIN", async () => {
    expect((await bt("pair", target)).request_type).toBe("pin");
    expect((await bt("pair_confirm", { ...target, pin: "4321" })).status).toBe("paired");
  });

  test("refuses another", async () => {
    await bt("pair", target);
    expect(await fails("pair_confirm", { ...target, pin: "1111" })).toContain("Authentication");
  });
});

test("auto finds the device and confirms; elicit falls back where the client cannot ask", async () => {
  await device.reset("le", "DisplayYesNo");
  expect((await bt("pair", { ...target, pairing_mode: "auto" })).status).toBe("paired");
  await meet("classic", "DisplayYesNo");
  expect((await bt("pair", { ...target, pairing_mode: "elicit" })).status).toBe("awaiting_confirmation");
  await bt("pair_confirm", { ...target, accept: false });
});

test.each(Object.keys(ERAS))("elicits the passkey from a client of %s", async (era) => {
  await meet("le", "DisplayOnly");
  const asking = await startRadio(env, {
    clientOptions: { ...ERAS[era], capabilities: { elicitation: { form: {} } } },
  });
  asking.client.setRequestHandler("elicitation/create", async () => {
    await until(() => device.shown !== undefined);
    return { action: "accept", content: { value: String(device.shown).padStart(6, "0") } };
  });
  expect((await asking.bt("pair", { ...target, pairing_mode: "elicit" })).status).toBe("paired");
  await asking.client.close();
});

describe("pairing that the device begins", () => {
  const nextPrompt = () => until(async () => (await bt("pairing_status")).pending_requests[0]);
  async function approach({ audio = false } = {}) {
    await device.reset("classic", "DisplayYesNo");
    if (audio) await startAudio(device);
    await bt("adapter_discoverable", { adapter: "hci0", on: true });
    await device.discover(US_AT_DEVICE, "classic");
  }
  /** "done", or the name of the error. */
  const atDevice = (method, ...body) =>
    device.call(US_AT_DEVICE, `Device1.${method}`, ...body).then(
      () => "done",
      (error) => error.dbusName,
    );

  test("can be rejected, and the former default agent answers once the window has closed", async () => {
    await approach();
    const refused = atDevice("Pair");
    await nextPrompt();
    await bt("pair_confirm", { ...target, accept: false });
    expect([await refused, await isPaired()]).toEqual([expect.stringContaining("Authentication"), false]);

    await approach();
    await bt("adapter_discoverable", { adapter: "hci0", on: false });
    await bt("adapter_pairable", { adapter: "hci0", on: true });
    expect((await bt("pairing_status")).windows).toMatchObject([{ adapter: "hci0", reason: "pairable" }]);
    await bt("adapter_pairable", { adapter: "hci0", on: false });
    expect((await bt("pairing_status")).windows).toEqual([]);
    await device.set("/org/bluez/hci0", "Adapter1", "Pairable", ["b", true]);
    await device.set("/org/bluez/hci0", "Adapter1", "Discoverable", ["b", true]);
    await device.call(US_AT_DEVICE, "Device1.Pair");
    await until(isPaired);
  });

  test("waits for confirmation, as does the use of a service", async () => {
    await approach({ audio: true });
    const pairing = atDevice("Pair");
    expect(await nextPrompt()).toMatchObject({ request_type: "confirmation", device_address: DEVICE_ADDRESS });
    expect((await bt("pair_confirm", target)).status).toBe("paired");
    expect(await pairing).toBe("done");
    const connecting = atDevice("ConnectProfile", "s", uuid("110b"));
    expect((await nextPrompt()).request_type).toBe("service");
    expect((await bt("pair_confirm", target)).status).toBe("authorized");
    expect(await connecting).toBe("done");
  });
});
