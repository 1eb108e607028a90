import type { CodeOptions } from "../compiler/behaviour/options.ts";

/** The caller's consent, widened to Python by the environment variable that Naga's users already set. */
export function consentOf(allowCode: boolean | undefined): CodeOptions["allowCode"] {
  return allowCode === true || (process.env.NAGASIM_ALLOW_AGENT_PYTHON === "1" && "python");
}
