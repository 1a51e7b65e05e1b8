/** The Attribute Protocol. */
import { fieldKeys, hex } from "../field.ts";
import { Layer, type Layout, type PacketType, type Step } from "../layer.ts";
import { bytes, choice, fieldType, hexNumber, MINOR, REST, sized, uint, untilEnd, when } from "../layout.ts";
import type { ErrorMeaning } from "../reference.ts";
import { anyUuid, SERVICE_UUID, uuid } from "./common-fields.ts";
import { inAtt, inProfileErrors } from "./references.ts";

/** On LE. No bearer has less. */
export const DEFAULT_MTU = 23;

export const ATT_FIELD = fieldKeys({
  handle: "Handle",
  value: "Value",
  offset: "Offset",
  type: "Type",
  uuid: "UUID",
  format: "Format",
  errorCode: "Error Code",
  requestOpcodeInError: "Request Opcode In Error",
  clientRxMtu: "Client Rx MTU",
  serverRxMtu: "Server Rx MTU",
});

/** The PDUs that an analysis follows. */
export const ATT_OPCODE = {
  errorRsp: 0x01,
  exchangeMtuReq: 0x02,
  exchangeMtuRsp: 0x03,
  findInformationReq: 0x04,
  findInformationRsp: 0x05,
  findByTypeValueReq: 0x06,
  findByTypeValueRsp: 0x07,
  readByTypeReq: 0x08,
  readByTypeRsp: 0x09,
  readReq: 0x0a,
  readRsp: 0x0b,
  readBlobReq: 0x0c,
  readBlobRsp: 0x0d,
  readMultipleRsp: 0x0f,
  readByGroupTypeReq: 0x10,
  readByGroupTypeRsp: 0x11,
  writeReq: 0x12,
  prepareWriteReq: 0x16,
  prepareWriteRsp: 0x17,
  executeWriteReq: 0x18,
  handleValueNtf: 0x1b,
  handleValueInd: 0x1d,
  readMultipleVariableRsp: 0x21,
  multipleHandleValueNtf: 0x23,
  writeCmd: 0x52,
  signedWriteCmd: 0xd2,
} as const;

/** The errors that mean more than a refusal. */
export const ATT_ERROR = {
  insufficientAuthentication: 0x05,
  requestNotSupported: 0x06,
  invalidOffset: 0x07,
  attributeNotFound: 0x0a,
  attributeNotLong: 0x0b,
  insufficientEncryption: 0x0f,
  unsupportedGroupType: 0x10,
} as const;

const ERRORS: Record<number, [name: string, hint?: string]> = {
  0x01: ["Invalid Handle", "The server has no such attribute; cached handles may be stale."],
  0x02: ["Read Not Permitted", "The attribute is not readable; check its properties."],
  0x03: ["Write Not Permitted", "The attribute is not writable; check its properties."],
  0x04: ["Invalid PDU"],
  0x05: ["Insufficient Authentication", "Pair first, with MITM protection if the link is already encrypted."],
  0x06: ["Request Not Supported"],
  0x07: ["Invalid Offset"],
  0x08: ["Insufficient Authorization", "The server's application has not allowed this client."],
  0x09: ["Prepare Queue Full"],
  0x0a: ["Attribute Not Found"],
  0x0b: ["Attribute Not Long"],
  0x0c: ["Encryption Key Size Too Short", "Pair again with a longer key."],
  0x0d: ["Invalid Attribute Value Length"],
  0x0e: ["Unlikely Error", "Often a failure in the server's application."],
  0x0f: ["Insufficient Encryption", "Encrypt the link first."],
  0x10: ["Unsupported Group Type"],
  0x11: ["Insufficient Resources"],
  0x12: ["Database Out Of Sync", "Discover the services again."],
  0x13: ["Value Not Allowed"],
};

const FIRST_PROFILE_ERROR = 0xe0;
const PROFILE_ERRORS: Record<number, [section: string, name: string]> = {
  0xfc: ["2.4", "Write Request Rejected"],
  0xfd: ["2.3", "Client Characteristic Configuration Descriptor Improperly Configured"],
  0xfe: ["2.2", "Procedure Already in Progress"],
  0xff: ["2.1", "Out of Range"],
};

