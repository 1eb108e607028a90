import { FEW_TIMERS, Timer, Timers } from "../../engine/clock/timers.ts";
import type { Population } from "../tree/world.ts";
import { type Code, js } from "./code.ts";
import type { Emitter } from "./emitter.ts";
import type { Frame } from "./frame.ts";

/** Some timers that are asked together. A few are each named in the code; of more, a tournament gives the first. */
export class TimersCode {
  readonly #program: Emitter;
  readonly #timers: Code;
  readonly #asked: Code[];
  readonly #few: boolean;

  constructor(program: Emitter, count: number, owners: readonly Population[]) {
    const expected = owners.reduce((entries, { declared }) => entries + declared.count, 64);
    this.#program = program;
    this.#timers = program.declare(
      js`timers`,
      program.stateful(undefined, program.construct(Timers, js`Timers`, [program.clock, count, expected])),
    );
    this.#few = count <= FEW_TIMERS;
    this.#asked = this.#few ? [] : [js`${this.#timers}.first`];
  }

  /** `name` is the timer's in checkpoints, and `trigger` what a batch calls it. */
  add(name: string, trigger: number, lane: Code, rate: number): Code {
    const program = this.#program;
    const timer = program.declare(
      js`timer`,
      program.stateful(name, program.construct(Timer, js`Timer`, [this.#timers, trigger, lane, rate])),
    );
    if (this.#few) this.#asked.push(timer);
    return timer;
  }

  /** Moves all that is due now into a batch. */
  collect(frame: Frame, batch: Code): void {
    for (const timer of this.#asked)
      frame.line(js`while (${timer}.due <= ${this.#program.clock}.now) ${timer}.expire(${batch});`);
  }

  nextTime(frame: Frame): Code {
    const next = frame.variable(js`next`, Infinity);
    for (const timer of this.#asked) {
      frame.line(js`while (${timer}.due < ${next} && ${timer}.abandoned) ${timer}.dropFirst();`);
      frame.line(js`if (${timer}.due < ${next}) ${next} = ${timer}.due;`);
    }
    return next;
  }
}
