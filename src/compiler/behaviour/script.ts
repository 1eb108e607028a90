import type { Rule } from "../../engine/behaviour/enter.ts";
import type { Stateful } from "../../engine/memory/saved.ts";
import type { Problem } from "../../problems/problem.ts";
import type { CodeAction } from "./code-actions.ts";
import type { Failure } from "./failure.ts";
import type { Use } from "./reach.ts";

/** The code that one agent type has in one language. */
export interface Script {
  /** Why it cannot run, and warnings. */
  readonly problems: readonly Problem[];
  /** Why it may not run. That is no fault of the model's, so it is raised only when a run starts. */
  readonly refusal?: Problem;
  readonly uses: readonly Use[];
  /** Each copy of a program has its own. */
  instantiate(): ScriptInstance;
}

export interface ScriptInstance {
  rule(name: string): Rule;
  failure(error: unknown, action: CodeAction): Failure;
  /** What the code keeps from call to call, if Teem can see it. */
  readonly state?: Stateful;
}
