/** Encrypted traffic of any length, with the keys that open it. */
import { createCipheriv, createHash, createHmac } from "node:crypto";
import { be, bytes, le, type Part, pcap } from "./files.ts";
import { mqttPacket, mqttString, TcpLog } from "./tcp-log.ts";

export const LTK = "000102030405060708090a0b0c0d0e0f";
const LINKTYPE_LE_LL = 251;
const MESSAGES_OF_A_SESSION = 100;

/** A Peripheral's notifications as a sniffer sees them. Both sides' diversifiers and vectors are zeros. */
export function encryptedNotifications(count: number): Buffer {
  const key = createCipheriv("aes-128-ecb", bytes(LTK), null).update(Buffer.alloc(16));
  const start = [bytes("03 17 03", Buffer.alloc(22)), bytes("0b 0d 04", Buffer.alloc(12)), bytes("07 01 05")];
  const notifications = Array.from({ length: count }, (_, counter) => {
    const plain = bytes("0700 0400 1b 0300", le(counter, 4));
    const cipher = createCipheriv("aes-128-ccm", key, bytes(le(counter, 4), Buffer.alloc(9)), { authTagLength: 4 });
    cipher.setAAD(bytes(0x02), { plaintextLength: plain.length });
    return bytes(0x02, plain.length + 4, cipher.update(plain), cipher.final(), cipher.getAuthTag());
  });
  const frames = [...start, ...notifications].map((pdu, at) => ({
    time: at / 100,
    data: bytes("78563412", pdu, "000000"),
  }));
  return pcap(LINKTYPE_LE_LL, frames);
}

/** MQTT in TLS 1.3, in one session after another. Of each handshake there are only the two hellos. */
export function encryptedMessages(count: number): { capture: Buffer; keyLog: string } {
  const lines: string[] = [];
  const frames = Array.from({ length: count / MESSAGES_OF_A_SESSION }, (_, session) => {
    const random = sha256(`random ${session}`);
    const [fromClient, fromServer] = ["CLIENT", "SERVER"].map((side) => {
      const secret = sha256(`${side} ${session}`);
      lines.push(`${side}_TRAFFIC_SECRET_0 ${random.toString("hex")} ${secret.toString("hex")}\n`);
      return sealer(secret);
    }) as [Seal, Seal];
    const log = new TcpLog({ port: 8883, clientPort: 10_000 + session }).wait(session).open();
    log.client(hello(1, random, "00 0002 1301 01 00 0007 002b 0003 02 0304"));
    log.server(hello(2, sha256("server"), "00 1301 00 0006 002b 0002 0304"));
    log.client(fromClient(mqttPacket(0x10, mqttString("MQTT"), "05 02 003c 00", mqttString("meter"))));
    log.server(fromServer("20 03 00 00 00"));
    for (let id = 1; id <= MESSAGES_OF_A_SESSION; id++) {
      log.client(fromClient(mqttPacket(0x32, mqttString("site/reading"), be(id), 0, Buffer.from(`{"id":${id}}`))));
      log.server(fromServer(bytes(0x40, 2, be(id))));
    }
    return log.client(fromClient("e0 00")).close("client").frames;
  });
  return { capture: pcap(1, frames.flat()), keyLog: lines.join("") };
}

function hello(type: number, random: Buffer, rest: Part): Buffer {
  const body = bytes("0303", random, rest);
  return bytes("16 0303", be(4 + body.length), type, be(body.length, 3), body);
}

type Seal = (content: Part) => Buffer;

/** One direction's records under TLS_AES_128_GCM_SHA256 (RFC 8446, §5.2 and §7.3). */
function sealer(secret: Buffer): Seal {
  const expanded = (name: string, length: number): Buffer => {
    const label = Buffer.from(`tls13 ${name}`);
    const info = bytes(be(length), label.length, label, 0);
    return createHmac("sha256", secret).update(bytes(info, 1)).digest().subarray(0, length);
  };
  const [key, iv] = [expanded("key", 16), expanded("iv", 12)];
  let sequence = 0;
  return (content) => {
    const inner = bytes(content, 0x17);
    const header = bytes("17 0303", be(inner.length + 16));
    const nonce = bytes(iv.subarray(0, 10), be(iv.readUInt16BE(10) ^ sequence++));
    const cipher = createCipheriv("aes-128-gcm", key, nonce).setAAD(header);
    return bytes(header, cipher.update(inner), cipher.final(), cipher.getAuthTag());
  };
}

function sha256(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
