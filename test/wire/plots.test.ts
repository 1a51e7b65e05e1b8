import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { btsnoop, bytes, le, pcap } from "../../scripts/captures/files.ts";
import { HANDLE, HciLog, PEER } from "../../scripts/captures/hci-log.ts";
import { PeakSampler } from "../../src/captures/views/peak-sampler.ts";
import { tickTexts } from "../../src/captures/views/plot.ts";
import { readPlots } from "../../src/captures/views/plots.ts";
import { lanesOf, rowOf } from "../../src/captures/views/sequence.ts";
import { captureFile } from "../support/captures.ts";

const ATT = 4;
const plotsOf = (log, filter = "") => readPlots(captureFile(btsnoop(log.frames)), { filter });
const ofKind = ({ plots }, kind) => plots.filter((plot) => plot.kind === kind);
const heard = (log, address, rssi) => log.event(0x3e, "02 01 00 01", address, 0, rssi & 255);

describe("a thinned series", () => {
  it("is bounded, in order, made of real points, and keeps its extremes, whatever the clock does", () => {
    const points = fc.array(fc.record({ time: fc.double({ min: -1e9, max: 1e9, noNaN: true }), value: fc.integer() }), {
      minLength: 1,
      maxLength: 300,
      size: "max",
    });
    const property = fc.property(points, (given) => {
      const all = given.map((point, frame) => ({ ...point, frame }));
      const sampler = new PeakSampler(8);
      for (const point of all) sampler.add(point);
      const kept = sampler.points();
      const range = (some) => [Math.min, Math.max].map((pick) => pick(...some.map(({ value }) => value)));
      expect(kept.length).toBeLessThanOrEqual(16);
      expect(kept.every((point, at) => all.includes(point) && !(point.time < kept[at - 1]?.time))).toBe(true);
      expect(range(kept)).toEqual(range(all));
    });
    fc.assert(property, { seed: 19, numRuns: 100 });
  });

  it("keeps each of many spikes, and the few values after a burst", () => {
    const sampler = new PeakSampler(100);
    for (let frame = 0; frame < 50_000; frame++)
      sampler.add({ time: frame / 1000, value: frame % 5000 === 7 ? 9 : 1, frame });
    for (const time of [1000, 2000, 3000]) sampler.add({ time, value: 2, frame: 0 });
    expect(sampler.points().flatMap(({ value }) => (value > 1 ? value : []))).toEqual([...Array(10).fill(9), 2, 2, 2]);
  });
});

