import { serveQueue, type WorkerOptions } from "../../node/executors/queue-worker.ts";
import { shownAddress } from "../../node/executors/redis.ts";
import { notify } from "../display/terminal.ts";

export async function worker(options: WorkerOptions): Promise<void> {
  const threads = await serveQueue(options);
  notify(`Serving ${shownAddress(options.queue)} on ${threads} thread${threads === 1 ? "" : "s"}. Ctrl-C stops.`);
}
