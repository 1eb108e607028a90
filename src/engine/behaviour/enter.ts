import type { Value } from "../values/dynamic.ts";
import { Api } from "./api.ts";
import { Call } from "./call.ts";
import type { Stage } from "./stage.ts";
import { type View, viewOf } from "./view.ts";

export type Rule = (agent: View, api: Api) => unknown;

/** What generated code calls for one action. Each call gets objects of its own, so that kept ones can be told apart. */
export function enter(stage: Stage, rule: Rule, failure: (error: unknown, slot: number) => unknown) {
  return (slot: number, payload: Value, sender: Value, lets: readonly Value[]): void => {
    const call = new Call(stage, slot, payload, sender, lets);
    try {
      rule(viewOf(call, stage.own, slot, true), new Api(call));
    } catch (error) {
      throw failure(error, slot);
    } finally {
      call.open = false;
    }
  };
}
