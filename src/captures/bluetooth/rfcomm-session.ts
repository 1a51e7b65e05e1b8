/** Follows the channels of one RFCOMM session, and finds AT lines or OBEX in them. */
import { AtLayer, decodeRfcomm } from "../../protocols/bluetooth/rfcomm.ts";
import type { Field } from "../../protocols/field.ts";
import type { Layer } from "../../protocols/layer.ts";
import type { Protocol } from "./channels.ts";
import { HandsFree } from "./hands-free.ts";
import type { Link, Side } from "./link.ts";
import { ObexSession, PATIENCE } from "./profiles.ts";

interface Connection {
  obex: ObexSession;
  handsFree: HandsFree;
  carriesAt?: boolean;
  /** The start of each side's unfinished line. */
  unfinished: [string, string];
}

const BEGINS_AT = /^(?:\r?\n?A(?:T|$)|\r\n(?:[+A-Z]|$))/i;
const MAX_LINE = 4096;

export class RfcommSession implements Protocol {
  private readonly connections = new Map<number, Connection>();

  constructor(private readonly link: Link) {}

  read(side: Side, data: Buffer, start: number, end: number, layers: Layer[]): void {
    const layer = decodeRfcomm(data, start, end);
    layers.push(layer);
    const dlci = layer.number("DLCI");
    if (layer.name !== "UIH") return this.control(side, dlci, layer);
    const payload = layer.field("Data");
    const connection = this.connections.get(dlci);
    if (!payload || !connection) return;
    const { offset, length } = payload;
    connection.obex.read(side, data, offset, offset + length, layers);
    connection.carriesAt ??= BEGINS_AT.test(data.toString("latin1", offset, offset + Math.min(4, length)));
    if (connection.carriesAt) this.lines(side, connection, payload, layers);
  }

  private control(side: Side, dlci: number, layer: Layer): void {
    const { link } = this;
    const key = `RFCOMM ${dlci}`;
    const channel = `RFCOMM channel ${dlci >> 1}`;
    if (layer.name === "SABM") {
      // The peer may ask its user before it answers.
      link.requests.ask(key, `Opening ${channel}`, { ...PATIENCE, seconds: 60 });
      const [obex, handsFree] = [new ObexSession(link, key, true), new HandsFree(link, dlci)];
      if (dlci > 0) this.connections.set(dlci, { obex, handsFree, unfinished: ["", ""] });
    }
    if (layer.name === "DISC") this.connections.get(dlci)?.handsFree.closed();
    if (layer.name !== "UA" && layer.name !== "DM") return;
    const request = link.requests.answer(key);
    if (!request) return;
    if (layer.name === "UA") return void (dlci > 0 && link.story.tell(`${channel} opened`));
    link.story.report("error", `${link.who(side)} refused ${channel} with DM.`, [layer.reference!], {
      related: [request.frame],
    });
  }

  private lines(side: Side, { unfinished, handsFree }: Connection, payload: Field, layers: Layer[]): void {
    const frame = layers.at(-1)!;
    const lines = (unfinished[side] + payload.bytes.toString("latin1")).split(/[\r\n]+/);
    const rest = lines.pop()!;
    unfinished[side] = rest.slice(0, MAX_LINE);
    // Half a line may be half a password.
    if (rest) frame.mask("Data");
    for (const line of lines.filter((text) => text.trim())) {
      const layer = new AtLayer(Buffer.from(line, "latin1"), handsFree.indicators);
      if (layer.holdsSecret) frame.mask("Data");
      layers.push(layer);
      handsFree.read(side, layer.at);
    }
  }
}
