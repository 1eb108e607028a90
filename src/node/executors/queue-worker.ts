/** The working end of the queue. Tasks run on a pool, so that this thread is free to keep its claim on them alive. */
import { availableParallelism } from "node:os";
import { type Job, Worker } from "bullmq";
import { wholeNumber } from "../../experiments/options.ts";
import { pack, unpack } from "../../experiments/packing.ts";
import type { Task } from "../../experiments/task.ts";
import type { Reply } from "../../library/dispatcher.ts";
import { consentOf } from "../consent.ts";
import { version } from "../package.ts";
import { inSharedMemory, Pool } from "./pool.ts";
import { connect, QUEUE_NAME, type QueuedTask } from "./redis.ts";

/** A task whose worker has been silent this long goes to another. */
const CLAIM_MS = 4000;
/** A task that has seen so many workers die is probably what kills them. */
const MOST_DEATHS = 5;

export interface WorkerOptions {
  readonly queue: string;
  /** Default: one for each core. */
  readonly workers?: number;
  /** Run the code of the models that arrive. */
  readonly allowCode?: boolean;
}

function blamingThisWorker(reply: Reply): Reply {
  if (!("job" in reply)) return reply;
  const hint = "A worker runs a model's code only if it was itself started with --allow-code.";
  return { ...reply, problems: reply.problems.map((each) => (each.code === "E_CONSENT" ? { ...each, hint } : each)) };
}

/** Resolves once it is serving, with its number of threads. It serves until the process ends. */
export async function serveQueue({
  queue,
  workers = availableParallelism(),
  allowCode,
}: WorkerOptions): Promise<number> {
  wholeNumber("workers", workers, 1);
  const redis = await connect(queue);
  const pool = new Pool(workers);
  const consent = consentOf(allowCode);
  let held: { key: string; parcel: Uint8Array } | undefined;

  async function parcelAt(key: string) {
    if (held?.key === key) return held;
    const bytes = await redis.getBuffer(key);
    if (!bytes) throw new Error("its model is no longer in Redis");
    held = { key, parcel: inSharedMemory(bytes) };
    return held;
  }

  async function work({ data }: Job<QueuedTask>): Promise<string> {
    if (data.version !== version()) throw new Error(`a worker has Teem ${version()}, and the study ${data.version}`);
    const task = unpack<Task>(Buffer.from(data.task, "base64"));
    const reply = await pool.run({ ...(await parcelAt(data.parcel)), consent, task });
    return Buffer.from(pack(blamingThisWorker(reply))).toString("base64");
  }

  const worker = new Worker(QUEUE_NAME, work, {
    connection: redis,
    name: String(workers),
    concurrency: workers,
    lockDuration: CLAIM_MS,
    stalledInterval: CLAIM_MS / 4,
    maxStalledCount: MOST_DEATHS,
  });
  // It reconnects by itself.
  worker.on("error", () => {});
  await worker.waitUntilReady();
  return workers;
}
