import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { HISTORY, Histories } from "../../src/services/broker/histories.ts";
import { liveTopic, liveTree } from "../../src/services/broker/live-topics.ts";
import { IDLE_MS, MAX_WATCHES } from "../../src/services/broker/watches.ts";
import { LongLived } from "../../src/services/long-lived.ts";
import { resolveSettings } from "../../src/tools/settings.ts";
import { mqttClient, PATIENTLY } from "../support/broker.ts";
import { startMosquitto } from "../support/mosquitto.ts";
import { describeWith, needs } from "../support/requirements.ts";

describe("the histories of a watch", () => {
  const add = (histories, topic, payload) =>
    histories.add({ topic, payload: Buffer.from(payload), qos: 0, retain: false });

  it("shorten when memory runs out, but for a quiet topic's and the one that is followed", () => {
    const histories = new Histories(1_000_000);
    add(histories, "quiet", "1");
    histories.follow("busy/0");
    for (let round = 0; round < 1200; round++)
      for (let topic = 0; topic < 20; topic++) add(histories, `busy/${topic}`, `${round}`);
    const followed = histories.follow("busy/0");
    expect(followed).toHaveLength(HISTORY.messages);
    expect(followed.at(-1).numbers).toEqual([{ name: "value", value: 1199 }]);
    expect(histories.follow("busy/1")).toHaveLength(125);
    expect(histories.follow("quiet")).toHaveLength(1);
  });

  it("take no number from a payload that is cut", () => {
    const histories = new Histories();
    add(histories, "big", JSON.stringify({ level: 1, blob: "x".repeat(HISTORY.payloadBytes) }));
    expect(histories.follow("big")).toMatchObject([{ payload: { format: "text" }, numbers: [] }]);
  });
});

describeWith([needs.program("mosquitto")], "a live watch", () => {
  let mosquitto = null;
  beforeAll(async () => {
    mosquitto = await startMosquitto();
  });
  afterAll(() => mosquitto.stop());

  const WHOLE = { collapsed: false, toggled: [], offset: 0, limit: 100 };
  function opened() {
    const call = { settings: resolveSettings({ broker: mosquitto.url }, {}), longLived: new LongLived() };
    onTestFinished(() => {
      vi.useRealTimers();
      return call.longLived.close();
    });
    return call;
  }

  it("plots new values, and not the retained one", async () => {
    const [call, device] = [opened(), await mqttClient(mosquitto.url)];
    await device.publishAsync("tank/level", "7", { qos: 1, retain: true });
    const read = () => liveTopic({ filter: "tank/#", topic: "tank/level" }, call);
    await read();
    for (const level of ["8", "full", "9.5"]) await device.publishAsync("tank/level", level, { qos: 1 });
    await vi.waitUntil(async () => (await read()).history.length === 4, PATIENTLY);
    expect(await read()).toMatchObject({ series: { values: [8, 9.5] }, facts: { messages: 4, retained: 1 } });
  });

  it("ends when nobody asks, and not before", async () => {
    const call = opened();
    const disconnections = () => mosquitto.log.match(/Client specwire\w+ .*disconnected/g)?.length ?? 0;
    const read = () => liveTree({ filter: "idle/#", ...WHOLE }, call);
    const { startedAt } = await read();
    const before = disconnections();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    for (let round = 0; round < 3; round++) {
      expect((await read()).startedAt).toBe(startedAt);
      vi.advanceTimersByTime(IDLE_MS - 1);
    }
    vi.advanceTimersByTime(1);
    vi.useRealTimers();
    await vi.waitUntil(() => disconnections() > before, PATIENTLY);
    expect((await read()).startedAt).toBeGreaterThan(startedAt);
  });

  it("refuses a shared subscription, and one more than the limit until another is left", async () => {
    const call = opened();
    const read = (filter) => liveTree({ filter, ...WHOLE }, call);
    await expect(read("$share/group/a")).rejects.toThrow("take messages away");
    vi.useFakeTimers({ toFake: ["Date"] });
    for (let page = 0; page < MAX_WATCHES; page++) await read(`page/${page}`);
    await expect(read("more")).rejects.toThrow("other subscriptions are being watched");
    vi.setSystemTime(Date.now() + IDLE_MS / 2);
    await expect(read("more")).resolves.toMatchObject({ topicCount: 0 });
  });
});
