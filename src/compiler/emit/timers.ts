import { DUE, FEW_TIMERS, Timer, Timers } from "../../engine/clock/timers.ts";
import type { Population } from "../tree/world.ts";
import { type Code, js, type Operand } from "./code.ts";
import type { Emitter } from "./emitter.ts";
import type { Frame } from "./frame.ts";

/** What the code that asks a timer has to know of it. */
export interface TimerParts {
  /** What a batch calls its transition. */
  readonly trigger: Operand;
  readonly deadlines: Code;
  /** Added to a slot, it numbers an agent across the run. */
  readonly offset: Operand;
  inSource(frame: Frame, agent: Code): Code;
}

/** Some timers that are asked together. A few are each named in the code; of more, a tournament gives the first. */
export class TimersCode {
  readonly #program: Emitter;
  readonly #timers: Code;
  readonly #asked = new Map<Code, TimerParts>();
  readonly #few: boolean;

  constructor(program: Emitter, count: number, owners: readonly Population[]) {
    const expected = owners.reduce((entries, { declared }) => entries + declared.count, 64);
    this.#program = program;
    this.#timers = program.declare(
      js`timers`,
      program.stateful(undefined, program.construct(Timers, js`Timers`, [program.clock, count, expected])),
    );
    this.#few = count <= FEW_TIMERS;
    if (this.#few) return;
    const first = js`${this.#timers}.first`;
    const lane = js`${first}.lane`;
    const inSource = (_: Frame, agent: Code) => js`${lane}.includes(${agent})`;
    this.#asked.set(first, {
      trigger: js`${first}.trigger`,
      deadlines: js`${lane}.values`,
      offset: js`${lane}.roster.offset`,
      inSource,
    });
  }

  /** `name` is the timer's in checkpoints. */
  add(name: string, lane: Code, rate: number, parts: TimerParts): Code {
    const program = this.#program;
    const timer = program.declare(
      js`timer`,
      program.stateful(name, program.construct(Timer, js`Timer`, [this.#timers, parts.trigger, lane, rate])),
    );
    if (this.#few) this.#asked.set(timer, parts);
    return timer;
  }

  /** While `test` holds of a timer, runs `waits` if its first agent still does, and drops that agent. */
  #drain(frame: Frame, timer: Code, test: Code, waits: (inner: Frame, agent: Code) => void): void {
    const { deadlines, inSource } = this.#asked.get(timer) as TimerParts;
    frame.nest(js`while (${test})`, (loop) => {
      const agent = loop.constant(js`agent`, js`${timer}.firstAgent`);
      loop.branch(js`${deadlines}[${agent}] === ${timer}.firstDeadline && ${inSource(loop, agent)}`, (inner) =>
        waits(inner, agent),
      );
      loop.line(js`${timer}.dropFirst();`);
    });
  }

  /** Moves all that is due now into a batch. */
  collect(frame: Frame, batch: Code): void {
    for (const [timer, { trigger, deadlines, offset }] of this.#asked)
      this.#drain(frame, timer, js`${timer}.due <= ${this.#program.clock}.now`, (inner, agent) => {
        inner.line(js`${deadlines}[${agent}] = ${DUE};`);
        inner.line(js`${batch}.add(${trigger}, ${offset} + ${agent});`);
      });
  }

  nextTime(frame: Frame): Code {
    const next = frame.variable(js`next`, Infinity);
    for (const timer of this.#asked.keys()) {
      this.#drain(frame, timer, js`${timer}.due < Infinity`, (inner) => inner.line(js`break;`));
      frame.line(js`${next} = Math.min(${next}, ${timer}.due);`);
    }
    return next;
  }
}
