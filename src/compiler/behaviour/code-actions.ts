import type { AgentType } from "../../model/checked.ts";
import type { Action, ActionOf } from "../../model/checked-actions.ts";

/** An action that runs users' code. */
export type CodeAction = ActionOf<"python" | "call">;

export function codeActionsIn(actions: readonly Action[]): CodeAction[] {
  return actions.flatMap((action) => {
    if (action.kind === "if") return codeActionsIn([...action.whenTrue, ...action.whenFalse]);
    return action.kind === "python" || action.kind === "call" ? [action] : [];
  });
}

export function codeActionsOf({ onTick, states, transitions }: AgentType): CodeAction[] {
  const lists = [
    onTick,
    ...states.flatMap(({ entry, exit }) => [entry, exit]),
    ...transitions.map(({ actions }) => actions),
  ];
  return lists.flatMap(codeActionsIn);
}
