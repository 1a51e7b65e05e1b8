import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { btsnoop, bytes, le } from "../../scripts/captures/files.ts";
import { HciLog } from "../../scripts/captures/hci-log.ts";
import { analyzeCapture } from "../../src/captures/analyze.ts";
import { fingerprint } from "../../src/documents/clean-text.ts";
import { uuidName } from "../../src/protocols/bluetooth/assigned-numbers/lookup.ts";
import { attError } from "../../src/protocols/bluetooth/att.ts";
import { CORRECTIONS } from "../../src/protocols/bluetooth/gatt/corrections.ts";
import { DEFINITIONS, SUPPLEMENT } from "../../src/protocols/bluetooth/gatt/definitions.ts";
import { refusalIn, valueFaults } from "../../src/protocols/bluetooth/gatt/faults.ts";
import { SERVICES, serviceError } from "../../src/protocols/bluetooth/gatt/services.ts";
import { ValuePattern } from "../../src/protocols/bluetooth/gatt/value-pattern.ts";
import { decodeGattValue, explainGattValue, knownCharacteristics } from "../../src/protocols/bluetooth/gatt/values.ts";
import { formatReference } from "../../src/protocols/reference.ts";
import { allPackets, analyzeHci, captureFile, troubles } from "../support/captures.ts";
import { describeWith, needs, SHARED } from "../support/requirements.ts";
import { runCli, tempDir } from "../support/specwire.ts";

const explain = (uuid, hex, options = {}) => explainGattValue(uuid, bytes(hex), options);
const NOON = "ea07 01 02 0c 00 00";

