import { contents, type Element, figure, heading, list, pageBreak, paragraph, table } from "./elements.ts";

export type LanternVersion = "1.0" | "1.1";

export const LANTERN_DATES: Record<LanternVersion, string> = { "1.0": "2025-03-10", "1.1": "2026-06-01" };

/** Everything in which the two versions differ, apart from the revision history. */
const EDITIONS = {
  "1.0": {
    hasFade: false,
    thermalSection: "4.2",
    overheatCelsius: 75,
    warningLevel: "should",
    linkLossRule: "The lamp shall not change its brightness because a connection has ended",
  },
  "1.1": {
    hasFade: true,
    thermalSection: "4.3",
    overheatCelsius: 70,
    warningLevel: "shall",
    linkLossRule: "When the connection to a Client is lost, the lamp shall keep its current brightness",
  },
} as const;

type Edition = (typeof EDITIONS)[LanternVersion];

/** The text of the fictional Lantern Service, after its cover. */
export function lanternContent(version: LanternVersion): Element[] {
  const edition = EDITIONS[version];
  return [
    contents,
    pageBreak,
    ...introduction(),
    ...service(),
    ...characteristics(edition),
    ...behavior(edition),
    ...backMatter(version),
  ];
}

const introduction = (): Element[] => [
  heading("1", "Introduction"),
  paragraph(
    "The Lantern Service lets a Client, such as a phone, switch and dim a portable lamp and watch its temperature. The lamp is the Server. Both the service and the lamp are imaginary.",
  ),
  heading("1.1", "Language"),
  paragraph(
    'In this document "shall" states a requirement, "should" states a recommendation, and "may" grants a permission. A note explains a rule and adds none of its own.',
  ),
  heading("1.2", "Byte order"),
  paragraph("Every field that is longer than one octet shall be sent with its least significant octet first."),
];

const service = (): Element[] => [
  heading("2", "Service"),
  heading("2.1", "Declaration"),
  paragraph(
    "A lamp shall expose exactly one instance of the Lantern Service, as a primary service. The service UUID shall be 7A1E0000-4C61-6E74-8572-6E2044656D6F. The lamp should include this UUID in its advertising data, unless its battery is too weak to light it.",
  ),
  heading("2.2", "Security"),
  paragraph(
    "The Server shall accept writes only over an encrypted link. It may allow Brightness to be read without encryption, except while the lamp is being paired.",
  ),
  heading("2.3", "Error codes"),
  paragraph(
    "The Server rejects a write with one of the error codes in Table 2.1. If more than one applies, it shall send the lowest.",
  ),
  table({
    widths: [3, 1.4, 6],
    header: ["Name", "Code", "Description"],
    rows: [
      ["Opcode Not Supported", "0x80", "The opcode is reserved, or names a procedure that this lamp lacks."],
      ["Lamp Too Hot", "0x81", "The request would raise the brightness while the lamp is in the Overheated state."],
      ["Value Out Of Range", "0x82", "A parameter lies outside the range that its procedure allows."],
      ["Battery Too Low", "0x83", "The battery cannot sustain the requested brightness for one minute."],
    ],
    caption: "Table 2.1: Error codes of the Lantern Service",
  }),
];

