import { Fault } from "../../src/problems/fault.ts";
import { NOWHERE, type Problem, problem, TeemError } from "../../src/problems/problem.ts";

/** Whatever was thrown, as something that the page can show. */
export function problemsOf(error: unknown): readonly Problem[] {
  if (error instanceof TeemError) return error.problems;
  if (error instanceof Fault) return [problem(error.code, NOWHERE, error.message, error.hint)];
  return [problem("E_RUN", NOWHERE, String(error))];
}