describe("the plots", () => {
  it("give a value in its unit, and leave out one that stands for no measurement", async () => {
    const log = new HciLog().leConnected().send(ATT, "08 0100 ffff 0328").receive(ATT, "09 07 0200 10 0300 6e2a");
    for (const raw of [2150, 0x8000, 0xff9c]) log.receive(ATT, "1b 0300", le(raw));
    expect(ofKind(await plotsOf(log), "value")).toMatchObject([
      { title: "Temperature", unit: "°C", series: [{ name: "notified", values: [21.5, -1], frames: [4, 6] }] },
    ]);
  });

  it("show a burst of one second in a long connection", async () => {
    const log = new HciLog().leConnected();
    for (let turn = 0; turn < 100; turn++) log.wait(10).send(ATT, "52 0300", Buffer.alloc(turn === 50 ? 493 : 3));
    const [{ series }] = ofKind(await plotsOf(log), "throughput");
    expect(series.map(({ name, values }) => [name, Math.max(...values)])).toEqual([
      ["from host, mean of 16 s", 31.9],
      ["from host, busiest second", 500],
    ]);
  });

  it("draw no drop where the capture ends within a second, but one where the sender slows", async () => {
    const log = new HciLog().leConnected();
    for (let turn = 0; turn < 13; turn++) log.wait(0.24).send(ATT, "52 0300", Buffer.alloc(3));
    const rates = async () => ofKind(await plotsOf(log), "throughput")[0].series[0].values;
    expect(await rates()).toEqual([40, 40, 40, 40]);
    log.wait(5).disconnected(0x13);
    expect(await rates()).toEqual([40, 40, 40, 10, 10]);
  });

  it("follow the interval to the connection's end", async () => {
    const log = new HciLog().leConnected().wait(2).event(0x3e, "03 00", HANDLE, le(80), le(0), le(400));
    expect(ofKind(await plotsOf(log.wait(3).disconnected(0x13)), "setting")).toMatchObject([
      { title: "Interval", unit: "ms", series: [{ values: [30, 100, 100], frames: [1, 2, 3] }] },
    ]);
  });

  it("draw the RSSI of the device that connects before a crowd's, say so, and find any by its address", async () => {
    const log = new HciLog();
    for (let turn = 0; turn < 50; turn++) heard(log, bytes(turn % 10, "00000000aa"), -80);
    for (const rssi of [-50, 127, -55]) heard(log, PEER, rssi);
    const all = await plotsOf(log.leConnected());
    expect(ofKind(all, "rssi")[0].series[0]).toMatchObject({ name: "C0:FF:EE:00:00:01", values: [-50, -55] });
    expect(all.limits).toEqual([expect.stringContaining("Filter by address")]);
    const [{ series }] = (await plotsOf(log, "aa:00:00:00:00:09")).plots;
    expect(series.map(({ name }) => name)).toEqual(["AA:00:00:00:00:09"]);
  });

  it.each([
    ["a radio header", 256, (rssi) => bytes(0, rssi & 255, "00 00 d6be898e 0300")],
    ["Nordic's header", 272, (rssi) => bytes("00 1900 03 0000 02 0a 01 25", -rssi, "0000 00000000")],
  ])("take a sniffer's RSSI from %s", async (_, linkType, header) => {
    const frames = [-41, -77].map((rssi, time) => ({
      time,
      data: bytes(header(rssi), "d6be898e 00 06", PEER, "000000"),
    }));
    expect((await readPlots(captureFile(pcap(linkType, frames)), {})).plots).toMatchObject([
      { series: [{ values: [-41, -77] }] },
    ]);
  });

  it("have short ticks only where those still differ", () => {
    expect(tickTexts([0, 500_000, 1_000_000])).toEqual(["0", "500K", "1M"]);
    expect(tickTexts([1_700_000_000, 1_700_000_050])).toEqual(["1,700,000,000", "1,700,000,050"]);
  });
});

describe("a sequence diagram", () => {
  const message = (from, to, findings = []) => ({ from, to, findings });

  it("puts the hub in the middle, and gives a lane to a quiet party with a finding", () => {
    expect(lanesOf([message("host", "controller"), message("host", "lamp")])).toEqual(["controller", "host", "lamp"]);
    const crowd = [..."abcdefabcdef"].map((client) => message(client, "broker"));
    expect(lanesOf([...crowd, message("z", "broker", ["fault"])])).toEqual(["a", "broker", "b", "z", "others"]);
  });

  it("has each label in one cell between two lifelines, and each arrow from its sender to its receiver", () => {
    const party = fc.constantFrom(..."abcdefg", "");
    const property = fc.property(fc.array(fc.tuple(party, party), { minLength: 1 }), (pairs) => {
      const messages = pairs.map(([from, to]) => message(from, to));
      const lanes = lanesOf(messages);
      for (const each of messages) {
        const { cells, needsRoute } = rowOf(each, lanes);
        const at = (name) => cells.flatMap(({ classes }, cell) => (classes.includes(name) ? cell : []));
        expect(cells.slice(1, -1).filter(({ holdsLabel }) => holdsLabel)).toHaveLength(1);
        if (needsRoute || !each.from || !each.to || each.from === each.to) continue;
        const [left, right] = [lanes[at("line")[0] - 1], lanes[at("line").at(-1)]];
        expect(at("to-right").length > 0 ? [left, right] : [right, left]).toEqual([each.from, each.to]);
      }
    });
    fc.assert(property, { seed: 19, numRuns: 200 });
  });
});
