import { Fault } from "../problems/fault.ts";
import type { Agent } from "./agents/agent.ts";

/** The agent whose action is running on this thread. All isolation rests on comparing with it. */
export const turn: { agent: Agent | undefined } = { agent: undefined };

/** `deed` completes "An action cannot ...". */
export function forbidden(deed: string, instead = "Do it in the model's setup or step."): Fault {
  return new Fault(
    `An action cannot ${deed}.`,
    `An action changes only its own agent, mail and accumulators. ${instead}`,
  );
}

export function modelOnly(deed: string, instead?: string): void {
  if (turn.agent !== undefined) throw forbidden(deed, instead);
}
