/** `teem/sdk` on Node, where a model can run on threads. */
import { backends } from "../sdk/backends.ts";

export * from "../sdk/index.ts";

backends.threads ??= async (...args) => (await import("./sdk-threads.ts")).startThreads(...args);
