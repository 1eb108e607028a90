/** How a command fails: its problems in words, perhaps as JSON too, and its exit status. */
import { Fault } from "../problems/fault.ts";
import { NOWHERE, problem, TeemError } from "../problems/problem.ts";
import { refusal } from "../problems/refusal.ts";
import { printProblems } from "./display/problems.ts";
import { print } from "./display/terminal.ts";

function asTeemError(error: unknown): TeemError {
  if (error instanceof TeemError) return error;
  if (error instanceof Fault) return refusal(error.code, error.message, error.hint);
  if (error instanceof RangeError && /allocat/i.test(error.message))
    return new TeemError("run", [
      problem("E_LIMIT", NOWHERE, "Memory ran out.", "Use fewer --workers, or a smaller model."),
    ]);
  if (process.env.TEEM_DEBUG) console.error(error);
  const hint = "This is a fault in Teem. Please report it with the model and the command; TEEM_DEBUG=1 shows where.";
  return new TeemError("run", [problem("E_INTERNAL", NOWHERE, String(error), hint)]);
}

export async function reportFailure(error: unknown, json: boolean): Promise<void> {
  const { stage, problems } = asTeemError(error);
  process.exitCode = stage === "input" ? 2 : 1;
  printProblems(problems);
  // Standard output may be what failed.
  if (json) await print([`${JSON.stringify({ problems })}\n`]).catch(() => {});
}
