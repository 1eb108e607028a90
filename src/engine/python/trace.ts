import { raise } from "./errors.ts";
import type { Value } from "./values.ts";

/** What was thrown, and the innermost statement that it came out of. */
export class Traced extends Error {
  /** A position in the translation's list of sites. */
  readonly site: number;

  constructor(cause: unknown, site: number) {
    super("", { cause });
    this.site = site;
  }
}

export function trace(error: unknown, site: number): Traced {
  return error instanceof Traced ? error : new Traced(error, site);
}

/** Reads a variable that may not have been assigned yet. */
export function assigned(value: Value | undefined, name: string): Value {
  return value === undefined ? raise("UnboundLocalError", `${name} has no value yet`, "Assign to it first.") : value;
}
