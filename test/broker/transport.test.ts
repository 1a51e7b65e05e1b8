import { once } from "node:events";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { connectionError } from "../../src/broker/connection-errors.ts";
import { openBrokerStream } from "../../src/broker/transport.ts";
import { brokerNamed, mayPublish } from "../../src/services/broker/access.ts";
import { resolveSettings } from "../../src/tools/settings.ts";
import { freePort, HOST, type Mosquitto, startMosquitto } from "../support/mosquitto.ts";
import { describeWith, needs } from "../support/requirements.ts";
import { runCli } from "../support/specwire.ts";

const CONNECT = Buffer.from("100c00044d515454040200000000", "hex");
const settingsOf = (options, env = {}) => resolveSettings(options, env);

describe("the settings", () => {
  it("keep credentials apart from what is shown", () => {
    const [broker] = settingsOf({ broker: "Lab=WSS://ann:p%40s+s,=&%@Broker.test/mqtt?token=t" }).brokers;
    expect(broker).toMatchObject({ name: "Lab", url: "wss://broker.test:443/mqtt", host: "broker.test", port: 443 });
    expect(broker.credentials).toEqual({ username: "ann", password: "p@s+s,=&%", query: "?token=t" });
  });

  it("give each of several brokers only its own password", () => {
    const { brokers } = settingsOf(
      {},
      {
        SPECWIRE_BROKER: "a=mqtt://u:x,y@a.test, b=tcp://[::1] c=mqtt://c.test",
        SPECWIRE_BROKER_B_PASSWORD: "b",
        SPECWIRE_BROKER_PASSWORD: "any",
      },
    );
    expect(brokers.map(({ credentials }) => credentials.password)).toEqual(["x,y", "b", undefined]);
    expect(brokers[1]).toMatchObject({ url: "mqtt://[::1]:1883", host: "::1" });
  });

  it.each(["mqtt://ann:12/secret@host", "mqtt://ann:secret#@host", "ann:secret@host", "http://ann:secret@host"])(
    "refuse %s without repeating it",
    (broker) => expect(() => settingsOf({ broker })).toThrow(/^The URL of broker 1 (?!.*secret)/),
  );

  it("turn the toolset on with a broker, unless a list leaves out one that only the variable names", () => {
    const env = { SPECWIRE_BROKER: "mqtt://a.test" };
    expect(settingsOf({}).toolsets).not.toContain("broker");
    expect(settingsOf({}, env).toolsets).toEqual(["specs", "mqtt", "wire", "broker"]);
    expect(settingsOf({ toolsets: "specs" }, env).toolsets).toEqual(["specs"]);
    expect(settingsOf({ toolsets: "specs", broker: "mqtt://a.test" }).toolsets).toEqual(["specs", "broker"]);
  });

  it("allow publishing only within the filters", () => {
    const allowed = (allowPublish, topic) => mayPublish(settingsOf({ allowPublish }), topic);
    expect([allowed([], "a"), allowed("#", "$SYS/a"), allowed("a/+", "a/b/c"), allowed("a/#", "ab")]).not.toContain(
      true,
    );
    expect([allowed("a/#", "a"), allowed(["b", "a/+"], "a/b"), allowed("$x/#", "$x/a")]).not.toContain(false);
    expect(() => settingsOf({ allowPublish: "a#" })).toThrow("not the whole last level");
  });

  it("reach no broker but those named", () => {
    const settings = settingsOf({ broker: ["a=mqtt://a.test", "b=mqtt://b.test"] });
    expect(brokerNamed(settings, "B").host).toBe("b.test");
    expect(() => brokerNamed(settings)).toThrow("several brokers. Give one of these as `broker`: a, b.");
    expect(() => brokerNamed(settings, "mqtt://c.test")).toThrow("only the brokers that were named");
  });

  it.each([[[]], [["--ssh", "bench"]]])("are printed for a client without credentials (%j)", async (flags) => {
    const broker = ["--broker", "lab=wss://ann:secret@a.test/m?token=secret", "--allow-publish", "lab/#"];
    const { stdout, stderr } = await runCli(["config", "cursor", ...broker, "--broker-ca", "/ca.pem", ...flags]);
    expect(stdout).toMatch(/lab=wss:\/\/a.test:443\/m.*lab\/#.*ca\.pem/s);
    expect(stderr).toContain("SPECWIRE_BROKER_PASSWORD");
    expect(stdout + stderr).not.toMatch(/secret|ann\b/);
  });

  it("are repeated without credentials after a mistyped flag", async () => {
    const { stderr } = await runCli(["mqtt", "topics", "--brokr=wss://ann:se@cret@127.0.0.1/m?token=secret"]);
    expect(stderr).toContain("unknown option '--brokr=wss://127.0.0.1/m'");
  });

  it("need a token over HTTP", async () => {
    const { status, stderr } = await runCli(["serve", "--http", "--port", "0", "--broker", "mqtt://a.test"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("SPECWIRE_TOKEN")]);
  });
});

describeWith([needs.program("mosquitto"), needs.program("openssl")], "a stream to Mosquitto", () => {
  let mosquitto: Mosquitto;
  beforeAll(async () => {
    mosquitto = await startMosquitto({ listeners: ["mqtt", "mqtts", "mutual", "ws", "wss"] });
  });
  afterAll(() => mosquitto.stop());

  async function connack(url, options = {}) {
    const [broker] = settingsOf({ broker: url, ...options }).brokers;
    const stream = await openBrokerStream(broker);
    stream.write(CONNECT);
    const [answer] = await once(stream, "data").catch((error) => Promise.reject(connectionError(broker, error)));
    stream.destroy();
    return answer.toString("hex");
  }

  it.each(["mqtt", "mqtts", "mutual", "ws", "wss"])("carries bytes over %s", async (kind) => {
    const { ca, client } = mosquitto.certificates;
    const tls = /^(?:mqtt|ws)$/.test(kind) ? {} : { brokerCa: ca, brokerCert: client.cert, brokerKey: client.key };
    expect(await connack(mosquitto.urls[kind], tls)).toBe("20020000");
  });

  it("names the certificate and the remedy", async () => {
    const { urls, certificates } = mosquitto;
    const { ca, client, server } = certificates;
    for (const url of [urls.mqtts, urls.wss])
      await expect(connack(url)).rejects.toThrow(/"test server", issued by "test ca".*not trusted.*--broker-ca/);
    await expect(connack(urls.mqtts.replace(HOST, "localhost"), { brokerCa: ca })).rejects.toThrow(
      "is for IP Address:127.0.0.1, not for localhost",
    );
    await expect(connack(urls.mutual, { brokerCa: ca })).rejects.toThrow("client certificate");
    await expect(connack(urls.mutual, { brokerCert: client.cert, brokerKey: server.key })).rejects.toThrow("own key");
  });

  it("says what is wrong with a port", async () => {
    await expect(connack(`mqtt://${HOST}:${await freePort()}`)).rejects.toThrow("refused the TCP connection");
    await expect(connack(`mqtts://${HOST}:${mosquitto.port}`)).rejects.toThrow(/scheme fits the port|not speak TLS/);
  });
});
