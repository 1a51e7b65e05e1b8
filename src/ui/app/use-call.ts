import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { ProgressUpdate } from "../../services/runtime.ts";
import { type ArgsOf, type CallError, call, type DataOf, type ToolName } from "./api.ts";

export interface Calling<Data> {
  /** While a call with new arguments is under way, the last answer stays, so that nothing flickers. */
  data?: Data;
  error?: CallError;
  /** There is no answer to the present arguments yet. */
  loading: boolean;
  progress?: ProgressUpdate;
  reload(): void;
}

interface Options<Data> {
  /** Asks again so long after each answer, while the page can be seen. It ends when this gives nothing. */
  againAfterMs?: (data: Data) => number | undefined;
}

/** Calls a tool whenever its arguments change, and cancels the call before. Without arguments it calls nothing. */
export function useCall<Name extends ToolName>(
  tool: Name,
  args: ArgsOf<Name> | undefined,
  { againAfterMs }: Options<DataOf<Name>> = {},
): Calling<DataOf<Name>> {
  const question = args && JSON.stringify([tool, args]);
  const [answer, setAnswer] = useState<{ question?: string; data?: DataOf<Name>; error?: CallError }>({});
  const [progress, setProgress] = useState<ProgressUpdate>();
  const [round, setRound] = useState(0);
  const reload = useMemo(() => () => setRound((last) => last + 1), []);

  // A plain effect would wait for the next paint.
  useLayoutEffect(() => {
    if (!args) return setAnswer({});
    const cancel = new AbortController();
    const { signal } = cancel;
    const settle = (result: typeof answer): void => {
      if (signal.aborted) return;
      setAnswer({ question, ...result });
      setProgress(undefined);
    };
    call(tool, args, { signal, onProgress: setProgress }).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    );
    return () => {
      cancel.abort();
      setProgress(undefined);
    };
  }, [question, round]);

  useEffect(() => {
    const delay = answer.data && answer.question === question ? againAfterMs?.(answer.data) : undefined;
    if (delay === undefined) return;
    // A hidden page gets no animation frame.
    const timer = setTimeout(() => requestAnimationFrame(reload), delay);
    return () => clearTimeout(timer);
  }, [answer, question]);

  if (!args) return { loading: false, reload };
  const loading = answer.question !== question;
  return { data: answer.data, error: loading ? undefined : answer.error, loading, progress, reload };
}
