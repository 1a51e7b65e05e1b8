/**
 * Lets idle threads help with a long PDF. Its reader goes forward from the first page, helpers go back from the last,
 * and they meet. The reader never waits: a page that no helper has sent, it reads itself. So a helper that is slow,
 * hangs or fails changes nothing of the result.
 */
import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { Page } from "./pages.ts";

/** What the threads of one reading have in common. It survives a structured clone. */
export interface PageShare {
  channel: string;
  /** In shared memory: the index of the reader's page, and of the first page that helpers have taken. */
  ends: Int32Array;
}

const FRONT = 0;
const BACK = 1;
/** At worst, this many are read twice where the reader meets a helper. */
const PAGES_PER_BATCH = 4;

/** @param channel a name that no other reading in the process has */
export function newPageShare(channel: string): PageShare {
  return { channel, ends: new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT)) };
}

/** How many pages nobody has begun. There are none before the reader has opened the file. */
export function pagesLeft({ ends }: PageShare): number {
  return Math.max(0, Atomics.load(ends, BACK) - Atomics.load(ends, FRONT) - 1);
}

/**
 * The reader's side: for each index in turn, the page if a helper has sent it. The caller must not await
 * in between, since a turn of the event loop would take the messages away.
 */
export function* helpersPages({ channel: name, ends }: PageShare, pageCount: number): Generator<Page | undefined> {
  const channel = new BroadcastChannel(name);
  const received = new Map<number, Page>();
  try {
    Atomics.store(ends, BACK, pageCount);
    for (let index = 0; index < pageCount; index++) {
      Atomics.store(ends, FRONT, index);
      for (let pages = receive(channel); pages; pages = receive(channel)) {
        for (const page of pages) received.set(page.number - 1, page);
      }
      yield received.get(index);
    }
  } finally {
    channel.close();
  }
}

function receive(channel: BroadcastChannel): Page[] | undefined {
  // Node takes either kind, though its types say otherwise.
  return receiveMessageOnPort(channel as unknown as MessagePort)?.message;
}

/** A helper's side. It ends when it meets the reader. */
export function sendPages({ channel: name, ends }: PageShare, readPage: (index: number) => Page): void {
  const channel = new BroadcastChannel(name);
  try {
    for (;;) {
      const first = Atomics.sub(ends, BACK, PAGES_PER_BATCH) - PAGES_PER_BATCH;
      if (first <= Atomics.load(ends, FRONT)) return;
      channel.postMessage(Array.from({ length: PAGES_PER_BATCH }, (_, offset) => readPage(first + offset)));
    }
  } finally {
    channel.close();
  }
}
