import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { fakeBroker, PATIENTLY } from "../support/broker.ts";
import { hold, listTopics, publish, startProxy, stream, UNLIMITED } from "../support/broker-load.ts";
import { mqttPackets } from "../support/captures.ts";
import { HOST, startMosquitto } from "../support/mosquitto.ts";
import { describeWith, needs } from "../support/requirements.ts";

const NONE = { violation: 0, error: 0, warning: 0, note: 0 };

async function mosquitto() {
  const broker = await startMosquitto({ config: UNLIMITED });
  onTestFinished(() => broker.stop());
  return broker;
}

describeWith([needs.linux, needs.program("mosquitto")], "live MQTT under load", () => {
  it("lists 100,000 topics", async () => {
    const { page } = await listTopics(await mosquitto(), 100_000);
    expect(page).toMatchObject({ topicCount: 100_000, retainedCount: 100_000, notes: [] });
    expect(page.nodes).toHaveLength(page.nodeCount);
  });

  it("carries and compares 100,000 messages", async () => {
    const proxy = await startProxy((await mosquitto()).url);
    await stream(proxy.port, 100_000);
    expect(await proxy.stop()).toMatchObject({ compared: 100_000, totals: NONE });
  });

  it.each(["device", "broker"])("slows a fast %s to its reader's pace, and loses nothing", async (fast) => {
    const packets = mqttPackets("3.1.1");
    let accepted = (_socket) => {};
    const upstream = new Promise((resolve) => {
      accepted = resolve;
    });
    const proxy = await startProxy(await fakeBroker(accepted));
    const ends = { device: connect(proxy.port, HOST), broker: await upstream };
    ends.device.write(packets.connect());
    await once(ends.broker, "data");
    ends.broker.write(packets.connack());
    await once(ends.device, "data");
    const [writer, reader] = fast === "device" ? [ends.device, ends.broker] : [ends.broker, ends.device];
    reader.pause();

    const message = publish("t", Buffer.alloc(1 << 16));
    const [before, limit] = [proxy.megabytes(), 5000];
    let written = 0;
    for (let isFlowing = true; isFlowing && written < limit; written++)
      isFlowing = writer.write(message) || (await Promise.race([once(writer, "drain"), sleep(3000, false)]));
    expect(written).toBeLessThan(limit / 4);
    expect(proxy.megabytes() - before).toBeLessThan(60);
    let received = 0;
    reader.on("data", (chunk) => (received += chunk.length)).resume();
    await vi.waitUntil(() => received === written * message.length, PATIENTLY);
    expect((await proxy.stop()).totals).toEqual(NONE);
    ends.device.destroy();
  });

  it("holds 1,000 connections for ten minutes in flat memory", async () => {
    const proxy = await startProxy((await mosquitto()).url);
    const samples = await hold(proxy, 1000, 600);
    expect(await proxy.stop()).toMatchObject({ connectionCount: 1000, totals: NONE });
    expect(Math.max(...samples.slice(-20))).toBeLessThan(1.2 * Math.max(...samples.slice(0, 20)));
  });
});
