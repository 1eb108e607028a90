/** The latest transitions and births of all agents, in a ring. Each entry points to its agent's previous one. */
import type { Chronicler } from "./seekable-run.ts";
import type { AgentReference } from "./subject.ts";

export interface LoggedEvent {
  readonly time: number;
  /** A position in the population's transitions; absent for the agent's birth. */
  readonly transition?: number;
}

const BIRTH = -1;

export class TransitionLog implements Chronicler {
  private readonly capacity: number;
  private readonly times: Float64Array;
  private readonly previous: Float64Array;
  /** Population, agent and transition in turn. */
  private readonly subjects: Int32Array;
  /** By population and agent, the number of the latest entry. Entries are numbered from 1. */
  private readonly latest: Float64Array[] = [];
  private newest = 0;
  private oldest = 1;

  constructor(capacity = 2 ** 21) {
    this.capacity = capacity;
    this.times = new Float64Array(capacity);
    this.previous = new Float64Array(capacity);
    this.subjects = new Int32Array(3 * capacity);
  }

  transition(time: number, population: number, agent: number, transition: number): void {
    let latest = this.latest[population];
    if (!latest || agent >= latest.length) {
      const grown = new Float64Array(2 * agent + 64);
      if (latest) grown.set(latest);
      latest = this.latest[population] = grown;
    }
    const slot = ++this.newest % this.capacity;
    this.oldest = Math.max(this.oldest, this.newest - this.capacity + 1);
    this.times[slot] = time;
    this.previous[slot] = latest[agent];
    this.subjects[3 * slot] = population;
    this.subjects[3 * slot + 1] = agent;
    this.subjects[3 * slot + 2] = transition;
    latest[agent] = this.newest;
  }

  birth(time: number, population: number, agent: number): void {
    this.transition(time, population, agent, BIRTH);
  }

  forgetAfter(time: number): void {
    for (; this.newest >= this.oldest && this.times[this.newest % this.capacity] > time; this.newest--) {
      const slot = this.newest % this.capacity;
      this.latest[this.subjects[3 * slot]][this.subjects[3 * slot + 1]] = this.previous[slot];
    }
  }

  /** Newest first, up to `time`, and none from before the agent's birth. */
  recent(agent: AgentReference, time: number, most: number): LoggedEvent[] {
    const events: LoggedEvent[] = [];
    for (const event of this.eventsOf(agent)) {
      if (event.time > time) continue;
      if (events.push(event) === most || event.transition === undefined) break;
    }
    return events;
  }

  /** Whether the agent's index went to a newborn after the earlier of two times and by the later. */
  rebornBetween(agent: AgentReference, one: number, other: number): boolean {
    for (const { time, transition } of this.eventsOf(agent)) {
      if (time <= Math.min(one, other)) break;
      if (transition === undefined && time <= Math.max(one, other)) return true;
    }
    return false;
  }

  private *eventsOf({ population, id }: AgentReference): Generator<LoggedEvent> {
    let entry = this.latest[population]?.[id] ?? 0;
    for (; entry >= this.oldest; entry = this.previous[entry % this.capacity]) {
      const slot = entry % this.capacity;
      const transition = this.subjects[3 * slot + 2];
      yield transition === BIRTH ? { time: this.times[slot] } : { time: this.times[slot], transition };
    }
  }
}
