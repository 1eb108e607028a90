/** The study's end of a BullMQ queue: it posts tasks, and collects each one's reply once. */
import { createHash } from "node:crypto";
import { type Job, Queue, QueueEvents } from "bullmq";
import { pack, unpack } from "../../experiments/packing.ts";
import type { Executor, Reply } from "../../library/dispatcher.ts";
import { version } from "../package.ts";
import type { Parcel } from "../parcel.ts";
import { connect, QUEUE_NAME, type QueuedTask, queueError, shownAddress } from "./redis.ts";

const WATCH_MS = 1000;
/** Watches in a row that Redis may miss before the study gives up. */
const MOST_MISSES = 10;
/** What a killed study leaves in Redis goes after this many seconds. */
const LEFTOVER_SECONDS = 3600;
const KEPT = "What was finished is kept, and the same command goes on from it.";

export async function onQueue(address: string, parcel: Parcel, onNotice?: (text: string) => void): Promise<Executor> {
  const redis = await connect(address);
  const queue = new Queue<QueuedTask, string>(QUEUE_NAME, { connection: redis, streams: { events: { maxLen: 200 } } });
  const events = new QueueEvents(QUEUE_NAME, { connection: redis });
  // They reconnect by themselves, and `watch` notices when that fails.
  queue.on("error", () => {});
  events.on("error", () => {});
  const packed = Buffer.from(pack(parcel));
  const order = {
    parcel: `${QUEUE_NAME}:parcel:${createHash("sha256").update(packed).digest("hex")}`,
    version: version(),
  };
  const posted = new Map<string | undefined, { job: Job<QueuedTask, string>; settle(reply: string | Error): void }>();
  let threads = 0;
  let hasWarned = false;
  let misses = 0;
  let onWiden = () => {};
  let giveUp: (error: unknown) => void;
  const lost = new Promise<never>((_, reject) => {
    giveUp = reject;
  });
  lost.catch(() => {});

  /** Events bring replies at once, but can be missed. This finds those, and notices new workers and a lost server. */
  async function watch(): Promise<void> {
    if (++misses > MOST_MISSES) return giveUp(queueError(`Redis at ${shownAddress(address)} stopped answering.`, KEPT));
    if (!(await redis.expire(order.parcel, LEFTOVER_SECONDS)))
      await redis.set(order.parcel, packed, "EX", LEFTOVER_SECONDS);
    // A worker's name is its number of threads.
    const workers = await queue.getWorkers();
    threads = workers.reduce((total, { rawname }) => total + (Number(rawname.split(":").at(-1)) || 1), 0);
    misses = 0;
    if (threads === 0 && !hasWarned)
      onNotice?.(`Waiting for a worker. Start one with: teem worker --queue ${shownAddress(address)}`);
    hasWarned = threads === 0;
    for (const [id, { settle }] of posted) {
      const job = await queue.getJob(id ?? "");
      if (!job) settle(new Error("Redis no longer has it"));
      else if (job.finishedOn) settle(job.returnvalue ?? new Error(job.failedReason));
    }
    onWiden();
  }

  async function run(task: string): Promise<Reply> {
    const job = await queue.add(
      "task",
      { ...order, task },
      { removeOnComplete: { age: LEFTOVER_SECONDS }, removeOnFail: { age: LEFTOVER_SECONDS } },
    );
    const reply = await new Promise<string | Error>((settle) => posted.set(job.id, { job, settle }));
    posted.delete(job.id);
    job.remove().catch(() => {});
    if (reply instanceof Error) throw reply;
    return unpack<Reply>(Buffer.from(reply, "base64"));
  }

  function explained(error: Error): never {
    throw queueError(`A task on the queue failed: ${error.message}.`, KEPT);
  }

  events.on("completed", ({ jobId, returnvalue }) => posted.get(jobId)?.settle(returnvalue));
  events.on("failed", ({ jobId, failedReason }) => posted.get(jobId)?.settle(new Error(failedReason)));
  const timer = setInterval(() => watch().catch(() => {}), WATCH_MS);
  const executor: Executor = {
    get lanes() {
      return 2 * Math.max(1, threads);
    },
    taskMs: 250,
    run(task, _, widen) {
      onWiden = widen;
      return Promise.race([lost, run(Buffer.from(pack(task)).toString("base64")).catch(explained)]);
    },
    async close() {
      clearInterval(timer);
      if (redis.status === "ready") await Promise.allSettled([...posted.values()].map(({ job }) => job.remove()));
      events.close().catch(() => {});
      redis.disconnect();
    },
  };
  try {
    await Promise.race([lost, events.waitUntilReady().then(watch).catch(explained)]);
  } catch (error) {
    await executor.close();
    throw error;
  }
  return executor;
}
