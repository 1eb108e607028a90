import type { Code } from "./codes.ts";
import { NOWHERE, problem, TeemError } from "./problem.ts";

/** Bad input that has no place in a model: an option, or a whole file. */
export function refusal(code: Code, message: string, hint = "", file?: string): TeemError {
  return new TeemError("input", [
    { ...problem(code, NOWHERE, message, hint), ...(file === undefined ? {} : { file }) },
  ]);
}