const characteristics = ({ hasFade, thermalSection }: Edition): Element[] => [
  heading("3", "Characteristics"),
  paragraph("Table 3.1 lists the characteristics. The Server shall expose at most one instance of each."),
  table({
    widths: [3, 2, 2.5, 2.5],
    header: ["Characteristic", "Requirement", "Properties", "Security"],
    rows: [
      ["Brightness", "M", "Read, Notify", "See Section 2.2"],
      ["Lantern Control Point", "M", "Write, Indicate", { text: "Encryption required", rowSpan: 3 }],
      ["Lamp Temperature", "C.1", "Read, Notify"],
      ["Light Color", "C.2", "Read"],
    ],
    caption: "Table 3.1: Lantern Service characteristics",
    notes: [
      "C.1: Mandatory if the lamp can draw more than 2 watts, otherwise optional.",
      "C.2: Mandatory if the Set Color procedure is supported, otherwise excluded.",
    ],
  }),
  heading("3.1", "Brightness"),
  heading("3.1.1", "Format"),
  paragraph(
    "Brightness is one octet that gives the light output as a percentage, from 0x00 (off) to 0x64 (full). Higher values are reserved for future use.",
  ),
  heading("3.1.2", "Notifications"),
  paragraph(
    "If notifications are enabled, the Server shall notify Brightness whenever it changes, except when the same Client caused the change through the control point (see Section 3.2). The Server should send no more than four notifications a second.",
  ),
  heading("3.2", "Lantern Control Point"),
  paragraph(
    "A Client starts a procedure by writing an opcode and its parameter to the Lantern Control Point. The Client shall enable indications before its first write.",
  ),
  heading("3.2.1", "Opcodes"),
  paragraph("Table 3.2 defines the opcodes. The Server shall ignore any octets that follow the parameter."),
  table({
    widths: [1.5, 2.2, 2, 5],
    header: ["Opcode", "Procedure", "Requirement", "Parameter"],
    rows: [
      ["0x01", "Light", "M", "None. The lamp returns to its last brightness above zero."],
      ["0x02", "Extinguish", "M", "None."],
      ["0x03", "Set Brightness", "M", "The new brightness (1 octet), as defined in Section 3.1.1."],
      ["0x04", "Set Color", "O", "The color temperature in kelvins (2 octets), from 1800 to 6500."],
      ...(hasFade
        ? [["0x05", "Fade", "O", "The target brightness (1 octet), then the duration in seconds (1 octet)."]]
        : []),
      ["0x20", "Response", "M", "The opcode of the completed request (1 octet). Sent only by the Server."],
      ["Others", { text: "Reserved for future use", colSpan: 3 }],
    ],
    caption: "Table 3.2: Lantern Control Point opcodes",
  }),
  heading("3.2.2", "Procedure flow"),
  paragraph(
    "The Server shall either reject the write with an error code from Table 2.1, or accept it and indicate the Response opcode once the light has changed. Figure 3.1 shows a procedure that succeeds.",
  ),
  figure({
    actors: ["Client", "Lamp"],
    messages: [
      { from: 0, to: 1, label: "Write Request (Set Brightness, 0x32)" },
      { from: 1, to: 0, label: "Write Response" },
      { from: 1, to: 1, label: "Dim to 50 percent" },
      { from: 1, to: 0, label: "Indication (Response, 0x03)" },
      { from: 0, to: 1, label: "Confirmation" },
    ],
    caption: "Figure 3.1: Setting the brightness",
  }),
  heading("3.2.3", "Procedure timeout"),
  paragraph(
    "If no indication arrives within 5 seconds of the Write Response, the Client shall treat the procedure as failed. It may try once more, but should first read Brightness to learn whether the light changed.",
  ),
  heading("3.3", "Lamp Temperature"),
  paragraph(
    `Lamp Temperature is one signed octet that gives the temperature of the light source in degrees Celsius. The value 0x7F means that the sensor has failed. Section ${thermalSection} defines when it is notified.`,
  ),
  heading("3.4", "Light Color"),
  paragraph(
    "Light Color is two octets that give the color temperature in kelvins. A lamp that cannot produce a requested color shall use the nearest one that it can, and shall report that value.",
  ),
];

const fading = (): Element[] => [
  heading("4.2", "Fading"),
  paragraph(
    "During the Fade procedure the lamp shall move steadily from its current brightness to the target. It shall indicate the Response opcode when the fade begins, not when it ends. Any later procedure shall cancel the fade, except Set Color.",
  ),
];

const behavior = ({ hasFade, thermalSection, overheatCelsius, warningLevel, linkLossRule }: Edition): Element[] => [
  heading("4", "Lamp behavior"),
  heading("4.1", "Power-up"),
  paragraph(
    "When power is applied, the lamp shall stay dark until it is lit by a Client or by its own switch. As an exception, a lamp that is sold as an emergency light may light itself at once.",
  ),
  ...(hasFade ? fading() : []),
  heading(thermalSection, "Thermal protection"),
  heading(`${thermalSection}.1`, "Overheating"),
  paragraph(
    `The lamp overheats when its light source stays above ${overheatCelsius} degrees Celsius for 3 seconds, or when its sensor fails. It then enters the Overheated state, in which:`,
  ),
  list(
    "The lamp shall reduce its brightness to 20 percent or less within 1 second.",
    `The Server ${warningLevel} notify Lamp Temperature to every Client that has enabled notifications.`,
    "The Server shall reject any request that would raise the brightness with the error code Lamp Too Hot (0x81).",
    "The lamp may blink twice to warn its user, unless it is dark.",
  ),
  paragraph("If the temperature reaches 90 degrees Celsius, the lamp shall switch its light off."),
  paragraph("Note: Extinguish never raises the brightness, so it still succeeds in the Overheated state."),
  heading(`${thermalSection}.2`, "Recovery"),
  paragraph(
    "The lamp shall leave the Overheated state after 30 seconds below 55 degrees Celsius. It shall not restore its earlier brightness by itself. A Client should wait for a notification of Lamp Temperature rather than repeat a rejected request.",
  ),
  heading(hasFade ? "4.4" : "4.3", "Link loss"),
  paragraph(
    `${linkLossRule}, unless Section ${thermalSection} requires it to dim. It should start advertising again within 2 seconds.`,
  ),
];

const backMatter = (version: LanternVersion): Element[] => [
  heading("5", "Acronyms and abbreviations"),
  table({
    widths: [1, 3],
    header: ["Acronym", "Meaning"],
    rows: [
      ["C", "Conditional"],
      ["LCP", "Lantern Control Point"],
      ["LNTS", "Lantern Service"],
      ["M", "Mandatory"],
      ["O", "Optional"],
      ["UUID", "Universally Unique Identifier"],
    ],
    caption: "Table 5.1: Acronyms and abbreviations",
  }),
  heading("6", "Revision history"),
  table({
    widths: [1, 1.4, 5],
    header: ["Version", "Date", "Changes"],
    rows: [
      ["v1.0", LANTERN_DATES["1.0"], "First edition."],
      ...(version === "1.1" ? [["v1.1", LANTERN_DATES["1.1"], "Added fading. Tightened thermal protection."]] : []),
    ],
    caption: "Table 6.1: Revision history",
  }),
];