describe("a value", () => {
  it.each([
    ["2a98", "ffff", "Weight: 327.675 kg"],
    ["2a9d", "00 ffff", "Weight: measurement unsuccessful"],
    ["2a9d", "01 983a", "Weight: 150 lb"],
    ["2a21", "0000", "Measurement Interval: No periodic measurement"],
    ["2a08", "00000000000000", "Date Time: date not known, 00:00:00"],
    ["2a08", "0000 0c 18 000000", "Date Time: ????-12-24 00:00:00"],
    [
      "2a2b",
      `${NOON} 05 80 01`,
      "Date Time: 2026-01-02 12:00:00, Day of Week: Friday (0x05), Fractions256: 0.5 s, Adjust Reason: 0x01 (Manual Time Update)",
    ],
    ["2a0f", "ec 04", "Time Zone: -5 h, DST Offset: Daylight Time (+ 1h) (0x04)"],
    ["2aed", "e74f00", "Date: 2026-01-02"],
    ["2ae0", "9600 40", "Electric Current Value: 1.5 A, Sensing Duration: 1 s"],
    ["2ae8", "0000c03f", "Coefficient: 1.5"],
    ["2a63", "0001 6400 5a e010", "Instantaneous Power: 100 W, Maximum Angle: 90 °, Minimum Angle: 270 °"],
    [
      "2a18",
      `02 0700 ${NOON} 5fb0 11`,
      "Sequence Number: 7, Base Time: 2026-01-02 12:00:00, Glucose Concentration: 95 mg/dL, Type: Capillary Whole blood (0x01), Sample Location: Finger (0x01)",
    ],
    [
      "2aa7",
      "06 00 6400 0500 07 80 6500 0a00 02",
      "CGM Glucose Concentration: 100 mg/dL, Time Offset: 5 min, CGM Glucose Concentration: 101 mg/dL, Time Offset: 10 min, Status: 0x02 (Device battery low)",
    ],
    ["2bff", "05 4100 4200", 'UDI Label: "A", UDI Issuer: "B"'],
    [
      "2a50",
      "02 6b1d 4602 0100",
      "Vendor ID Source: USB Implementer's Forum (0x02), Vendor ID: 0x1D6B, Product ID: 0x0246, Product Version: 0x0001",
    ],
    [
      "2904",
      "0e fe 2f27 01 0000",
      "Format: sint16 (0x0E), Exponent: -2, Unit: 0x272F (Celsius temperature (degree Celsius)), Name Space: Bluetooth SIG, Description: 0x0000",
    ],
    ["2ad9", "05 c800", "Op Code: Set Target Power (0x05), Target Power: 200 W"],
    [
      "2ad9",
      "11 0000 6aff 28 33",
      "Op Code: Set Indoor Bike Simulation Parameters (0x11), Wind Speed: 0 m/s, Grade: -1.5 %, Crr: 0.004, Cw: 0.51 kg/m",
    ],
    [
      "2ad9",
      "80 05 01",
      "Op Code: Response Code (0x80), Request Op Code: Set Target Power (0x05), Result Code: Success (0x01)",
    ],
    ["2ada", "08 c800", "Op Code: Target Power Changed (0x08), Target Power: 200 W"],
    ["2a66", "04 5901", "Op Code: Set Crank Length (0x04), Crank Length: 172.5 mm"],
    [
      "2a55",
      "10 04 01 04 0c",
      "Op Code: Response Code (0x10), Request Op Code: Request Supported Sensor Locations (0x04), Response Code Value: Success (0x01), Sensor Location: Front Wheel (0x04), Sensor Location: Rear Wheel (0x0C)",
    ],
    ["2aac", "07 b400 3412", "Op Code: Set Patient High Alert Level (0x07), Alert Level: 180 mg/dL, E2E-CRC: 4660"],
    [
      "2a52",
      "01 03 01 2a00",
      "Op Code: Report stored records (0x01), Operator: Greater than or equal to (0x03), Filter Type: Sequence Number, or Time Offset in CGM (0x01), Minimum: 42",
    ],
    // Layouts of other editions and services.
    ["2ad9", "04 6400", "Op Code: Set Target Resistance Level (0x04), Target Resistance Level: 10"],
    ["2ad6", "0000 e803 0a00", "Minimum Resistance Level: 0, Maximum Resistance Level: 100, Minimum Increment: 1"],
    ["2acd", "2100 02", "Instantaneous Pace: 0.2 km/min"],
    ["2a47", "02", "Category ID Bit Mask: 0x02 (Email)"],
    [
      "2a52",
      "05 00 2a000000",
      "Op Code: Number of stored records response (0x05), Operator: Null (0x00), Number of Records: 42",
    ],
    [
      "2a52",
      "01 03 09 010203",
      "Op Code: Report stored records (0x01), Operator: Greater than or equal to (0x03), Operand: 09010203",
    ],
  ])("of %s, %s, is read without a fault", (uuid, hex, text) => {
    expect(explain(uuid, hex)).toMatchObject({ text, faults: [] });
  });

  it.each([
    ["2a19", "65", "Battery Level 101 is a reserved value (the range is 0 to 100 %).", "§3.28"],
    ["2a6f", "e02e", "Humidity 120 % is outside the range of 0 to 100 %.", "§3.124"],
    ["2a38", "07", "Body Sensor Location 7 is a reserved value.", "§3.36"],
    [
      "2a35",
      "10 7800 5000 ff07 1800",
      "Blood Pressure Measurement: Measurement Status has Pulse Rate Range Detection 0b11, a reserved value.",
      "§3.32",
    ],
    [
      "2a1c",
      "02 6e0100ff ea07 0d 02 000000",
      "Temperature Measurement: Time Stamp has Month 13, a reserved value (the range is 1 to 12).",
      "§3.71",
    ],
    ["2a37", "80 48 0102", "Heart Rate Measurement: Flags sets reserved bit 7.", "§3.116"],
    [
      "2a37",
      "01 48",
      "Heart Rate Measurement is too short: it ran out at offset 1, in Heart Rate: 2 bytes needed, 1 left.",
      "§3.116",
    ],
    ["2a19", "55 00", "Battery Level has 1 byte more than its layout has fields for.", "§3.28"],
  ])("of %s, %s, has one fault", (uuid, hex, text, section) => {
    const faults = explain(uuid, hex).faults.map((fault) => [fault.text, formatReference(fault.references[0])]);
    expect(faults).toEqual([[text, `GSS 2024-11-06, ${section}`]]);
  });

  it("that may be cut is held to its ranges, and not to its length", () => {
    expect(explain("2bed", "06 0100 55", { mayBeCut: true }).faults).toEqual([]);
    expect(explain("2bed", "06 0100 ff", { mayBeCut: true }).faults).toHaveLength(1);
  });

  it("that matches the pattern of a faultless one has no fault either", () => {
    let matched = 0;
    const smallBytes = fc.uint8Array({ minLength: 1, maxLength: 12, max: 3 });
    fc.assert(
      fc.property(fc.constantFrom(...DEFINITIONS.keys()), smallBytes, fc.nat(), fc.nat(255), (uuid, data, at, byte) => {
        const first = decodeGattValue(uuid, Buffer.from(data));
        const changed = Buffer.from(data.with(at % data.length, byte));
        if (valueFaults(first).length > 0 || refusalIn(first) || !new ValuePattern(first).matches(changed, 0)) return;
        const second = decodeGattValue(uuid, changed);
        expect([valueFaults(second), refusalIn(second)]).toEqual([[], undefined]);
        matched++;
      }),
      { seed: 16, numRuns: 20_000 },
    );
    expect(matched).toBeGreaterThan(500);
  });

  it("of any bytes has a citation and printable text for each field", () => {
    fc.assert(
      fc.property(fc.constantFrom(...knownCharacteristics()), fc.uint8Array({ maxLength: 30 }), (uuid, value) => {
        const { fields, faults } = explainGattValue(uuid.toString(16), value);
        expect(fields.filter(({ reference }) => !reference?.document)).toEqual([]);
        expect([...fields.map(({ meaning = "" }) => meaning), ...faults.map(({ text }) => text)].join()).not.toMatch(
          /undefined|NaN \w/,
        );
      }),
      { seed: 16, numRuns: 3000 },
    );
  });
});

