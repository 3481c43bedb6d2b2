import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { WORKER_SCRIPT, type Survey, type SurveyJob } from "./job";

/** Walking a large tree takes long enough to be felt in typing. Undefined if it is aborted. */
export async function surveyInWorker(job: SurveyJob, signal: AbortSignal): Promise<Survey | undefined> {
  const worker = new Worker(WORKER_SCRIPT, { workerData: job });
  try {
    const [survey] = (await once(worker, "message", { signal })) as [Survey];
    return survey;
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    await worker.terminate();
  }
}
