/** The entry of the thread that reads one capture. */
import { parentPort, workerData } from "node:worker_threads";
import { SpecwireError } from "../../model/errors.ts";
import { runJob } from "./capture-jobs.ts";

export type Message = { share: number } | { result: unknown } | Pick<SpecwireError, "code" | "problem" | "remedy">;

const post = (message: Message): void => parentPort!.postMessage(message);

try {
  post({ result: await runJob(workerData, (share) => post({ share })) });
} catch (error) {
  if (!(error instanceof SpecwireError)) throw error;
  post({ code: error.code, problem: error.problem, remedy: error.remedy });
}
