import { useState } from "preact/hooks";

export interface Task {
  isBusy: boolean;
  /** Why the last run failed. */
  error?: string;
  run(work: () => Promise<void>): void;
}

/** For work that the user starts, such as an upload. */
export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, "run">>({ isBusy: false });
  const run = (work: () => Promise<void>): void => {
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (error: Error) => setState({ isBusy: false, error: error.message }),
    );
  };
  return { ...state, run };
}