it("ATT's codes from 0xE0 on belong to the profiles and services", () => {
  expect([0xdf, 0xe0, 0xfb, 0xfc].map((code) => attError(code).name)).toEqual([
    "Reserved for future use",
    "Common Profile and Service Error Code",
    "Common Profile and Service Error Code",
    "Write Request Rejected",
  ]);
});

describe("in a capture", () => {
  /** The peer's characteristic has its value at handle 3. */
  const discovered = (uuid) =>
    new HciLog().leConnected().send(4, "08 0100 ffff 0328").receive(4, "09 07 0200 1a 0300", le(uuid));
  const troublesOf = async (log) => troubles(await analyzeHci(log));
  /** Indoor Bike Data with every field is 29 bytes long. */
  const BIKE = 0x2ad2;
  const bikeData = (length) => bytes("fe1f", Buffer.alloc(length - 2));

  it("a faulty value is one warning, however often it comes", async () => {
    const log = discovered(0x2a19).receive(4, "1b 0300 65").receive(4, "1b 0300 66").receive(4, "1b 0300 64");
    expect(await troublesOf(log)).toEqual([expect.stringMatching(/^warning 4: Battery Level 101 is a reserved value/)]);
  });

  it("a stream of good values is counted as values, and does not hide a faulty one", async () => {
    const log = discovered(0x2a37).receive(4, "1b 0300 00 48").receive(4, "1b 0300 00 49").receive(4, "1b 0300 01 49");
    const analysis = await analyzeHci(log);
    expect(analysis.protocols.GATT).toBe(4);
    expect(troubles(analysis)).toEqual([expect.stringMatching(/^warning 6: Heart Rate Measurement is too short/)]);
  });

  it("a short value is a warning, also at 19 bytes and in a write of 20", async () => {
    for (const log of [
      discovered(BIKE).receive(4, "1b 0300", bikeData(19)),
      discovered(BIKE).send(4, "52 0300", bikeData(20)),
    ])
      expect(await troublesOf(log)).toEqual([expect.stringMatching(/^warning 4: Indoor Bike Data is too short/)]);
  });

  it.each([
    ["a notification that fills the default MTU", (log) => log.receive(4, "1b 0300", bikeData(20))],
    [
      "one that fills an agreed MTU",
      (log) => log.send(4, "02 1a00").receive(4, "03 1a00").receive(4, "1b 0300", bikeData(23)),
    ],
    [
      "a long read",
      (log) => log.send(4, "0a 0300").receive(4, "0b", bikeData(22)).send(4, "0c 0300 1600").receive(4, "0d ffffff"),
    ],
    [
      "a value after Service Changed",
      (log) =>
        log
          .send(4, "04 0900 0900")
          .receive(4, "05 01 0900 052a")
          .receive(4, "1d 0900 0100 0800")
          .send(4, "1e")
          .receive(4, "1b 0300 ff"),
    ],
  ])("%s is no fault", async (_, send) => {
    expect(await troublesOf(send(discovered(BIKE)))).toEqual([]);
  });

  it("a value that the snap length cut is no fault", async () => {
    const log = discovered(0x2a37).receive(4, "1b 0300 01 4800");
    const whole = log.frames.at(-1).data.length;
    log.frames.at(-1).data = log.frames.at(-1).data.subarray(0, -1);
    const file = btsnoop(log.frames);
    // A record's header has 24 bytes, and begins with the original length.
    file.writeUInt32BE(whole, file.length - (whole - 1) - 24);
    expect(troubles(await analyzeCapture(captureFile(file))).filter((line) => line.includes("Heart Rate"))).toEqual([]);
  });

  it("an application error has its service's name only where the characteristic tells the service", () => {
    expect(serviceError(0x2b86, 0x80)).toMatchObject({ name: "Lock Denied", reference: { document: "CSIS" } });
    expect(serviceError(0x2bc3, 0x80)?.name).toBe("Mute Disabled");
    expect([serviceError(0x2a6e, 0x80), serviceError(0x2a52, 0x80)]).toEqual([undefined, undefined]);
  });

  it("a control point's refusal is an error, and an empty store is not", async () => {
    const refused = discovered(0x2ad9)
      .send(4, "12 0300 05 c800")
      .receive(4, "13")
      .receive(4, "1d 0300 80 05 05")
      .send(4, "1e");
    expect(await troublesOf(refused)).toEqual([
      "error 6: C0:FF:EE:00:00:01 refused Set Target Power on the Fitness Machine Control Point: Control Not Permitted (0x05).",
    ]);
    expect(await troublesOf(discovered(0x2a52).receive(4, "1d 0300 06 00 01 06").send(4, "1e"))).toEqual([]);
  });

  it("a vendor's characteristic is read by its Presentation Format", async () => {
    const log = discovered(0xabcd).send(4, "04 0400 0500").receive(4, "05 01 0400 0229 0500 0429");
    log.send(4, "0a 0500").receive(4, "0b 0e fe 2f27 01 0000").receive(4, "1b 0300 f6fd").receive(4, "1b 0300 f6");
    const [fitting, short] = (await allPackets(captureFile(btsnoop(log.frames)))).slice(-2);
    expect(fitting.summary).toContain("Presented Value: -5.22 degree Celsius");
    expect(short.protocols).not.toContain("GATT");
    expect(await troublesOf(log)).toEqual([]);
  });
});

