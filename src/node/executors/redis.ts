/** What the two ends of the queue agree on. */
import { Redis } from "ioredis";
import { NOWHERE, problem, TeemError } from "../../problems/problem.ts";
import { refusal } from "../../problems/refusal.ts";

export const QUEUE_NAME = "teem";
const CONNECT_MS = 5000;

/** A job on the queue. Its result is a packed `Reply` in base 64. */
export interface QueuedTask {
  /** The Redis key of the packed parcel. */
  readonly parcel: string;
  /** A packed `Task`, in base 64. */
  readonly task: string;
  /** Teem's. Only the same version is sure to give the same results. */
  readonly version: string;
}

/** The address without its password, for messages. */
export function shownAddress(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^rediss?:$/.test(url.protocol) || !url.host)
    throw refusal(
      "E_USAGE",
      "The queue's address is not a Redis URL.",
      "Write it as redis://HOST:PORT, or rediss:// for TLS.",
    );
  return `${url.protocol}//${url.host}`;
}

export function queueError(message: string, hint: string): TeemError {
  return new TeemError("run", [problem("E_QUEUE", NOWHERE, message, hint)]);
}

/** Fails at once if Redis does not answer now. A connection that is lost later is tried again. */
export async function connect(address: string): Promise<Redis> {
  const shown = shownAddress(address);
  const redis = new Redis(address, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    connectTimeout: CONNECT_MS,
    disconnectTimeout: 0,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error("no answer")), CONNECT_MS);
      redis.on("error", reject);
      redis
        .connect()
        .then(() => redis.ping())
        .then(resolve, reject);
    });
    return redis;
  } catch (error) {
    redis.disconnect();
    const reason = error instanceof Error ? error.message || String(Reflect.get(error, "code")) : error;
    throw queueError(
      `Cannot reach Redis at ${shown}: ${reason}.`,
      "Check that it is running, and the address and password.",
    );
  } finally {
    clearTimeout(timer);
  }
}
