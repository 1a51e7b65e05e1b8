import type { Remark } from "../journal.ts";
import type { Packet } from "../packet.ts";
import type { Traits } from "../packet-filter.ts";

/** Stands for all packets that only their frame or their text can tell apart in a filter. */
export interface Kind {
  traits: Traits;
  /** Of the first such packet. What counts is whether there are any. */
  findings: Remark[];
}

/** The packets with these protocols, from the lowest up. */
class Stack {
  readonly above = new Map<string, Stack>();
  /** By what else they have in common. */
  readonly kinds = new Map<number, number>();

  constructor(readonly layers: Traits["layers"]) {}
}

const BITS = { sent: 1, received: 2, routine: 4, findings: 8, connection: 16 };

/** Numbers the kinds of a capture's packets, so that a filter is asked once for each. */
export class Kinds {
  readonly all: Kind[] = [];
  private readonly ground = new Stack([]);

  numberOf({ layers, direction, connection, isRoutine }: Packet, findings: Remark[]): number {
    let stack = this.ground;
    let below = "";
    for (const { protocol } of layers) {
      if (protocol !== below) stack = stack.above.get(protocol) ?? this.extend(stack, protocol);
      below = protocol;
    }
    const key =
      (connection ?? 0) * BITS.connection +
      (direction === "sent" ? BITS.sent : direction ? BITS.received : 0) +
      (isRoutine ? BITS.routine : 0) +
      (findings.length > 0 ? BITS.findings : 0);
    const known = stack.kinds.get(key);
    if (known !== undefined) return known;
    stack.kinds.set(key, this.all.length);
    const traits = { layers: stack.layers, direction, connection, isRoutine };
    return this.all.push({ traits, findings: findings.slice(0, 1) }) - 1;
  }

  private extend(stack: Stack, protocol: string): Stack {
    const taller = new Stack([...stack.layers, { protocol }]);
    stack.above.set(protocol, taller);
    return taller;
  }
}
