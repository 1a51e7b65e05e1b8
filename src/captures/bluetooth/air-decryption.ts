/** Decrypts an LE connection with the user's keys. A packet counts as decrypted only if its MIC is right. */
import { LL_OPCODE } from "../../protocols/bluetooth/link-layer.ts";
import { SMP_CODE } from "../../protocols/bluetooth/smp.ts";
import type { Story } from "../journal.ts";
import type { LeKey } from "../keys.ts";
import { MIC_BYTES, reversed, SessionCipher, type SessionHalf, shortTermKey } from "./air-cipher.ts";
import type { Side } from "./link.ts";

export interface Decrypted {
  plain: Buffer;
  sender: Side;
  /** It was sent before. */
  isRepeat: boolean;
}

interface Candidate {
  /** How an answer names it. */
  name: string;
  key: Buffer;
}

/** How far a side's packet counter is searched ahead, for packets that the sniffer missed. */
const COUNTER_SEARCH = { usual: 32, afterFailures: 2048 };
/** So many packets in a row that fail show a wrong key, or else a long gap. Corrupt ones come singly. */
const FAILURES = { wrongKey: 12, longGap: 4, lost: 64 };
const MAX_LEARNT_KEYS = 8;
const LARGEST_KEY_SIZE = 16;
/** After the opcode. */
const SESSION_HALF_AT: Record<number, number | undefined> = { [LL_OPCODE.encReq]: 11, [LL_OPCODE.encRsp]: 1 };
const KEY_SIZE_AT = 4;

/** The keys for one capture: the user's, and the LTKs that a pairing hands over once they have opened it. */
export class KeyRing {
  readonly passkeys: { name: string; passkey: number }[] = [];
  private readonly given: Candidate[] = [];
  private learnt: Candidate[] = [];
  isUsed = false;

  constructor(keys: LeKey[]) {
    for (const key of keys) {
      const name = `key ${key.position}`;
      if ("passkey" in key) this.passkeys.push({ name, passkey: key.passkey });
      else {
        // Wireshark and the specification write a key in one order, and btmon and BlueZ's files in the other.
        const bytes = Buffer.from(key.ltk, "hex");
        this.given.push({ name, key: bytes }, { name, key: reversed(bytes) });
      }
    }
  }

  get longTermKeys(): Candidate[] {
    return [...this.learnt, ...this.given];
  }

  learn(key: Buffer, frame: number): void {
    this.learnt = [{ name: `the LTK sent in frame ${frame}`, key }, ...this.learnt].slice(0, MAX_LEARNT_KEYS);
  }
}

export class LinkDecryption {
  private halves: (SessionHalf | undefined)[] = [];
  /** Of the latest pairing, from the Central and from the Peripheral. */
  private randoms: Buffer[] = [];
  private keySize = LARGEST_KEY_SIZE;
  private isSecureConnections = false;
  /** Every key that may be right, until a packet shows which is. */
  private ciphers: { name: string; cipher: SessionCipher }[] | undefined = undefined;
  private isProven = false;
  private counters = [0, 0];
  /** Tried first, since a long exchange mostly runs one way, and a try that fails takes longest. */
  private lastSender: Side = 0;
  private failures = 0;
  private firstFailure = 0;

  constructor(
    private readonly keys: KeyRing,
    private readonly story: Story,
  ) {}

  /** @param pdu from its opcode on */
  readControl(pdu: Buffer): void {
    const at = SESSION_HALF_AT[pdu[0]!];
    if (at === undefined || pdu.length < at + 12) return;
    this.end();
    const half = {
      diversifier: Buffer.from(pdu.subarray(at, at + 8)),
      vector: Buffer.from(pdu.subarray(at + 8, at + 12)),
    };
    this.halves = pdu[0] === LL_OPCODE.encReq ? [half] : [this.halves[0], half];
    this.ciphers = undefined;
    this.isProven = false;
    this.counters = [0, 0];
  }

