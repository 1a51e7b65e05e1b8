import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startBumbleDevice } from "../support/radio/bumble-device.ts";
import { startInGuest } from "../support/radio/guest.ts";
import { DEVICE_ADDRESS, inGuest, labEnvironment, restartRadios } from "../support/radio/lab.ts";
import { DEVICE_PATH, LabDevice } from "../support/radio/lab-device.ts";
import { connectHeadset } from "../support/radio/scripted-headset.ts";
import { until, uuid } from "../support/radio/service.ts";
import { whenNeeded } from "../support/radio/when-needed.ts";

const env = await labEnvironment();
const target = { address: DEVICE_ADDRESS };

const device = LabDevice.start(env.DBUS_SYSTEM_BUS_ADDRESS);
/** The remote shell must leave it whole. */
const allowed = "/srv/Zoë's $HOME captures";
let [bt, fails, client] = [];
whenNeeded(async () => {
  await client?.close();
  ({ bt, fails, client } = await startInGuest({ flags: ["--allow-path", allowed] }));
});
afterAll(() => Promise.all([device.close(), client?.close()]));

test("finds the user's bus without an environment", async () => {
  await bt("obex_start_daemon");
  expect(await bt("obex_status")).toMatchObject({ status: "ready", obexd_path: "/usr/libexec/bluetooth/obexd" });
});

describe("audio", () => {
  test("lists names that are not ASCII", async () => {
    const module = await inGuest(
      "pactl load-module module-null-sink sink_name=zoë sink_properties=device.description=Écho",
    );
    const { sinks } = await bt("audio_list").finally(() => inGuest(`pactl unload-module ${module}`));
    expect(sinks).toContainEqual(expect.objectContaining({ name: "zoë", description: "Écho" }));
  });

  test("connects A2DP, sets volume, mute and default as PipeWire shows, switches profile and disconnects", async () => {
    await device.bond({ audio: true });
    expect((await bt("audio_connect", target)).connected_profiles).toEqual(["A2DP"]);
    const sink = await until(async () =>
      (await bt("audio_list")).sinks.find((one) => one.bluetooth_address === DEVICE_ADDRESS),
    );
    expect(sink.codec).toBe("sbc");
    expect((await bt("audio_volume", { ...target, volume: 37 })).volume).toBe(37);
    expect((await bt("audio_mute", { ...target, muted: true })).status).toBe("muted");
    await bt("audio_set_default", target);
    const seen = await inGuest(
      `pactl get-sink-volume ${sink.name}; pactl get-sink-mute ${sink.name}; pactl get-default-sink`,
    );
    expect(seen).toMatch(new RegExp(` 37% .*Mute: yes\n${sink.name}`, "s"));

    expect(await fails("audio_set_profile", { ...target, profile: "hfp" })).toContain("a2dp-sink");
    expect((await bt("audio_set_profile", { ...target, profile: "off" })).card.active_profile).toBe("off");
    expect((await bt("audio_set_profile", { ...target, profile: "a2dp" })).profile).toBe("a2dp-sink");
    expect((await bt("audio_disconnect", target)).disconnected_profiles).toEqual(["A2DP"]);
    await until(async () => (await bt("audio_list")).cards.every((card) => card.bluetooth_address !== DEVICE_ADDRESS));
    expect(await fails("audio_volume", { ...target, volume: 10 })).toContain("bt_audio_connect");
  });
});

