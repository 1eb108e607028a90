import { Fault } from "../../problems/fault.ts";
import type { Value } from "../values/dynamic.ts";
import type { Stage } from "./stage.ts";

/** One call of a user's function. Its `agent`, its `api` and every view that they give end with it. */
export class Call {
  readonly stage: Stage;
  readonly slot: number;
  readonly payload: Value;
  readonly sender: Value;
  /** In the order of `stage.lets`. */
  readonly lets: readonly Value[];
  open = true;
  /** An agent that has been removed does nothing more, as its remaining actions would not. */
  acting = true;

  constructor(stage: Stage, slot: number, payload: Value, sender: Value, lets: readonly Value[]) {
    this.stage = stage;
    this.slot = slot;
    this.payload = payload;
    this.sender = sender;
    this.lets = lets;
  }
}

export function ended(): never {
  const hint = "Keep an agent's id, and look it up again with api.agent(population, id).";
  throw new Fault("An agent or api was kept from an earlier call, and has ended with it", hint);
}
