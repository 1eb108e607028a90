import { Fault } from "../../problems/fault.ts";
import { withSeparators } from "../../problems/limits.ts";
import type { Stateful } from "../memory/saved.ts";

const LAST_SERIAL = 2 ** 31 - 1;

type SavedRoster = { used: number; lastSerial: number; serials: Int32Array };

export interface RosterShape {
  readonly name: string;
  readonly initial: number;
  readonly maxCount: number;
  readonly capacity: number;
  readonly offset: number;
}

/** Which slots of a population hold a live agent. */
export class Roster implements Stateful<SavedRoster> {
  readonly name: string;
  readonly initial: number;
  /** The slots of all earlier populations: added to a slot, it numbers an agent across the run. */
  readonly offset: number;
  /** No slot from here up has been used. */
  used = 0;
  alive = 0;
  /** The newest agent's serial. */
  lastSerial = 0;
  /** One more than each agent's stream key, so never the same for two; 0 in an empty slot. None if nobody is born or removed. */
  private readonly serials: Int32Array | undefined;
  private readonly maxCount: number;
  /** A bit for each free slot below `used`, and a bit for each word of those that is not 0. */
  private readonly free: Int32Array;
  private readonly freeWords: Int32Array;
  private freeCount = 0;
  private firstFreeWord = 0;

  constructor({ name, initial, maxCount, capacity, offset }: RosterShape, serials?: Int32Array) {
    this.name = name;
    this.initial = initial;
    this.maxCount = maxCount;
    this.offset = offset;
    this.serials = serials;
    this.free = new Int32Array(serials ? (capacity >> 5) + 1 : 0);
    this.freeWords = new Int32Array(serials ? (capacity >> 10) + 1 : 0);
  }

  /** Whether a slot holds the agent with this serial. */
  holds(slot: number, serial: number): boolean {
    return !this.serials || this.serials[slot] === serial;
  }

  isLive(slot: number): boolean {
    return slot >= 0 && slot < this.used && (slot | 0) === slot && this.serials?.[slot] !== 0;
  }

  serialOf(slot: number): number {
    return this.serials ? this.serials[slot] : slot + 1;
  }

  /** The live slots, ascending. */
  living(): Int32Array {
    const slots = new Int32Array(this.alive);
    for (let slot = 0, k = 0; k < slots.length; slot++) if (this.serials?.[slot] !== 0) slots[k++] = slot;
    return slots;
  }

  /** Takes the lowest free slot for the agent numbered `lastSerial`. The caller writes the serial and counts it alive. */
  claim(): number {
    if (this.alive === this.maxCount || this.lastSerial++ === LAST_SERIAL) this.refuse();
    if (this.freeCount === 0) return this.used++;
    this.freeCount--;
    const { free, freeWords } = this;
    let group = this.firstFreeWord;
    while (freeWords[group] === 0) group++;
    this.firstFreeWord = group;
    const words = freeWords[group];
    const word = (group << 5) | (31 - Math.clz32(words & -words));
    const slots = free[word];
    free[word] = slots & (slots - 1);
    if (free[word] === 0) freeWords[group] = words & (words - 1);
    return (word << 5) | (31 - Math.clz32(slots & -slots));
  }

  /** The slot that `claim` would take. */
  nextSlot(): number {
    if (this.freeCount === 0) return this.used;
    const { lastSerial, maxCount, alive } = this;
    if (alive === maxCount) return this.used;
    const slot = this.claim();
    this.release(slot);
    this.lastSerial = lastSerial;
    return slot;
  }

  release(slot: number): void {
    this.free[slot >> 5] |= 1 << slot;
    this.freeWords[slot >> 10] |= 1 << (slot >> 5);
    this.freeCount++;
    if (slot >> 10 < this.firstFreeWord) this.firstFreeWord = slot >> 10;
  }

  reset(): void {
    this.free.fill(0, 0, (this.used >> 5) + 1);
    this.freeWords.fill(0, 0, (this.used >> 10) + 1);
    this.serials?.fill(0, 0, this.used);
    this.used = this.alive = this.lastSerial = this.initial;
    this.freeCount = this.firstFreeWord = 0;
  }

  save(): SavedRoster {
    const { used, lastSerial } = this;
    return { used, lastSerial, serials: this.serials?.slice(0, used) ?? new Int32Array(0) };
  }

  restore({ used, lastSerial, serials }: SavedRoster): void {
    this.used = used;
    this.lastSerial = lastSerial;
    this.serials?.set(serials);
    for (let slot = 0; slot < serials.length; slot++) if (serials[slot] === 0) this.release(slot);
    this.alive = used - this.freeCount;
  }

  private refuse(): never {
    if (this.alive < this.maxCount)
      throw new Fault(
        `"${this.name}" has had ${withSeparators(LAST_SERIAL)} agents, which is the limit`,
        "",
        "E_LIMIT",
      );
    throw new Fault(
      `E_POPULATION_FULL: a birth would take "${this.name}" past its max_count of ${this.maxCount}`,
      "Raise the population's max_count: room that is never used costs no memory.",
      "E_POPULATION_FULL",
    );
  }
}
