/** Puts a document in the library: a file, a URL, an RFC by its number, or an MQTT standard. */
import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, join, parse } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { type Format, formatOf, READ_KINDS } from "../documents/formats.ts";
import { entriesIn } from "../library/archives.ts";
import { ReaderThread, type ReadOutcome } from "../library/indexing/reader-thread.ts";
import { isArchive, MAX_FILE_MB } from "../library/scan.ts";
import type { Summary } from "../library/store/prepare.ts";
import { messageOf, SpecwireError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { MQTT_VERSIONS } from "../protocols/mqtt/versions.ts";
import { fetchSource, readSource } from "../standards/mqtt/sources.ts";
import { MqttTexts } from "../standards/mqtt/texts.ts";
import { download } from "../system/download.ts";
import { fileHolds, safeFileName, writeAtomically } from "../system/files.ts";
import { absolutePath, isWebUrl, urlBelow } from "../system/locations.ts";

interface Candidate {
  name: string;
  bytes: Uint8Array;
  summary: Pick<Summary, "identity" | "sectionCount">;
}

interface Added {
  path: string;
  summary: Candidate["summary"];
  /** The library held it already. */
  known: boolean;
}

const RFC_SITE = "https://www.rfc-editor.org/rfc";
const EXTENSIONS: Record<Format, string> = { pdf: ".pdf", docx: ".docx", html: ".html", markdown: ".md", text: ".txt" };
const MAX_BYTES = MAX_FILE_MB * 2 ** 20;

/** It is read first, so that nothing unreadable is added. No file is ever replaced. */
export async function addDocument(what: string, file: string | undefined, settings: Settings): Promise<Added> {
  const { name, bytes, summary } = await obtain(what.trim(), file, settings);
  const { path: folder } = settings.folders.find(({ pdfOnly }) => !pdfOnly)!;
  const { name: stem, ext } = parse(name);
  try {
    for (let copy = 1; ; copy++) {
      const path = join(folder, copy === 1 ? name : `${stem} (${copy})${ext}`);
      const known = await fileHolds(path, bytes);
      if (!known && existsSync(path)) continue;
      if (!known) await writeAtomically(path, bytes);
      return { path, summary, known };
    }
  } catch (cause) {
    const problem = `It cannot be saved in ${folder} (${messageOf(cause)}).`;
    throw new SpecwireError("unavailable", problem, "Give --specs a folder that you can write to.", { cause });
  }
}

async function obtain(what: string, file: string | undefined, settings: Settings): Promise<Candidate> {
  const path = absolutePath(what);
  const isFile = (await stat(path).catch(() => undefined))?.isFile();
  const mqtt = /^mqtt(?:[\s@-]*v?([\d.]+))?$/i.exec(what);
  if (mqtt && !isFile) return obtainStandard(mqtt[1], file, settings);
  if (file) throw new SpecwireError("bad_input", "Only mqtt@VERSION takes a second argument.", "Add one at a time.");
  if (isFile) return fromFile(path);
  if (isWebUrl(what)) return fromUrl(what, settings);
  const rfc = Number(/^rfc[\s-]?(\d{1,5})$/i.exec(what)?.[1]);
  if (rfc) return obtainRfc(rfc, settings);
  const remedy = "Give a file, an http(s) URL, an RFC as in rfc9293, or mqtt@5.0. For a whole folder, use --specs.";
  throw new SpecwireError("not_found", `There is no file ${path}.`, remedy);
}

async function obtainStandard(
  typed: string | undefined,
  file: string | undefined,
  settings: Settings,
): Promise<Candidate> {
  const version = MQTT_VERSIONS.find((known) => known === typed || known === `${typed}.0`);
  if (!version) throw new SpecwireError("bad_input", "That names no MQTT standard.", "Use mqtt@3.1.1 or mqtt@5.0.");
  if (file && isWebUrl(file))
    throw new SpecwireError("bad_input", "FILE is a URL.", "Save it first, or set SPECWIRE_SOURCES to its folder.");
  const source = await (file ? readSource(version, absolutePath(file)) : fetchSource(version, settings));
  // A server that was given other folders finds it too.
  await new MqttTexts(settings).keep(source);
  const { identity, sections } = source.document;
  return { ...source, summary: { identity, sectionCount: sections.length } };
}

async function obtainRfc(number: number, settings: Settings): Promise<Candidate> {
  const { sources = "" } = settings;
  const name = `rfc${number}.txt`;
  const url = urlBelow(isWebUrl(sources) ? sources : RFC_SITE, name);
  const isLocal = sources !== "" && existsSync(join(sources, name));
  const candidate = await (isLocal ? fromFile(join(sources, name)) : fromUrl(url, settings));
  // The earliest RFCs have no header to know them by, but an error page is not text.
  const { shortName } = candidate.summary.identity;
  if (candidate.name === name && (shortName === `RFC ${number}` || number < 1000)) return candidate;
  throw new SpecwireError("unreadable", `${url} is not RFC ${number}.`, "Save the RFC as text, and add that file.");
}

async function fromFile(path: string): Promise<Candidate> {
  const format = formatOf(path);
  if (!format && !isArchive(path))
    throw new SpecwireError(
      "unreadable",
      `${basename(path)} is of a kind that is not read.`,
      `Save it as ${READ_KINDS}.`,
    );
  if ((await stat(path)).size > MAX_BYTES) {
    throw new SpecwireError("unreadable", `${path} is larger than ${MAX_FILE_MB} MB.`, "Split it.");
  }
  const bytes = await readFile(path).catch((cause) => {
    throw new SpecwireError("unreadable", `${path} cannot be opened (${messageOf(cause)}).`, "Check its permissions.");
  });
  return read(basename(path), bytes, format);
}

async function fromUrl(url: string, { offline }: Settings): Promise<Candidate> {
  const remedy = "Save it with a browser, and add that file.";
  if (offline) throw new SpecwireError("unavailable", `The network is off, so ${url} was not fetched.`, remedy);
  const bytes = await download(url, { maxBytes: MAX_BYTES, remedy });
  const { pathname, hostname } = new URL(url);
  const name = unescapeUrl(basename(pathname)) || hostname;
  const start = bytes.subarray(0, 1024).toString("latin1");
  const served = start.includes("%PDF-")
    ? "pdf"
    : /^\W*(?:!doctype html|html|head|\?xml)/i.test(start)
      ? "html"
      : undefined;
  if (isArchive(name) && !served) return read(name, bytes, undefined);
  const named = formatOf(name);
  if (served === "html" && (named ?? isArchive(name)) && named !== "html") {
    throw new SpecwireError("unreadable", `${url} gave a web page, perhaps to sign in or to report an error.`, remedy);
  }
  const format = served ?? named ?? (/<\/\w+>/.test(start) ? "html" : "text");
  return read(format === named ? name : name + EXTENSIONS[format], bytes, format);
}

/** @param format nothing for a zip archive, which is known by the first of its documents that can be read */
async function read(name: string, bytes: Uint8Array, format: Format | undefined): Promise<Candidate> {
  const documents = format ? [{ name, size: bytes.length, read: (): Uint8Array => bytes }] : entriesIn(bytes);
  const thread = new ReaderThread();
  let reading: ReadOutcome = { failure: "It holds no document of a kind that is read.", isLasting: true };
  try {
    for (const document of documents) {
      const own = format ?? formatOf(document.name);
      if (!own || document.size > MAX_BYTES || reading.failure === undefined) continue;
      reading = await thread.read({ bytes: document.read(), format: own, fileName: basename(document.name) });
    }
  } finally {
    await thread.stop();
  }
  if (reading.failure !== undefined) throw new SpecwireError("unreadable", `${name} was not added.`, reading.failure);
  return { name: safeFileName(name), bytes, summary: reading.summary };
}