  /** @param command from its code on */
  readSmp(command: Buffer): void {
    const [code, value] = [command[0], Buffer.from(command.subarray(1, 17))];
    if (code === SMP_CODE.pairingRequest)
      [this.randoms, this.keySize, this.isSecureConnections] = [[], LARGEST_KEY_SIZE, false];
    if (code === SMP_CODE.pairingRequest || code === SMP_CODE.pairingResponse) {
      this.keySize = Math.min(this.keySize, command[KEY_SIZE_AT] ?? LARGEST_KEY_SIZE);
    }
    if (value.length < 16) return;
    if (code === SMP_CODE.pairingPublicKey) this.isSecureConnections = true;
    if (code === SMP_CODE.pairingRandom && !this.randoms.at(-1)?.equals(value))
      this.randoms = [...this.randoms.slice(-1), value];
    if (code === SMP_CODE.encryptionInformation) this.keys.learn(reversed(value), this.story.journal.frame);
  }

  /** @param sender if the sniffer says so */
  decrypt(header: number, payload: Buffer, sender: Side | undefined): Decrypted | undefined {
    this.keys.isUsed = true;
    this.ciphers ??= this.candidates();
    const isHopeless = this.failures >= (this.isProven ? FAILURES.lost : FAILURES.wrongKey);
    for (const { name, cipher } of isHopeless || payload.length <= MIC_BYTES ? [] : this.ciphers) {
      const decrypted = this.search(cipher, header, payload, sender);
      if (!decrypted) continue;
      if (!this.isProven) this.story.tell(`decrypted with ${name}`);
      [this.ciphers, this.isProven, this.failures] = [[{ name, cipher }], true, 0];
      return decrypted;
    }
    if (this.failures++ === 0) this.firstFailure = this.story.journal.frame;
    return undefined;
  }

  /** Says why, if this encryption has not been opened. */
  end(): void {
    if (this.failures > 0 && !this.isProven) {
      this.story.report("warning", `The connection cannot be decrypted: ${this.obstacle()}`, [], {
        frame: this.firstFailure,
      });
    }
    this.failures = 0;
  }

  private obstacle(): string {
    if (!this.halves[0] || !this.halves[1]) {
      return "its LL_ENC_REQ or LL_ENC_RSP is not in the capture, and no key works without both. Capture from before it connects.";
    }
    if (this.ciphers?.length) return "the key is wrong. No packet passes its MIC with any key given.";
    return this.isSecureConnections
      ? "it paired with Secure Connections, where a passkey does not give the key. Give the LTK in `keys`."
      : "a passkey works only if the capture holds the pairing with both Pairing Random commands. Give the LTK in `keys`.";
  }

  private candidates(): { name: string; cipher: SessionCipher }[] {
    const [central, peripheral] = this.halves;
    if (!central || !peripheral) return [];
    const [first, second] = this.isSecureConnections ? [] : this.randoms;
    const shortTermKeys = this.keys.passkeys.flatMap(({ name, passkey }) =>
      first && second ? [{ name, key: shortTermKey(passkey, first, second, this.keySize) }] : [],
    );
    return [...shortTermKeys, ...this.keys.longTermKeys].map(({ name, key }) => ({
      name,
      cipher: new SessionCipher(key, central, peripheral),
    }));
  }

  /** The counter is not sent. It is tried as due, then as that of a repeat, then further on. */
  private search(
    cipher: SessionCipher,
    header: number,
    payload: Buffer,
    said: Side | undefined,
  ): Decrypted | undefined {
    const isAfterGap = this.isProven && this.failures > 0 && this.failures % FAILURES.longGap === 0;
    const reach = isAfterGap ? COUNTER_SEARCH.afterFailures : COUNTER_SEARCH.usual;
    // A sniffer infers the direction from timing, and is sometimes wrong.
    const senders: Side[] = (said ?? this.lastSender) === 1 ? [1, 0] : [0, 1];
    for (let step = 0; step <= reach; step++) {
      for (const sender of senders) {
        const counter = this.counters[sender]! + (step < 2 ? -step : step - 1);
        const plain = counter < 0 ? undefined : cipher.decrypt(header, payload, sender, counter);
        if (!plain) continue;
        this.counters[sender] = counter + 1;
        this.lastSender = sender;
        return { plain, sender, isRepeat: step === 1 };
      }
    }
    return undefined;
  }
}
