import { afterAll, describe, expect, test } from "vitest";
import { startInGuest } from "../support/radio/guest.ts";
import { DEVICE_ADDRESS, inGuest, labEnvironment } from "../support/radio/lab.ts";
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
    expect(await fails("hfp_ag_enable")).toContain("hfphsp-backend");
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
    expect(await hear(/\+CLIP.*/)).toEqual(["+CIEV: 3,1", "+BCS: 2", "RING", '+CLIP: "+15550100",145']);
    await say("AT+BCS=2");
    await hear(/RING/);
    await say("ATA");
    expect(await hear(/\+CIEV: 3,0/)).toEqual(["+CIEV: 2,1", "+CIEV: 3,0"]);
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
      codec: "mSBC",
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

    await say("ATD5550101;");
    expect(await hear(/\+CIEV: 3,0/)).toEqual(["+CIEV: 3,2", "+CIEV: 3,3", "+CIEV: 2,1", "+CIEV: 3,0"]);
    await say("AT+CHUP");
    expect((await connection()).call_state).toBe("idle");
    await bt("hfp_ag_disable");
    await gone;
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
    expect(await inGuest("ls -A /tmp")).not.toMatch(/denied|partial/);
    await unprivileged.client.close();
  });

  test("btmon ends with a server that is killed, and its file stays readable", async () => {
    const doomed = await startInGuest();
    const { output_file: filepath } = await doomed.bt("capture_start", {
      output_file: "/tmp/crash.btsnoop",
      overwrite: true,
    });
    await inGuest(`kill -9 $(ps -o ppid= -p ${await btmons()})`);
    await until(async () => (await btmons()) === "");
    expect((await bt("capture_parse", { filepath })).statistics.total_packets).toBeGreaterThan(0);
  });
});