describe("the gateway", () => {
  const connection = async () => (await bt("hfp_ag_status", { log_lines: 100 })).connections[0];

  test("says when another program holds the profile", async () => {
    await device.reset("classic");
    await device.call("/org/bluez", "ProfileManager1.RegisterProfile", "osa{sv}", "/rival", uuid("111f"), {});
    expect(await fails("hfp_ag_enable")).toMatch(/0\.5.*wireplumber\.conf\.d.*0\.4.*bluetooth\.lua\.d/);
    await device.call("/org/bluez", "ProfileManager1.UnregisterProfile", "o", "/rival");
  });

  test("takes a headset from link set-up through whole calls, after enable, disable and enable", async () => {
    await device.bond();
    for (const tool of ["enable", "disable", "enable"]) await bt(`hfp_ag_${tool}`);
    const { say, hear, gone } = connectHeadset();
    for (const command of [
      "AT+BRSF=180",
      "AT+BAC=1,2",
      "AT+CIND=?",
      "AT+CIND?",
      "AT+CMER=3,0,0,1",
      "AT+CLIP=1",
      "AT+CCWA=1",
      "AT+BIA=1,1,1,1,1,0,1",
    ])
      expect((await say(command)).at(-1)).toBe("OK");
    expect(await say("AT+XAPL=0000-0000-0100,2")).toEqual(["ERROR"]);

    await bt("hfp_ag_simulate_call", { ...target, number: "+1 (555) 010-0" });
    expect(await hear(/\+CLIP.*/)).toEqual(["+CIEV: 3,1", "RING", '+CLIP: "+15550100",145']);
    await hear(/RING/);
    await say("ATA");
    expect(await hear(/\+BCS.*/)).toEqual(["+CIEV: 2,1", "+CIEV: 3,0", "+BCS: 1"]);
    await say("AT+BCS=1");
    await until(async () => (await connection()).audio_connected);
    await say("AT+VTS=5");
    await say("AT+VGM=9");
    await bt("hfp_ag_set_volume", { ...target, type: "speaker", level: 12 });
    await bt("hfp_ag_set_signal", { ...target, level: 2 });
    await bt("hfp_ag_set_battery", { ...target, level: 1 });
    expect(await hear(/\+CIEV: 7,1/)).toEqual(["+VGS: 12", "+CIEV: 5,2", "+CIEV: 7,1"]);
    const active = await connection();
    expect(active).toMatchObject({
      slc_established: true,
      call_state: "active",
      codec: "CVSD",
      dtmf: "5",
      mic_volume: 9,
    });
    expect(active.at_log).toContainEqual(
      expect.objectContaining({
        line: "ATA",
        meaning: expect.stringContaining("answer"),
        citation: expect.stringContaining("HFP"),
      }),
    );
    await bt("hfp_ag_end_call", target);
    await hear(/\+CIEV: 2,0/);
    expect((await connection()).audio_connected).toBe(false);

    await say("ATD5550101;");
    expect(await hear(/\+CIEV: 3,0/)).toEqual(["+CIEV: 3,2", "+CIEV: 3,3", "+CIEV: 2,1", "+CIEV: 3,0"]);
    expect(await say("AT+CHLD=?")).toEqual(["+CHLD: (0,1,2)", "OK"]);
    for (const [operation, state] of [
      [2, "held"],
      [2, "active"],
      [1, "idle"],
    ]) {
      expect((await say(`AT+CHLD=${operation}`)).at(-1)).toBe("OK");
      expect((await connection()).call_state).toBe(state);
    }
    await bt("hfp_ag_simulate_call", target);
    expect((await say("AT+CHLD=0")).at(-1)).toBe("OK");
    expect((await connection()).call_state).toBe("idle");
    await bt("hfp_ag_simulate_call", target);
    await say("AT+CHUP");
    expect((await connection()).call_state).toBe("idle");
    await bt("hfp_ag_disable");
    await gone;
  });

  test("a tone and a WAV file come back over SCO at their frequencies", async () => {
    await device.bond();
    await bt("hfp_ag_enable");
    const { say, hear, gone } = connectHeadset();
    for (const command of ["AT+BRSF=128", "AT+BAC=1,2", "AT+CMER=3,0,0,1"]) await say(command);
    const file = `${allowed}/echo.wav`;
    const playing = bt("hfp_ag_audio", { ...target, tone_hz: 700, seconds: 1, output_file: file, overwrite: true });
    expect(await hear(/\+BCS.*/)).toEqual(["+BCS: 1"]);
    await say("AT+BCS=1");
    const echo = await playing;
    expect(echo).toMatchObject({ status: "ok", codec: "CVSD", played_seconds: 1, output_file: file });
    const again = await bt("hfp_ag_audio", { ...target, file_path: file });
    for (const { mic_strongest_hz } of [echo, again]) expect(Math.abs(mic_strongest_hz - 700)).toBeLessThan(10);
    expect((await bt("hfp_ag_audio", { ...target, tone_hz: 0, seconds: 0.2 })).mic_level_dbfs).toBe(null);
    expect((await connection()).audio_connected).toBe(false);
    await bt("hfp_ag_disable");
    await gone;
  });
});

