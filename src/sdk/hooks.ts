import type { Agent } from "./agents/agent.ts";
import { checkChoice, checkSynchronous, wrong } from "./arguments.ts";
import type { ABMModel } from "./model.ts";
import { modelOnly } from "./turn.ts";

export interface PhaseInfo {
  readonly tick: number;
  /** Its position in the step, from 0. */
  readonly index: number;
  /** The names of its actions. */
  readonly actions: readonly string[];
}

/** What a listener to each event is given. */
export interface HookEvents {
  beforeSetup: ABMModel;
  afterSetup: ABMModel;
  beforeStep: ABMModel;
  afterStep: ABMModel;
  beforePhase: PhaseInfo;
  afterPhase: PhaseInfo;
  agentCreated: Agent;
  /** Just before it goes, so its state can still be read. */
  agentRemoved: Agent;
}

/** Listeners are model code: they run outside actions, in the order in which they were added. */
export class HookRegistry {
  private readonly listeners: { [Event in keyof HookEvents]: readonly ((subject: HookEvents[Event]) => void)[] } = {
    beforeSetup: [],
    afterSetup: [],
    beforeStep: [],
    afterStep: [],
    beforePhase: [],
    afterPhase: [],
    agentCreated: [],
    agentRemoved: [],
  };

  /** Returns a function that takes the listener off again. */
  on<Event extends keyof HookEvents>(event: Event, listener: (subject: HookEvents[Event]) => void): () => void {
    modelOnly("add a hook");
    checkChoice("event", event, Object.keys(this.listeners));
    if (typeof listener !== "function") throw wrong("A hook", "a function", listener);
    Reflect.set(this.listeners, event, [...this.listeners[event], listener]);
    return () => {
      modelOnly("remove a hook");
      Reflect.set(
        this.listeners,
        event,
        this.listeners[event].filter((other) => other !== listener),
      );
    };
  }

  /** @internal */
  _emit<Event extends keyof HookEvents>(event: Event, subject: HookEvents[Event]): void {
    for (const listener of this.listeners[event]) checkSynchronous("A hook", listener(subject));
  }
}
