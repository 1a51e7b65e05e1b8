/** specwire beside mcbluetooth, both on the buses of the lab's bluetoothd and obexd. */
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  bootLab,
  DEVICE_ADDRESS,
  labEnvironment,
  OUR_ADDRESS,
  restartRadios,
  storeDevices,
} from "../../test/support/radio/lab.ts";
import { DEVICE_PATH, LabDevice } from "../../test/support/radio/lab-device.ts";
import { Service, until, uuid, variant } from "../../test/support/radio/service.ts";
import { duration, median, milliseconds, printTable, ratioRow } from "../measure.ts";
import { type Server, timeUntil } from "../servers.ts";
import { startOurs, startPeer } from "./rivals.ts";

type Environment = Awaited<ReturnType<typeof labEnvironment>>;

const target = { adapter: "hci0", address: DEVICE_ADDRESS };
/** specwire lowers its pairing guard after it has answered, which must not slow the next in turn. */
const READ_PAUSE_MS = 100;
const HEADER = ["", "specwire", "mcbluetooth", "Ratio"];

/** The median time of each job. They take turns, so that a slow moment of the emulator hits all alike. */
export async function medians(rounds: number, jobs: (() => Promise<unknown>)[], pauseMs = 0): Promise<number[]> {
  const times = jobs.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const time = await milliseconds(job);
      if (round > 0) times[index]!.push(time);
      if (pauseMs) await sleep(pauseMs);
    }
  }
  return times.map(median);
}

/** mcbluetooth reports a failure as an ordinary result. */
export async function checked(server: Server, tool: string, args: Record<string, unknown>): Promise<string> {
  const text = await server.call(tool, args);
  if (text.includes('"error":')) throw new Error(`${tool}: ${text}`);
  return text;
}

export async function withRivals<T>(env: Environment, work: (servers: Server[]) => Promise<T>): Promise<T> {
  const servers = [await startOurs(env), await startPeer(env)];
  return work(servers).finally(() => Promise.all(servers.map((server) => server.close())));
}

async function startRow(env: Environment): Promise<string[]> {
  const times: [number[], number[]] = [[], []];
  for (let round = 0; round < 5; round++)
    for (const [index, start] of [startOurs, startPeer].entries())
      times[index]!.push(
        await timeUntil(
          () => start(env),
          (server) => checked(server, "bt_list_adapters", {}),
        ),
      );
  return ratioRow("Start to first answer", median(times[0]), median(times[1]));
}

async function callRows(env: Environment, count: number): Promise<string[][]> {
  const device = LabDevice.start(env.DBUS_SYSTEM_BUS_ADDRESS);
  // The sensor is one more.
  await restartRadios(device, storeDevices(count - 1));
  await device.show("le");
  await device.discover(DEVICE_PATH, "le");
  await device.call(DEVICE_PATH, "Device1.Connect");
  await until(() => device.get(DEVICE_PATH, "Device1", "ServicesResolved"));
  const read = { ...target, char_uuid: uuid("fff1") };
  const rows = await withRivals(env, async (servers) => {
    const both = (tool: string, args: Record<string, unknown>) =>
      servers.map((server) => () => checked(server, tool, args));
    // mcbluetooth has no pages.
    const lists = [{ limit: count }, {}].map(
      (paging, index) => () => checked(servers[index]!, "bt_list_devices", { adapter: "hci0", ...paging }),
    );
    for (const list of lists)
      if (JSON.parse(await list()).length !== count) throw new Error(`There are not ${count} devices.`);
    const [{ path }] = JSON.parse(
      await servers[0]!.call("bt_ble_characteristics", { ...target, service_uuid: "fff0" }),
    ).filter((characteristic: { uuid: string }) => characteristic.uuid === read.char_uuid);
    const rounds = count > 100 ? 9 : 61;
    const [list, info] = [await medians(rounds, lists), await medians(rounds, both("bt_device_info", target))];
    const bare = () => device.call(path, "GattCharacteristic1.ReadValue", "a{sv}", {});
    const [ours, theirs, radio] = (await medians(rounds, [...both("bt_ble_read", read), bare], READ_PAUSE_MS)) as [
      number,
      number,
      number,
    ];
    return [
      ratioRow(`List, ${count} devices`, list[0]!, list[1]!),
      ratioRow(`Info, ${count} devices`, info[0]!, info[1]!),
      ratioRow(`Read, ${count} devices, less BlueZ's own ${duration(radio)}`, ours - radio, theirs - radio),
    ];
  });
  await device.close();
  return rows;
}

/** What obexd needs by itself: connect, send, and say that the transfer is complete. */
async function barePush(obexd: Service, file: string): Promise<void> {
  const wanted = { Target: "opp", Source: OUR_ADDRESS };
  const session = await obexd.call("/org/bluez/obex", "Client1.CreateSession", "sa{sv}", DEVICE_ADDRESS, wanted);
  await new Promise<void>((done) => {
    const listener = ({ path, body }: { path?: string; body?: unknown[] }): void => {
      if (!path?.startsWith(`${session}/`) || (body?.[1] as { Status?: string })?.Status !== "complete") return;
      obexd.bus.connection.off("message", listener);
      done();
    };
    obexd.bus.connection.on("message", listener);
    obexd.call(session, "ObjectPush1.SendFile", "s", file);
  });
  obexd.call("/org/bluez/obex", "Client1.RemoveSession", "o", session);
}

async function pushRows(env: Environment): Promise<string[][]> {
  const device = LabDevice.start(env.DBUS_SYSTEM_BUS_ADDRESS);
  await device.bond();
  // mcbluetooth lets obexd call from any adapter.
  await device.set("/org/bluez/hci2", "Adapter1", "Powered", variant("b", false));
  const obexd = new Service("org.bluez.obex", env.DBUS_SESSION_BUS_ADDRESS);
  const phone = new Service("org.bluez.obex", env.LAB_PHONE_BUS);
  phone.serve("/agent", "Agent1", {
    AuthorizePush: ["o", "s", () => join(env.LAB_SHARE, "phone/pushed")],
    Cancel: ["", "", () => {}],
  });
  await phone.call("/org/bluez/obex", "AgentManager1.RegisterAgent", "o", "/agent");
  await obexd.bus.addMatch("type='signal',sender='org.bluez.obex',member='PropertiesChanged'");
  const file = join(env.LAB_SHARE, "small.bin");
  writeFileSync(file, randomBytes(20_000));
  const rows = await withRivals(env, async (servers) => {
    const successes = [0, 0];
    const pushes = servers.map((server, index) => async () => {
      successes[index]! += Number(
        JSON.parse(await server.call("bt_obex_send_file", { address: DEVICE_ADDRESS, file_path: file })).success,
      );
    });
    const rounds = 15;
    const [ours, theirs, bare] = (await medians(rounds, [...pushes, () => barePush(obexd, file)], 300)) as [
      number,
      number,
      number,
    ];
    return [
      ratioRow(`Push of 20 kB, less obexd's own ${duration(bare)}`, ours - bare, theirs - bare),
      ["Pushes reported as complete", ...successes.map((count) => `${count} of ${rounds + 1}`), ""],
    ];
  });
  await Promise.all([device.close(), obexd.close(), phone.close()]);
  return rows;
}

export async function run(): Promise<void> {
  const shutDown = await bootLab();
  try {
    const env = await labEnvironment();
    const rows = [
      await startRow(env),
      ...(await pushRows(env)),
      ...(await callRows(env, 3)),
      ...(await callRows(env, 500)),
    ];
    printTable("Radio calls beside mcbluetooth", HEADER, rows);
  } finally {
    await shutDown();
  }
}
