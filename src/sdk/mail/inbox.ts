import type { Census } from "../agents/census.ts";
import { DeliveredDouble, DeliveredEmpty, DeliveredInteger } from "./generated.ts";
import { DOUBLE, EMPTY, INTEGER, type Kind, type Kinds } from "./kinds.ts";
import type { Message } from "./message.ts";
import { type Parcels, unpack } from "./parcels.ts";

/** For each thread, by rank: what its codes for kinds are on this thread. */
export type Translations = readonly (readonly number[])[];

/** The previous phase's mail for this thread's agents. A message becomes an object only when it is read. */
export abstract class Inbox {
  parcels: readonly Parcels[] = [];
  /** No slot from here on has mail. */
  slots = 0;
  /** The entries of a slot lie from `offsets[slot]` to `offsets[slot + 1]`. */
  protected offsets: Int32Array = new Int32Array(0);
  /** The code of every entry, if they are all alike; else 0. */
  protected onlyCode = 0;
  private ids: readonly string[] = [];
  protected readonly census: Census;
  private readonly kinds: Kinds;

  constructor(kinds: Kinds, census: Census) {
    this.kinds = kinds;
    this.census = census;
  }

  count(slot: number, { accepts }: Kind): number {
    if (slot >= this.slots) return 0;
    const first = this.offsets[slot];
    const end = this.offsets[slot + 1];
    if (this.onlyCode !== 0) return accepts[this.onlyCode] * (end - first);
    let count = 0;
    for (let entry = first; entry < end; entry++) count += accepts[this.codeAt(entry)];
    return count;
  }

  /** The mail of all slots that are flagged. */
  countFor(flags: Uint8Array, wanted: Kind): number {
    const { offsets, slots } = this;
    let count = 0;
    for (let slot = 0; slot < slots; slot++)
      if (offsets[slot] < offsets[slot + 1] && flags[slot] === 1) count += this.count(slot, wanted);
    return count;
  }

  read(slot: number, wanted: Kind): Message[] {
    if (slot >= this.slots) return [];
    return this.open(this.offsets[slot], new Array(this.count(slot, wanted)), wanted.accepts);
  }

  protected arrive(slots: number, offsets: Int32Array, onlyCode: number): void {
    this.ids = this.census.ids;
    this.slots = slots;
    this.offsets = offsets;
    this.onlyCode = onlyCode;
  }

  protected message(code: number, sender: number, value: number): Message {
    if (code === DOUBLE) return new DeliveredDouble(sender, this.ids, value);
    if (code === EMPTY) return new DeliveredEmpty(sender, this.ids, value);
    if (code === INTEGER) return new DeliveredInteger(sender, this.ids, value);
    return unpack(this.kinds.layout(this.kinds.all[code]), sender, this.ids, value, this.parcels);
  }

  protected abstract codeAt(entry: number): number;

  /** Fills `messages` with the accepted entries from `first` on. */
  protected abstract open(first: number, messages: Message[], accepts: Uint8Array): Message[];
}
