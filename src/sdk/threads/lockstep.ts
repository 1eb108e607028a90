import { Fault } from "../../problems/fault.ts";
import { isObject, unguarded } from "../data.ts";
import { ALONE, type Team } from "./team.ts";

const number = new Float64Array(1);
const words = new Int32Array(number.buffer);
/** How many values of the globals are checked at each phase. */
const DATA_BUDGET = 2000;

/** A thread's line to the others, with a checksum of all that its model code has done. */
export class Lockstep {
  team: Team;
  private checksum = 0;

  constructor(team = ALONE) {
    this.team = team;
  }

  note(value: number): void {
    if (this.team.size === 1) return;
    // Any two NaNs are the same value, whatever their bits.
    number[0] = Number.isNaN(value) ? Number.MAX_VALUE : value;
    const half = Math.imul(this.checksum ^ words[0], 0x9e3779b1);
    const whole = Math.imul(half ^ (half >>> 15) ^ words[1], 0x85ebca6b);
    this.checksum = (whole ^ (whole >>> 13)) + 1;
  }

  noteData(root: unknown): void {
    if (this.team.size === 1) return;
    const queue = [root];
    for (const given of queue) {
      const value = unguarded(given);
      if (typeof value === "number" || typeof value === "boolean") this.note(Number(value));
      else if (typeof value === "string") for (let k = 0; k < value.length; k++) this.note(value.charCodeAt(k));
      else if (isObject(value) && !("_world" in value)) {
        const iterable = Array.isArray(value) || value instanceof Map || value instanceof Float64Array;
        for (const item of iterable ? value : Object.values(value)) if (queue.push(item) > DATA_BUDGET) break;
      }
    }
  }

  /** Each thread's value, by rank, once it is known that all have done the same things on the way here. */
  share<Value>(occasion: string, value: Value): Value[] {
    if (this.team.size === 1) return [value];
    const seal = `${occasion}/${this.checksum}`;
    const shares = this.team.gather({ seal, value });
    if (shares.every((share) => share.seal === seal)) return shares.map((share) => share.value);
    throw new Fault(
      "The threads have parted ways: the model's code did not do the same on each.",
      "Draw from this.rng, not Math.random; read no clock; and let no action write a variable from outside it.",
    );
  }
}