describe("the definitions", () => {
  it("have a layout for each of the Supplement's characteristics", () => {
    const decoded = SUPPLEMENT.characteristics.filter(({ uuid }) =>
      DEFINITIONS.get(Number(uuid))().fields.some(({ type }) => type !== "opaque"),
    );
    expect([decoded.length, SUPPLEMENT.characteristics.length]).toEqual([260, 261]);
  });

  it("have only corrections that still find their field", () => {
    const lost = Object.entries(CORRECTIONS).flatMap(([name, { edits = {}, alternatives = [] }]) => {
      const { uuid, fields } = SUPPLEMENT.characteristics.find((entry) => entry.name === name);
      const missingFrom = (list, keys) =>
        keys.filter((key) => !list.some((field) => [field.name, `${field.name} (${field.unit})`].includes(key)));
      const corrected = DEFINITIONS.get(Number(uuid))().fields;
      return [
        ...missingFrom(fields, Object.keys(edits)),
        ...missingFrom(corrected, alternatives.flatMap(Object.keys)),
      ].map((key) => `${name}: ${key}`);
    });
    expect(lost).toEqual([]);
  });

  it("have only conditions on earlier fields", () => {
    for (const definition of DEFINITIONS.values()) {
      const { fields } = definition();
      for (const [index, { when = [] }] of fields.entries())
        for (const { field } of when) expect(fields.slice(0, index).map(({ name }) => name)).toContain(field);
    }
  });

  it("hold names, and no sentence of the Supplement", () => {
    const texts = JSON.stringify(SUPPLEMENT).match(/"[^"]*"/g);
    expect(texts.filter((text) => text.split(" ").length > 10 || /\."$|^"(?:The|A|This) /.test(text))).toEqual([]);
  });
});