export function attError(code: number): ErrorMeaning {
  const [section, common] = PROFILE_ERRORS[code] ?? [];
  if (section && common) return { code, name: common, reference: inProfileErrors(section, `${common} (${hex(code)})`) };
  if (code >= FIRST_PROFILE_ERROR) {
    const hint = "CSS 11 gives this one no meaning; a later edition may.";
    return {
      code,
      name: "Common Profile and Service Error Code",
      hint,
      reference: inAtt("3.4.1.1", "ATT_ERROR_RSP", "Common Profile"),
    };
  }
  const isApplication = code >= 0x80 && code <= 0x9f;
  const [name, hint] =
    ERRORS[code] ??
    (isApplication
      ? ["Application Error", "The service or its vendor defines this code."]
      : ["Reserved for future use"]);
  return {
    code,
    name,
    hint,
    isReserved: !isApplication && !(code in ERRORS),
    reference: inAtt("3.4.1.1", "ATT_ERROR_RSP", name),
  };
}

const opcodeName = (opcode: number): string | undefined => ATT_PDUS[opcode]?.name;
const handle = hexNumber(ATT_FIELD.handle, 2);
const range = [hexNumber("Starting Handle", 2), hexNumber("Ending Handle", 2)];
const groupEnd = hexNumber("Group End Handle", 2);
const value = bytes(ATT_FIELD.value, REST);
const offset = uint(ATT_FIELD.offset, 2);

const LENGTH = fieldType("Length", "number", MINOR);
const ENTRY = fieldType("a list entry", "bytes");

/** A length, then entries of that length. */
function entries(layout: Layout): Step {
  return (layer) => {
    const length = layer.read(LENGTH, 1);
    while (length > 0 && layer.left > 0) layer.within(ENTRY, length, () => layer.run(layout));
  };
}

const errorResponse = [
  uint(ATT_FIELD.requestOpcodeInError, 1, {
    form: "code",
    explain: opcodeName,
    cite: (code) => ATT_PDUS[code]?.reference,
  }),
  handle,
  uint(ATT_FIELD.errorCode, 1, {
    form: "code",
    explain: (code) => attError(code).name,
    cite: (code) => attError(code).reference,
  }),
];
const informationData = [
  choice(ATT_FIELD.format, 1, { 1: "16-bit UUIDs", 2: "128-bit UUIDs" }, MINOR),
  untilEnd([
    handle,
    when((layer) => layer.number(ATT_FIELD.format) === 1, [uuid(ATT_FIELD.uuid, 2)], [uuid(ATT_FIELD.uuid, 16)]),
  ]),
];
const signedValue = [bytes(ATT_FIELD.value, (layer) => layer.left - 12), bytes("Authentication Signature", 12)];

/** A server cuts the list where ATT_MTU ends, and leaves the last Value Length as it is. */
const cutToFit: Step = (layer) => {
  if (layer.end - layer.fields[0]!.offset >= DEFAULT_MTU) layer.ranOut = undefined;
};

