import type { Code } from "./codes.ts";

/**
 * A failure in the middle of a run, thrown by code that knows the cause but not the circumstances.
 * The run adds the place, agent, time, seed and replication, and throws a `TeemError`.
 */
export class Fault extends Error {
  readonly code: Code;
  readonly hint: string;

  constructor(message: string, hint = "", code: Code = "E_RUN") {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}