describe("with a device on another stack", () => {
  const services = [{ uuid: "fff0", characteristics: [{ uuid: "fff1", properties: ["read"], value: "01" }] }];
  async function start(description = {}) {
    const bumble = await startBumbleDevice({ services, ...description });
    onTestFinished(bumble.close);
    return { bumble, name: { adapter: "hci0", address: bumble.address } };
  }
  beforeAll(() => restartRadios(device));

  test("a dual-mode advertiser is reached over LE on request", async () => {
    const { name } = await start({ dualMode: true });
    expect(await fails("connect", name)).toMatch(/Page Timeout.*transport "le"/s);
    await bt("connect", { ...name, transport: "le" });
    expect((await bt("ble_read", { ...name, char_uuid: "fff1" })).value_hex).toBe("01");
    expect((await bt("pair", { ...name, transport: "le" })).status).toBe("paired");
    await bt("unpair", name);
  });

  test("a lost bond explains itself from the HCI traffic, and no file is left", async () => {
    const { bumble, name } = await start();
    await bt("pair", name);
    await bt("disconnect", name);
    await bumble.forget();
    const error = await fails("connect", name);
    expect(error).toMatch(/HCI traffic.*PIN or Key Missing.*\(Core .*has lost its bond: call bt_unpair/s);
    expect(error).not.toContain("guess");
    expect(await inGuest("ls -A /tmp; pgrep -lx btmon || true")).not.toMatch(/specwire-|btmon/);
    await bt("unpair", name);
  });

  test("a failed pairing names its step and clause, also over two calls and on an earlier link", async () => {
    const refusing = await start({ dualMode: true, pairing: { refuses: true } });
    const refusal = await fails("pair", { ...refusing.name, transport: "le" });
    expect(refusal).not.toContain("PSM");
    expect(refusal).toMatch(/HCI traffic.*Pairing Not Supported.*Vol 3, Part H/s);

    const { bumble, name } = await start({ pairing: { io: "DISPLAY_OUTPUT_ONLY" } });
    await bt("connect", name);
    expect((await bt("pair", name)).request_type).toBe("passkey");
    const { passkey } = await until(() => bumble.events.find(({ event }) => event === "passkey"));
    const mismatch = await fails("pair_confirm", { ...name, passkey: passkey ^ 1 });
    expect(mismatch).toMatch(/HCI traffic.*Confirm Value Failed.*Vol 3, Part H/s);
    expect(mismatch).toContain(`${name.address} sent Pairing Failed`);
  });
});

describe("captures", () => {
  const btmons = async () => (await inGuest("pgrep -x btmon -r R,S,D || true")).trim();

  test("records a pairing to a private file, and reads it with its keys masked", async () => {
    await device.reset("le");
    const { capture_id, output_file: filepath } = await bt("capture_start", {
      output_file: `${allowed}/new/pairing.btsnoop`,
      adapter: "0",
      overwrite: true,
    });
    expect((await bt("capture_list_active")).active_captures).toEqual([capture_id]);
    await device.discover(DEVICE_PATH, "le");
    await bt("pair", { adapter: "hci0", ...target });
    await bt("capture_stop", { capture_id });
    expect([await inGuest("stat -c %a /srv/Zo*/new/pairing.btsnoop"), await btmons()]).toEqual(["600\n", ""]);
    expect(await fails("capture_start", { output_file: filepath })).toContain("already exists");

    const { packets } = await bt("capture_parse", { filepath, packet_type_filter: "SMP", direction_filter: "TX" });
    expect(packets[0]).toMatchObject({
      type: "ACL_DATA",
      direction: "TX",
      summary: expect.stringContaining("Pairing Request"),
    });
    const commands = (await bt("capture_parse", { filepath, packet_type_filter: "hci_cmd", max_packets: 0 })).packets;
    expect(commands.find(({ summary }) => /Encryption/.test(summary)).hex).toContain("** ** **");
    expect((await bt("capture_analyze", { filepath })).analysis).toContain("Just Works");
    expect((await bt("capture_read_raw", { filepath, offset: packets[0].index, count: 1 })).output).toContain(
      "Pairing Request",
    );
  });

  test("gives the setcap command when the rights are missing", async () => {
    const unprivileged = await startInGuest({ as: "setpriv --bounding-set=-net_raw" });
    expect(await unprivileged.fails("capture_start", { output_file: "/tmp/denied.btsnoop" })).toContain(
      "`sudo setcap cap_net_raw+ep /usr/bin/btmon`",
    );
    await restartRadios(device);
    const refusing = await startBumbleDevice({ pairing: { refuses: true } });
    onTestFinished(refusing.close);
    expect(await unprivileged.fails("pair", { adapter: "hci0", address: refusing.address })).toMatch(
      /^Pair failed \(AuthenticationFailed.*a guess.*would tell more.*setcap/s,
    );
    expect(await inGuest("ls -A /tmp")).not.toMatch(/denied|partial/);
    await unprivileged.client.close();
  });
});