describeWith([needs.shared, needs.program("pdftotext")], "beside the documents", () => {
  const corpus = (file) => join(SHARED, "corpus", file);

  it("the script makes the committed layouts", () => {
    const output = join(tempDir(), "supplement.json");
    execFileSync(process.execPath, [
      "--import",
      "tsx",
      "scripts/gatt-supplement.ts",
      corpus("bluetooth/GATT_Specification_Supplement.pdf"),
      output,
    ]);
    expect(JSON.parse(readFileSync(output, "utf8"))).toEqual(SUPPLEMENT);
  });

  it.each([
    ["HRS", "bluetooth/HRS_SPEC_V10.pdf"],
    ["CSCS", "bluetooth/CSCS_SPEC_V10.pdf"],
    ["FTMS", "bluetooth/FTMS_v1.0.pdf"],
    ["GLS", "more/GLS_SPEC_V10.pdf"],
    ["HTS", "more/HTS V10.pdf"],
    ["HIDS", "more/HIDS_SPEC_V10.pdf"],
    ["DIS", "more/DIS_SPEC_V11r00.pdf"],
  ])("%s names the characteristics and error codes that are listed for it", (document, file) => {
    const text = fingerprint(execFileSync("pdftotext", ["-raw", corpus(file), "-"], { encoding: "utf8" }));
    const { characteristics, errors } = SERVICES.find(({ reference }) => reference.document === document);
    const names = [...characteristics.map((uuid) => uuidName(uuid)), ...Object.values(errors)];
    expect(names.filter((name) => !text.includes(fingerprint(name)))).toEqual([]);
  });

  it("one lookup quotes a service of the library, and knows the others", async () => {
    const { stdout } = await runCli([
      "lookup",
      "SC Control Point",
      "--specs",
      corpus("bluetooth/CSCS_SPEC_V10.pdf"),
      "--no-semantic",
    ]);
    expect(stdout).toMatch(/0x2A55[^$]*GSS 2024-11-06, §3\.199[^$]*\| Cumulative Value \| uint32 \| Op Code = 0x01 \|/);
    expect(stdout).toMatch(
      /## CSCS 1\.0, §3\.4,[^$]*## CSCS 1\.0, §1\.6, p\. \d+: error codes[^$]*0x81[^$]*## RSCS 1\.0 \(built in\)/,
    );
  });
});

it("a discovered service is named only by a number that is assigned to a service", async () => {
  const log = new HciLog().leConnected().send(4, "10 0100 ffff 0028");
  log.receive(4, "11 06", "0100 0400 0f18", "0500 0800 002c", "0900 0c00 f0ff");
  const { summary } = (await allPackets(captureFile(btsnoop(log.frames)))).at(-1);
  expect(summary.match(/Service: .*?(?=, Handle|$)/g)).toEqual([
    "Service: 0x180F (Battery Service)",
    "Service: 0x2C00",
    expect.stringMatching(/^Service: 0xFFF0 \(A vendor's own, or /),
  ]);
});
