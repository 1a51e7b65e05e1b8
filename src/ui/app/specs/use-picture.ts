/** Pictures of pages. The last few are kept, so that turning to one that was fetched ahead takes no call. */
import { useLayoutEffect, useState } from "preact/hooks";
import { type ArgsOf, type CallError, call, type DataOf } from "../api.ts";
import type { Calling } from "../use-call.ts";

export type PictureArgs = ArgsOf<"draw_page">;
export type PagePicture = DataOf<"draw_page">;

const MAX_KEPT = 24;
/** Its file may change. */
const KEEP_MS = 120_000;
/** In pixels. Few sizes, so that a picture outlasts a change of the window's. */
const WIDTHS = [1000, 1500, 2000, 3000];

const kept = new Map<string, { picture: PagePicture; at: number }>();

/** The least size that is sharp at a width on this screen. */
export function pictureWidth(cssWidth: number): number {
  return WIDTHS.find((width) => width >= cssWidth * Math.max(devicePixelRatio, 1.3)) ?? WIDTHS.at(-1)!;
}

/** @param ahead are fetched, one by one, once the picture itself is there */
export function usePicture(
  args: PictureArgs | undefined,
  ahead: (picture: PagePicture) => PictureArgs[] = () => [],
): Calling<PagePicture> {
  const key = args && keyOf(args);
  const [answer, setAnswer] = useState<{ key?: string; data?: PagePicture; error?: CallError }>({});
  const [round, setRound] = useState(0);

  useLayoutEffect(() => {
    if (!args) return;
    const cancel = new AbortController();
    const { signal } = cancel;
    fetchPicture(args, signal).then(
      async (data) => {
        if (!signal.aborted) setAnswer({ key, data });
        // A page that fails says so when someone turns to it.
        for (const next of ahead(data)) if (!signal.aborted) await fetchPicture(next, signal).catch(() => {});
      },
      (error) => signal.aborted || setAnswer({ key, error }),
    );
    return () => cancel.abort();
  }, [key, round]);

  const loading = answer.key !== key || !key;
  return { data: answer.data, error: loading ? undefined : answer.error, loading, reload: () => setRound(round + 1) };
}

async function fetchPicture(args: PictureArgs, signal: AbortSignal): Promise<PagePicture> {
  const key = keyOf(args);
  const known = kept.get(key);
  if (known && Date.now() - known.at < KEEP_MS) return known.picture;
  const picture = await call("draw_page", args, { signal });
  kept.delete(key);
  kept.set(key, { picture, at: Date.now() });
  if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value!);
  return picture;
}

function keyOf(args: PictureArgs): string {
  return JSON.stringify(args, Object.keys(args).sort());
}
