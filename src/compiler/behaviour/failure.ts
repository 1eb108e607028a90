import { PlacedFault } from "../../engine/placed-fault.ts";
import type { Code } from "../../problems/codes.ts";
import { Fault } from "../../problems/fault.ts";
import { type Place, TeemError } from "../../problems/problem.ts";
import type { SourcePosition } from "./options.ts";

/** The place of every routine that code calls. The code's own line takes its stead. */
export const IN_CODE: Place = { path: "" };

/** These mean the same whether code or an action ran into them. */
const KEPT: readonly Code[] = ["E_POPULATION_FULL", "E_LIMIT"];

/** What came out of users' code, and where. */
export interface Failure {
  readonly cause: unknown;
  /** Says which function failed, and on which line. */
  readonly heading: string;
  readonly code: Code;
  readonly place: Place;
  readonly position?: SourcePosition;
}

/** What to throw. A failure in an action that the code set off, through a birth, has its own place and stays as it is. */
export function placedFailure({ cause, heading, code, place, position }: Failure, actor?: string): unknown {
  if (cause instanceof TeemError || (cause instanceof PlacedFault && cause.place.path !== IN_CODE.path)) return cause;
  const inner = cause instanceof PlacedFault ? cause.fault : cause;
  const fault =
    inner instanceof Fault
      ? new Fault(`${heading}: ${inner.message}`, inner.hint, KEPT.includes(inner.code) ? inner.code : code)
      : new Fault(`${heading}: ${String(inner)}`, "", code);
  return new PlacedFault(fault, place, actor, position);
}
