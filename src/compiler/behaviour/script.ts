import type { Api } from "../../engine/behaviour/api.ts";
import type { View } from "../../engine/behaviour/view.ts";
import type { Stateful } from "../../engine/memory/saved.ts";
import type { Problem } from "../../problems/problem.ts";
import type { CodeAction } from "./code-actions.ts";
import type { Failure } from "./failure.ts";
import type { Directory, Use } from "./reach.ts";

export type Rule = (agent: View, api: Api) => unknown;

/** The code that one agent type has in one language. */
export interface Script {
  /** Why it cannot run, and warnings. */
  readonly problems: readonly Problem[];
  /** Why it may not run. That is no fault of the model's, so it is raised only when a run starts. */
  readonly refusal?: Problem;
  readonly uses: readonly Use[];
  /** The strings in it that may be names. */
  readonly strings?: readonly string[];
  /** See `radiiIn`. */
  readonly radii?: readonly (number | string)[];
  /** Each copy of a program has its own. */
  instantiate(): ScriptInstance;
}

export interface ScriptInstance {
  /** The directory is that of the population that will run it. */
  rule(name: string, directory: Directory): Rule;
  failure(error: unknown, action: CodeAction): Failure;
  /** What the code keeps from call to call, if Teem can see it. */
  readonly state?: Stateful;
}