const TABLE: [opcode: number, name: string, section: string, layout: Layout][] = [
  [0x01, "ATT_ERROR_RSP", "3.4.1.1", errorResponse],
  [0x02, "ATT_EXCHANGE_MTU_REQ", "3.4.2.1", [uint(ATT_FIELD.clientRxMtu, 2)]],
  [0x03, "ATT_EXCHANGE_MTU_RSP", "3.4.2.2", [uint(ATT_FIELD.serverRxMtu, 2)]],
  [0x04, "ATT_FIND_INFORMATION_REQ", "3.4.3.1", range],
  [0x05, "ATT_FIND_INFORMATION_RSP", "3.4.3.2", informationData],
  [0x06, "ATT_FIND_BY_TYPE_VALUE_REQ", "3.4.3.3", [...range, uuid(ATT_FIELD.type, 2), value]],
  [0x07, "ATT_FIND_BY_TYPE_VALUE_RSP", "3.4.3.4", [untilEnd([handle, groupEnd])]],
  [0x08, "ATT_READ_BY_TYPE_REQ", "3.4.4.1", [...range, anyUuid(ATT_FIELD.type)]],
  [0x09, "ATT_READ_BY_TYPE_RSP", "3.4.4.2", [entries([handle, value])]],
  [0x0a, "ATT_READ_REQ", "3.4.4.3", [handle]],
  [0x0b, "ATT_READ_RSP", "3.4.4.4", [value]],
  [0x0c, "ATT_READ_BLOB_REQ", "3.4.4.5", [handle, offset]],
  [0x0d, "ATT_READ_BLOB_RSP", "3.4.4.6", [value]],
  [0x0e, "ATT_READ_MULTIPLE_REQ", "3.4.4.7", [untilEnd([handle])]],
  [0x0f, "ATT_READ_MULTIPLE_RSP", "3.4.4.8", [bytes("Set Of Values", REST)]],
  [0x10, "ATT_READ_BY_GROUP_TYPE_REQ", "3.4.4.9", [...range, anyUuid(ATT_FIELD.type)]],
  [0x11, "ATT_READ_BY_GROUP_TYPE_RSP", "3.4.4.10", [entries([handle, groupEnd, anyUuid("Service", SERVICE_UUID)])]],
  [0x12, "ATT_WRITE_REQ", "3.4.5.1", [handle, value]],
  [0x13, "ATT_WRITE_RSP", "3.4.5.2", []],
  [0x16, "ATT_PREPARE_WRITE_REQ", "3.4.6.1", [handle, offset, value]],
  [0x17, "ATT_PREPARE_WRITE_RSP", "3.4.6.2", [handle, offset, value]],
  [0x18, "ATT_EXECUTE_WRITE_REQ", "3.4.6.3", [choice("Flags", 1, ["Cancel", "Write"])]],
  [0x19, "ATT_EXECUTE_WRITE_RSP", "3.4.6.4", []],
  [0x1b, "ATT_HANDLE_VALUE_NTF", "3.4.7.1", [handle, value]],
  [0x1d, "ATT_HANDLE_VALUE_IND", "3.4.7.2", [handle, value]],
  [0x1e, "ATT_HANDLE_VALUE_CFM", "3.4.7.3", []],
  [0x20, "ATT_READ_MULTIPLE_VARIABLE_REQ", "3.4.4.11", [untilEnd([handle])]],
  [0x21, "ATT_READ_MULTIPLE_VARIABLE_RSP", "3.4.4.12", [untilEnd([sized("Value Length", 2, [value])]), cutToFit]],
  [0x23, "ATT_MULTIPLE_HANDLE_VALUE_NTF", "3.4.7.4", [untilEnd([handle, sized("Value Length", 2, [value])])]],
  [0x52, "ATT_WRITE_CMD", "3.4.5.3", [handle, value]],
  [0xd2, "ATT_SIGNED_WRITE_CMD", "3.4.5.4", [handle, ...signedValue]],
];

export const ATT_PDUS: Record<number, PacketType> = Object.fromEntries(
  TABLE.map(([opcode, name, section, layout]) => [opcode, { name, reference: inAtt(section, name), layout }]),
);

export const ATT_FORMAT = inAtt("3.3.1", "Attribute PDU format");
const OPCODE = fieldType("Opcode", "code", { explain: opcodeName, minor: true });

type AttKind = "REQ" | "RSP" | "CMD" | "NTF" | "IND" | "CFM";
const KINDS = new Map(TABLE.map(([opcode, name]) => [opcode, name.slice(-3) as AttKind]));

export function attKind(layer: Layer): AttKind | undefined {
  return KINDS.get(layer.code!);
}

export function decodeAtt(data: Buffer, start = 0, end = data.length): Layer {
  const layer = new Layer("ATT", data, start, end);
  const opcode = layer.read(OPCODE, 1);
  layer.reference = ATT_FORMAT;
  return layer.decodeAs(opcode, ATT_PDUS[opcode], "Unknown ATT PDU").finish();
}
