import { Agent, type AgentClass } from "./agents/agent.ts";
import { wrong } from "./arguments.ts";

/** A function to run on every agent of a class, and of its subclasses, that has not stopped. */
export class Action<Actor extends Agent = Agent> {
  readonly agentType: AgentClass<Actor>;
  /** Typed as a method, so that an action on any class is an `Action`. */
  readonly fn: { fn(agent: Actor): void }["fn"];
  /** For errors and the architecture. Default: the function's name. */
  readonly name: string;

  constructor(agentType: AgentClass<Actor>, fn: (agent: Actor) => void, name?: string) {
    if (!Object.is(agentType, Agent) && !(agentType?.prototype instanceof Agent)) {
      throw wrong("The first argument of an action", "a class that extends Agent", agentType);
    }
    if (typeof fn !== "function") throw wrong("The second argument of an action", "a function", fn);
    this.agentType = agentType;
    this.fn = fn;
    this.name = name ?? fn.name;
  }

  static create<Actor extends Agent>(
    agentType: AgentClass<Actor>,
    fn: (agent: Actor) => void,
    name?: string,
  ): Action<Actor> {
    return new Action(agentType, fn, name);
  }
}

/** Actions that make up one phase: their mail is delivered together, when all have run. */
export class Split {
  readonly actions: readonly Action[];

  constructor(...actions: readonly (Action | Split)[]) {
    this.actions = actions.flatMap((part) => {
      if (part instanceof Split) return part.actions;
      if (part instanceof Action) return [part];
      throw wrong("Each part of a split", "an action", part);
    });
  }
}

/** Phases, one after another, with mail delivered between them. */
export class Sequence {
  /** The actions of each phase. */
  readonly phases: readonly (readonly Action[])[];

  constructor(...parts: readonly (Action | Split | Sequence)[]) {
    this.phases = parts.flatMap((part) => {
      if (part instanceof Sequence) return part.phases;
      if (part instanceof Split) return [part.actions];
      if (part instanceof Action) return [[part]];
      throw wrong(
        "What is run",
        "an action, a split or a sequence",
        part,
        "Wrap a function with Action.create(Class, fn).",
      );
    });
  }
}
