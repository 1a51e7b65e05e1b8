/** The check of snapshots and captures, which needs no radio. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { btsnoop } from "../../scripts/captures/files.ts";
import { HciLog } from "../../scripts/captures/hci-log.ts";
import { joinAdvertising, splitAdvertising } from "../../src/protocols/bluetooth/advertising.ts";
import { PROPERTIES, propertiesIn } from "../../src/protocols/bluetooth/gatt/properties.ts";
import { compareTables } from "../../src/services/radio/compare-tables.ts";
import { conditionIn, decide } from "../../src/standards/bluetooth/service-specs/conditions.ts";
import { radioCalls } from "../support/radio/client.ts";
import { FAULTS, failuresIn, SERVICE_DOCUMENTS, SOUND, snapshotOf } from "../support/radio/seeded-faults.ts";
import { describeWith, needs, SHARED } from "../support/requirements.ts";
import { runCli, startServer, tempDir } from "../support/specwire.ts";

const ATT = 4;
const VENDOR = "7a1e1000-4c61-6e74-8572-6e2044656d6f";
const KETTLE = `# Kettle Service

Version 1.0

## 1 Declaration

The service UUID shall be ${VENDOR.toUpperCase()}.

## 2 Characteristics

| Characteristic Name | Requirement | Mandatory Properties | Optional Properties | Security Permissions |
|-|-|-|-|-|
| Temperature | M | Read | LE: Notify * | None |
| Humidity | C.1 | Read | None | Encryption required |
| Pressure | C.2 | Read or Notify | | None |
| Alert Level | O | Write, as Section 3 allows | | None |
| Whistle Pitch | M | Read | | None |

C.1: Optional if the Pressure characteristic is included; otherwise excluded.

C.2: Mandatory if the kettle has a lid, otherwise optional.

Properties not listed as Mandatory or Optional are excluded.
`;

const files = tempDir({ "specs/kettle.md": KETTLE });
const cache = ["--no-semantic", "--cache-dir", tempDir()];
const ownLibrary = ["--specs", join(files, "specs"), ...cache];
let written = 0;

function file(content, extension = "json") {
  const path = join(files, `${written++}.${extension}`);
  writeFileSync(path, Buffer.isBuffer(content) || typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

async function checker(library) {
  const server = await startServer(["--toolsets", "specs,ble", ...library]);
  await server.call("refresh_index");
  return radioCalls(server);
}

const temperature = { uuid: "2a6e", properties: ["read"], value: "3408", descriptors: [] };
const kettle = (...characteristics) => ({ services: [{ uuid: VENDOR, characteristics }] });
const verdictOn = ({ results }, subject) => results.find((result) => subject.test(result.subject))?.verdict;

describe("against a vendor's own specification", () => {
  let server = null;
  beforeAll(async () => {
    server = await checker(ownLibrary);
  });
  const check = (content) => server.bt("ble_check", { snapshot: file(content) });

  it("quotes the row that a device breaks", async () => {
    expect(failuresIn(await check(kettle({ ...temperature, properties: ["read", "write"] })))).toMatchObject([
      {
        text: expect.stringContaining("Excluded: write"),
        clause: expect.stringContaining("§2"),
        quote: expect.stringContaining("| Temperature | M |"),
      },
    ]);
  });

  it("decides a condition that the device shows, and security that a read shows", async () => {
    const report = await check({
      ...kettle(temperature, { uuid: "2a6f", properties: ["read"], value: "0000" }),
      paired: false,
    });
    expect(failuresIn(report).map(({ subject }) => subject)).toEqual([
      "Humidity (2a6f): presence",
      "Humidity (2a6f): security",
    ]);
  });

  it("accuses nobody of what it cannot read or see", async () => {
    const report = await check(
      kettle({ uuid: "2a6e", properties: ["read", "notify"] }, { uuid: "2a06", properties: ["read"] }),
    );
    expect(failuresIn(report)).toEqual([]);
    for (const subject of [/Pressure.*presence/, /Alert Level.*properties/, /Whistle/, /2a6e.*2902/, /2a6e.*value/])
      expect(verdictOn(report, subject), subject.source).toBe("not checked");
    const hidden = await check([{ uuid: VENDOR, incomplete: "It is hidden." }]);
    expect(verdictOn(hidden, /Temperature.*presence/)).toBe("not checked");
  });

  it("takes a notification that fills the MTU as perhaps cut", async () => {
    const table = (mtu) => ({
      mtu,
      services: [
        {
          uuid: "180d",
          characteristics: [{ uuid: "2a37", properties: ["notify"], notified: [`114800${"00".repeat(17)}`] }],
        },
      ],
    });
    expect([verdictOn(await check(table(23)), /value/), verdictOn(await check(table(100)), /value/)]).toEqual([
      "pass",
      "fail",
    ]);
  });

  it.each([
    ["020107", /Flags/],
    ["02010605094142", /Format/],
    ["03194103", /Appearance/],
  ])("finds the fault in the advertising data %s", async (advertising, subject) => {
    const services = [{ uuid: "1800", characteristics: [{ uuid: "2a01", properties: ["read"], value: "0000" }] }];
    expect(failuresIn(await check({ advertising, services }))).toMatchObject([
      { subject: expect.stringMatching(subject) },
    ]);
  });

  it("reads a snapshot as people save and type it", async () => {
    const typed = [
      {
        uuid: `{${VENDOR.toUpperCase()}}`,
        characteristics: [{ uuid: "0x2A6E", properties: ["Read"], value: "0x34 08", descriptors: [] }],
      },
    ];
    const expected = (await check(kettle(temperature))).results;
    for (const encoding of ["utf8", "utf16le"])
      expect(
        (await check(Buffer.from(`\ufeff${JSON.stringify(typed, null, 1).replaceAll("\n", "\r\n")}`, encoding)))
          .results,
      ).toEqual(expected);
  });

  it.each([
    ["password=hunter2", /it is not JSON\. bt_ble_dump saves one\.$/],
    [{ format: "specwire-gatt-snapshot", version: 2, services: [] }, /Upgrade specwire/],
    [{ format: "specwire-gatt-snapshot", version: "1", services: [] }, /not the number 1\..*no quotation marks/],
    [kettle({ ...temperature, value: "345" }), /services\[0\]\.characteristics\[0\]\.value: "345" is not hex/],
    [kettle({ ...temperature, properties: ["shout"] }), /"shout" is not one of broadcast, read/],
  ])("refuses %j with the reason", async (content, reason) => {
    expect(await server.fails("ble_check", { snapshot: file(content) })).toMatch(reason);
  });

  it("misses a characteristic in a capture only if the discovery was complete", async () => {
    const uuid = Buffer.from(VENDOR.replaceAll("-", ""), "hex").reverse().toString("hex");
    const log = new HciLog().leConnected();
    log.send(ATT, "10 0100 ffff 0028").receive(ATT, `11 14 0100 0500 ${uuid}`);
    log.send(ATT, "08 0100 0500 0328").receive(ATT, "09 07 0200 0a 0300 6d2a");
    const begun = await server.bt("ble_check", { capture: file(btsnoop(log.frames), "btsnoop") });
    log.send(ATT, "08 0300 0500 0328").receive(ATT, "01 08 0300 0a");
    const whole = await server.bt("ble_check", { capture: file(btsnoop(log.frames), "btsnoop") });
    expect([begun, whole].map((report) => verdictOn(report, /Temperature.*presence/))).toEqual(["not checked", "fail"]);
    expect(verdictOn(begun, /Pressure.*properties/)).toBe("fail");
  });

  it("judges no value of which a capture has only a part", async () => {
    const verdictAfter = async (read) => {
      const log = new HciLog().leConnected();
      log.send(ATT, "10 0100 ffff 0028").receive(ATT, "11 06 0100 0300 1a18");
      log.send(ATT, "08 0100 0300 0328").receive(ATT, "09 07 0200 02 0300 6d2a");
      read(log);
      return verdictOn(await server.bt("ble_check", { capture: file(btsnoop(log.frames), "btsnoop") }), /2a6d.*value/);
    };
    const cut = (log) => {
      const frame = log.send(ATT, "0a 0300").receive(ATT, "0b 10000000").frames.at(-1);
      Object.assign(frame, { length: frame.data.length, data: frame.data.subarray(0, -2) });
    };
    expect(await verdictAfter((log) => log.send(ATT, "0a 0300").receive(ATT, "0b 1000"))).toBe("fail");
    expect(await verdictAfter((log) => log.send(ATT, "0c 0300 0200").receive(ATT, "0d 0000"))).toBe("not checked");
    expect(await verdictAfter(cut)).toBe("not checked");
  });

  it("exits with 2 on a failure, with 1 if no specification fits, and writes JUnit XML", async () => {
    const junit = join(files, "report.xml");
    const run = (content, ...flags) => runCli(["ble", "check", file(content), ...ownLibrary, ...flags]);
    const [sound, faulty, unknown] = [
      await run(kettle(temperature)),
      await run(kettle(), "--junit", junit),
      await run([{ uuid: "180f" }]),
    ];
    expect([sound.status, faulty.status, unknown.status]).toEqual([0, 2, 1]);
    expect(faulty.stdout).toMatch(/FAIL +Temperature \(2a6e\): presence/);
    expect(readFileSync(junit, "utf8")).toMatch(/failures="1".*<failure message="It is mandatory, and absent.">/s);
  });

  it("refuses a JUnit file that it cannot write before it checks, and leaves none if the check fails to run", async () => {
    const [taken, unused] = [file("earlier"), join(files, "unused.xml")];
    const run = (target, junit) => runCli(["ble", "check", target, ...ownLibrary, "--junit", junit]);
    const refused = { status: 1, stdout: "", stderr: expect.stringContaining("add --overwrite") };
    expect(await run(file(kettle()), taken)).toMatchObject(refused);
    expect((await run(join(files, "absent.json"), unused)).status).toBe(1);
    expect([readFileSync(taken, "utf8"), existsSync(unused)]).toEqual([expect.stringContaining("earlier"), false]);
  });

  it("keeps a snapshot's words on their line, and gives no attribute the name of another kind", async () => {
    const services = ["2c00", "fff0", "1111"].map((uuid) => ({ uuid, incomplete: "Cut\r\n  FAIL  here" }));
    const { stdout } = await runCli(["ble", "check", file(services), ...ownLibrary]);
    expect(stdout).toContain("Cut FAIL here");
    expect(stdout).toMatch(/^2c00\n.*^A vendor's own, or Public Key .*\(fff0\)\n.*^1111\n/ms);
  });
});

describeWith([needs.shared], "against the real specifications", () => {
  let server = null;
  beforeAll(async () => {
    server = await checker([...SERVICE_DOCUMENTS.flatMap((name) => ["--specs", join(SHARED, name)]), ...cache]);
  });
  const check = (services, advertising) =>
    server.bt("ble_check", { snapshot: file(snapshotOf(services, advertising)) });

  it("passes the sound services, even where a table contradicts its document", async () => {
    const report = await check(Object.values(SOUND));
    expect(failuresIn(report)).toEqual([]);
    expect(report.specifications).toHaveLength(SERVICE_DOCUMENTS.length);
    expect(verdictOn(report, /Boot Mouse.*properties/)).toBe("not checked");
  });

  it.each(FAULTS)("$name", async ({ service, advertising, subject, clause }) => {
    expect(failuresIn(await check([service], advertising))).toMatchObject([
      { subject: expect.stringMatching(subject), clause: expect.stringMatching(clause) },
    ]);
  });
});

it("tells new firmware from values that change as a device runs", () => {
  const level = (properties, value) => ({ uuid: "2a19", properties, value });
  const before = {
    services: [
      { uuid: "180f", characteristics: [level(["read"], "55"), level(["read"], "55")] },
      { uuid: "1812", characteristics: [temperature] },
    ],
  };
  const after = {
    services: [
      { uuid: "180f", characteristics: [level(["read", "notify"], "54")] },
      { uuid: "1812", characteristics: [], incomplete: "Hidden." },
      { uuid: VENDOR, characteristics: [] },
    ],
  };
  expect(compareTables(before, after)).toMatchObject({
    differences: [
      { change: "added", attribute: VENDOR },
      { change: "removed", attribute: expect.stringMatching(/2a19\) #2$/) },
      { change: "properties", now: "notify, read" },
    ],
    changed_values: [{ was: "55 (Battery Level: 85 %)" }],
    not_compared: [expect.stringContaining("1812")],
  });
});

it("names no attribute after a number that is assigned to another kind", () => {
  const service = (uuid, ...uuids) => ({ uuid, characteristics: uuids.map((uuid) => ({ uuid, properties: [] })) });
  const after = { services: [service("180f", "fff1", "2a19"), service("2c00")] };
  const { differences } = compareTables({ services: [service("180f")] }, after);
  expect(differences.map(({ attribute }) => attribute)).toEqual([
    "2c00",
    "Battery Service (180f) > fff1",
    "Battery Service (180f) > Battery Level (2a19)",
  ]);
});

describe("the parsers", () => {
  const holds = (...property) => fc.assert(fc.property(...property), { seed: 1 });

  it("read any list of properties", () =>
    holds(fc.subarray([...PROPERTIES]), fc.constantFrom(", ", "/", " and "), (properties, separator) => {
      const cell = properties.map((name) => name.replaceAll("-", " ").toUpperCase()).join(separator);
      expect(propertiesIn(cell).properties.toSorted()).toEqual(properties.toSorted());
    }));

  it("decide a condition only as every reading of its unknown terms would", () =>
    holds(
      fc.array(fc.constantFrom(true, false, undefined), { minLength: 1, maxLength: 4 }),
      fc.constantFrom("or", "and"),
      (truths, word) => {
        const clause = truths.map((_, index) => `the Mode ${index} feature is supported`).join(` ${word} `);
        const conditions = [conditionIn(`Mandatory if ${clause}, otherwise excluded.`, {})];
        const { statuses } = decide({ conditions }, (term) => truths[Number(term.at(-1))]);
        const readings = [true, false].map((guess) =>
          truths[word === "or" ? "some" : "every"]((truth) => truth ?? guess),
        );
        expect(statuses).toEqual([...new Set(readings.map((isMet) => (isMet ? "mandatory" : "excluded")))]);
      },
    ));

  it("split advertising data into the whole structures with which it begins", () =>
    holds(fc.uint8Array({ max: 6, maxLength: 40 }), (bytes) => {
      const joined = joinAdvertising(splitAdvertising(Buffer.from(bytes)));
      expect(joined).toEqual(Buffer.from(bytes.subarray(0, joined.length)));
      const next = bytes[joined.length] ?? 0;
      expect(next === 0 || joined.length + next >= bytes.length).toBe(true);
    }));
});
