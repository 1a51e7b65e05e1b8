/** Reads bytes in the forms that people paste. */
import { SpecwireError } from "../model/errors.ts";
import { quoted } from "./field.ts";

const DUMP_LINE = /^\s*(?:0x)?([\da-f]{4,16})(:\s+|\s+)(.*)$/i;
const GROUP = /\s*((?:[\da-f]{2})+)(?=\s|$)/giy;
const MAX_DUMP_LINE = 200;
const ESCAPES: Record<string, string | undefined> = { n: "\n", r: "\r", t: "\t", "\\": "\\", "'": "'", '"': '"' };

export function parseHex(pasted: string): Buffer {
  const text = pasted.normalize("NFKC").replace(/\p{Cf}/gu, "");
  const bytes = fromDump(text) ?? fromStrings(text) ?? fromTokens(text.replace(/.+/g, withoutLetters));
  if (bytes.length === 0) throw notHex("It holds no bytes.");
  return bytes;
}

/** As printed by xxd, hexdump -C, od -t x1, tcpdump -X and Wireshark: an offset, the bytes, and perhaps their letters. */
function fromDump(text: string): Buffer | undefined {
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() && !/^\s*```/.test(line));
  // hexdump and od end with a line that holds the length alone.
  if (lines.length > 1 && /^\s*[\da-f]{6,8}\s*$/i.test(lines.at(-1)!)) lines.pop();
  const rows = lines.map((line) => DUMP_LINE.exec(line));
  if (rows.length === 0 || rows.includes(null)) return undefined;
  const [, offset = "", gap = "", content = ""] = rows[0]!;
  // Bytes in groups, such as "0000 0100", also begin with four digits.
  if (!gap.startsWith(":") && !/^[\da-f]{2}(?:\s|$)/i.test(content)) return undefined;
  if (rows.length === 1 && !offset.endsWith("0")) return undefined;
  if (rows.length === 1 && gap === " " && !/^0{6,}$/.test(offset)) return undefined;
  const parts = rows.map((row) => dumpRow(row![3]!));
  const offsets = rows.map((row) => row![1]!);
  const steps = (radix: number): boolean =>
    offsets
      .slice(1)
      .every(
        (next, row) => Number.parseInt(next, radix) - Number.parseInt(offsets[row]!, radix) === parts[row]!.length,
      );
  if (steps(16) || steps(8)) return Buffer.concat(parts);
  throw notHex("It looks like a hex dump, but its offsets do not match the bytes on its lines.");
}

/** Without an offset, as btmon and Zephyr print it: the bytes of a line, and then their letters. */
function withoutLetters(line: string): string {
  return spelledBytes(line)?.toString("hex").replace(/../g, "$& ") ?? line;
}

function dumpRow(content: string): Buffer {
  return spelledBytes(content) ?? bytesOf([...content.matchAll(GROUP)]);
}

/** The letters at the end of a line can look like hex, so a reading counts if they spell the bytes before them. */
function spelledBytes(line: string): Buffer | undefined {
  const groups = line.length > MAX_DUMP_LINE ? [] : [...line.matchAll(GROUP)];
  const bare = (letters: string): string => letters.replace(/[^\da-z]/gi, "");
  for (const [index, group] of groups.entries()) {
    const rest = line.slice(group.index + group[0].length);
    const bytes = /^(?:\s\s+\S|\s\|)/.test(rest) && bytesOf(groups.slice(0, index + 1));
    if (bytes && bare(rest) === bare(bytes.toString("latin1"))) return bytes;
  }
  return undefined;
}

function bytesOf(groups: RegExpExecArray[]): Buffer {
  return Buffer.from(groups.map(([, digits]) => digits).join(""), "hex");
}

/** A string with escapes, as Python prints bytes: there `\x16H` is two of them. */
function fromStrings(text: string): Buffer | undefined {
  const literals = [...text.matchAll(/(?<!\\)(["'])((?:(?!\1)[^\\\n]|\\.)*)\1/g)];
  const content = literals.map((literal) => literal[2]).join("");
  if (!content.includes("\\x")) return undefined;
  const unescaped = content.replace(/\\(x[\da-f]{2}|.)|[^ -~]/gi, (found, code = "") => {
    const char = code.length > 1 ? String.fromCharCode(Number(`0${code}`)) : ESCAPES[code];
    if (char === undefined) throw notHex(`${quoted(found)} in its string stands for no known byte.`);
    return char;
  });
  return Buffer.from(unescaped, "latin1");
}

function fromTokens(text: string): Buffer {
  const code = text.replace(/\/\*[\s\S]*?(?:\*\/|$)|(?:\/\/|#).*|```\w*/g, " ");
  // Of a declaration such as `uint8_t packet[4] = { … };`, only the list counts.
  const list = /\{([^{}]*)\}/.exec(code)?.[1] ?? /\[([^[\]]*)\][\s;)]*$/.exec(code)?.[1] ?? code;
  const tokens = list
    .replace(/\(\s*(?:byte|uint8_t|0x)\s*\)|\bb(?=["'])|<Buffer/gi, " ")
    .replace(/\\x|0x/gi, " 0x")
    .split(/[\s,:;.|_"'`<>()[\]\p{Pd}]+/u)
    .filter(Boolean);
  if (list !== code && mayBeDecimal(list)) throw notHex("It looks like a list of decimal numbers.");
  const groups = tokens.map(digitsOf);
  refuseMixedWidths(tokens, groups);
  return Buffer.from(groups.join(""), "hex");
}

/** In `[1, 10, 42]` they are. An item such as 0a or 05 shows a list to be in hex. */
function mayBeDecimal(list: string): boolean {
  const items = list.split(",").map((item) => item.trim());
  if (items.some((item) => /^(?:0\d|\d?[a-f]\d?|[a-f]{2})$/i.test(item))) return false;
  return items.length > 1 && items.some((item) => /^(?:-\d+|[1-9]\d{1,2})$/.test(item));
}

/** Among narrower tokens a wide one may be a number, whose bytes travel in either order. */
function refuseMixedWidths(tokens: string[], groups: string[]): void {
  const widest = groups.reduce((width, { length }) => Math.max(width, length), 0);
  // Bytes that are merely grouped may end in a shorter group.
  const whole = tokens.some((token) => /^0x|[uh]$/i.test(token)) ? groups : groups.slice(0, -1);
  if (whole.every(({ length }) => length === widest)) return;
  const at = groups.findIndex(({ length }) => length === widest);
  throw new SpecwireError(
    "ambiguous",
    `Cannot read the hex. ${quoted(tokens[at]!, 20)} is wider than other tokens, so it may be a number or bytes in order.`,
    "Write each byte by itself in the order sent, or all without spaces. The number 0x002A is 2a 00 in Bluetooth and 00 2a in MQTT.",
  );
}

function digitsOf(token: string): string {
  const digits = /^(?:0x)?([\da-f]+)[uh]?$/i.exec(token)?.[1];
  if (!digits) throw notHex(`${quoted(token, 20)} is not hexadecimal.`);
  if (digits.length === 1) return `0${digits}`;
  if (digits.length % 2 === 1) throw notHex(`${quoted(token, 20)} has an odd number of digits.`);
  return digits;
}

function notHex(reason: string): SpecwireError {
  const remedy = "Give two digits a byte, as in 0a0b, 0a 0b, 0a:0b, {0x0a, 0x0b} or a hex dump.";
  return new SpecwireError("bad_input", `Cannot read the hex. ${reason}`, remedy);
}
