/** Streams the frames of a capture file, whatever its size and format. */
import { SpecwireError } from "../../model/errors.ts";
import { Chunks, type PositionInFile } from "./chunks.ts";
import { removeEncapsulation } from "./encapsulation.ts";
import type { Extras, Frame, Frames, Opened } from "./format.ts";
import { openCapture } from "./open-capture.ts";
import { FileSource } from "./sources.ts";

export interface ReadOptions {
  signal?: AbortSignal;
  /** Before the first frame: how to find a frame's bytes in the file again. */
  onOpen?: (positionInFile: PositionInFile) => void;
  /** With the share of the file that is read. */
  onProgress?: (share: number) => void;
  /** Reading waits for it after each chunk's frames, so that a slow consumer sets the pace. */
  afterBatch?: () => Promise<void>;
}

export interface FileFacts {
  format: string;
  bytes: number;
  frames: number;
  /** Why reading stopped before the end of the file. */
  flaw?: string;
}

/** @returns whether to stop; as a promise, if the next frame must wait */
export type OnFrame = (frame: Frame) => boolean | Promise<boolean>;

export interface FrameReader extends Extras {
  /** Asked once for each link type. */
  readerFor(linkType: number): Promise<OnFrame>;
  /** Told before the first frame, if this kind of capture leaves packets out. */
  omits(reason: string): void;
}

/** bzip2, xz, Zstandard, 7-Zip, RAR */
const OTHER_ARCHIVES = /^(?:425a68|fd377a58|28b52ffd|377abcaf|52617221)/;

export async function readFrames(path: string, reader: FrameReader, options: ReadOptions = {}): Promise<FileFacts> {
  const file = await FileSource.open(path);
  try {
    const { frames, archives } = await openFile(path, file, reader, options);
    if (frames.omits) reader.omits(frames.omits);
    const { count, isStopped } = await pass(frames, reader, options);
    const facts = { format: [frames.format, ...archives].join(" in "), bytes: file.size, frames: count };
    if (isStopped) return facts;
    if (await file.hasGrown())
      reader.note(`The file is still being written. Ask again for what follows its first ${count} frames.`);
    return { ...facts, flaw: frames.flaw(count) };
  } finally {
    await file.close();
  }
}

/** Hands each frame to the reader of its link type. */
export async function pass(
  frames: Frames,
  reader: FrameReader,
  { afterBatch }: ReadOptions = {},
): Promise<{ count: number; isStopped: boolean }> {
  const frame: Frame = { number: 0, time: 0, linkType: 0, data: Buffer.alloc(0), missing: 0, flags: 0 };
  const readers = new Map<number, OnFrame>();
  const { isNumbered } = frames;
  let count = 0;
  const passNew = async (): Promise<boolean> => {
    const onFrame = await reader.readerFor(frame.linkType);
    readers.set(frame.linkType, onFrame);
    return onFrame(frame);
  };
  // Kept apart from the waiting, which would slow every frame.
  const passBatch = (): ReturnType<OnFrame> => {
    while (frames.next(frame)) {
      count++;
      if (!isNumbered) frame.number = count;
      removeEncapsulation(frame);
      const pause = readers.get(frame.linkType)?.(frame) ?? passNew();
      if (pause) return pause;
    }
    return false;
  };
  while (await frames.refill()) {
    for (let pause = passBatch(); pause; pause = passBatch()) {
      if (await pause) return { count, isStopped: true };
    }
    await afterBatch?.();
  }
  return { count, isStopped: false };
}

/** What is not a capture is refused without a word of its content. */
async function openFile(path: string, file: FileSource, extras: Extras, options: ReadOptions): Promise<Opened> {
  if (file.size === 0) throw new SpecwireError("unreadable", `${path} is empty.`, "Record the capture again.");
  const chunks = new Chunks(file, () => {
    options.signal?.throwIfAborted();
    // A decompressor reads ahead, also after the last frame that is wanted.
    if (!file.isClosed) options.onProgress?.(file.shareRead);
  });
  options.onOpen?.(chunks.positionOf);
  const head = await chunks.from(0);
  if (OTHER_ARCHIVES.test(head.toString("hex", 0, 4))) {
    const problem = `${path} is compressed with neither gzip nor zip.`;
    throw new SpecwireError("unreadable", problem, "Unpack it, and give the capture that is in it.");
  }
  const opened = await openCapture(head, chunks, extras);
  options.signal?.throwIfAborted();
  if (opened) return opened;
  const remedy = path.toLowerCase().endsWith(".cfa")
    ? "If Frontline's analyzer wrote it, export it from there as btsnoop or pcapng."
    : "Give a btsnoop, pcap, pcapng or PacketLogger file, the text of btmon or PacketLogger, or an Android bug report with a Bluetooth log.";
  throw new SpecwireError("unreadable", `${path} is not a capture.`, remedy);
}
