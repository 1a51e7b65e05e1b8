import { bytes, type CapturedFrame, le, type Part } from "./files.ts";

/** C0:FF:EE:00:00:01, as on the wire. */
export const PEER = "01 00 00 ee ff c0";
export const HANDLE = "40 00";

/** What a host would log of one connection. */
export class HciLog {
  readonly frames: CapturedFrame[] = [];
  private time = 0;

  wait(seconds: number): this {
    this.time += seconds;
    return this;
  }

  add(received: boolean, ...parts: Part[]): this {
    this.frames.push({ time: this.time, data: bytes(parts), received });
    return this.wait(0.015);
  }

  command(opcode: number, ...parameters: Part[]): this {
    return this.add(false, 1, le(opcode), bytes(parameters).length, parameters);
  }

  event(code: number, ...parameters: Part[]): this {
    return this.add(true, 4, code, bytes(parameters).length, parameters);
  }

  status(opcode: number, status = 0): this {
    return this.event(0x0f, status, 1, le(opcode));
  }

  /** @param fragment the most bytes in one ACL packet */
  l2cap(received: boolean, cid: number, payload: Part, fragment = 1021): this {
    const pdu = bytes(le(bytes(payload).length), le(cid), payload);
    for (let at = 0; at < pdu.length; at += fragment) {
      const piece = pdu.subarray(at, at + fragment);
      this.add(received, 2, 0x40, at === 0 ? 0x20 : 0x10, le(piece.length), piece);
    }
    return this;
  }

  send(cid: number, ...payload: Part[]): this {
    return this.l2cap(false, cid, payload);
  }

  receive(cid: number, ...payload: Part[]): this {
    return this.l2cap(true, cid, payload);
  }

  leConnected(): this {
    return this.event(0x3e, "01 00", HANDLE, "00 01", PEER, le(24), le(0), le(400), 0);
  }

  classicConnected(): this {
    return this.event(0x03, 0, HANDLE, PEER, "01 00");
  }

  /** Opens a channel that the host sends to as 0x41 and receives as 0x40. */
  channel(psm: number): this {
    return this.send(1, "02 01 04 00", le(psm), "40 00").receive(1, "03 01 08 00 41 00 40 00 00 00 00 00");
  }

  disconnected(reason: number): this {
    return this.event(0x05, 0, HANDLE, reason);
  }
}
