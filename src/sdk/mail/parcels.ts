/** Payloads as numbers. One that does not fit in its message's row lies in a pool, and the row says where. */
import { unknown, wrong } from "../arguments.ts";
import { copied } from "../data.ts";
import { conform } from "../schema.ts";
import { allocate, type Team } from "../threads/team.ts";
import type { Layout, MessageField } from "./kinds.ts";
import { type Message, nameOf } from "./message.ts";

/** One thread's payloads of one phase: a number for each field. That of a string or object is a place in `things`. */
export interface Parcels {
  readonly numbers: Float64Array;
  readonly things: readonly unknown[];
}

/** In place of a thing: the field keeps the value that its class gives it. */
const UNSET = -1;
/** So many of a phase's first things are searched before another is added, since strings tend to repeat. */
const COMMON = 8;

/** A pooled payload is packed as its place in the pool times this, plus its thread's rank. */
const RANKS = 64;
const RANK_MASK = RANKS - 1;

function positionOf({ type, fields }: Layout, name: string): number {
  const position = fields.findIndex((field) => field.name === name);
  if (position >= 0) return position;
  throw unknown(
    `${nameOf(type)} field`,
    name,
    fields.map((field) => field.name),
  );
}

export class Packer {
  private readonly team: Team;
  private numbers: Float64Array = new Float64Array(0);
  /** The previous phase's pool, which is being read while this one is written. */
  private spare: Float64Array = new Float64Array(0);
  private things: unknown[] = [];
  private used = 0;

  constructor(team: Team) {
    this.team = team;
  }

  /** The number that stands for `payload` in a message's row. */
  pack(layout: Layout, payload: object | undefined): number {
    const { fields } = layout;
    if (typeof payload !== "object" && payload !== undefined)
      throw wrong("A payload", "an object, like { body: 1 }", payload);
    const first = this.used;
    if (first + fields.length >= this.numbers.length) this.grow(first + fields.length + 1);
    const { numbers } = this;
    if (layout.packQuickly?.(payload, numbers, first, this) !== true) this.packAny(layout, payload, first);
    if (layout.inline) return numbers[first];
    this.used += fields.length;
    return first * RANKS + this.team.rank;
  }

  /** The place of a string in `things`. */
  intern(text: string): number {
    const { things } = this;
    for (let k = 0; k < things.length && k < COMMON; k++) if (things[k] === text) return k;
    return things.push(text) - 1;
  }

  private packAny(layout: Layout, payload: object | undefined, first: number): void {
    const { fields } = layout;
    const { numbers } = this;
    for (let k = 0; k < fields.length; k++) {
      const { type, initial } = fields[k];
      numbers[first + k] = type === "str" || type === "any" ? UNSET : Number(initial);
    }
    for (const [name, value] of Object.entries(payload ?? {})) {
      const position = positionOf(layout, name);
      numbers[first + position] = this.encode(layout, fields[position], value);
    }
  }

  /** Hands over the phase's payloads, which stay valid until the next phase has ended. */
  close(): Parcels {
    const { numbers, things } = this;
    [this.numbers, this.spare, this.things, this.used] = [this.spare, numbers, [], 0];
    return { numbers, things };
  }

  private encode(layout: Layout, { name, type }: MessageField, value: unknown): number {
    if (type === "any") return this.things.push(copied(value)) - 1;
    const checked = conform(nameOf(layout.type), name, type, value);
    return typeof checked === "number" ? checked : this.intern(checked);
  }

  private grow(length: number): void {
    const larger = new Float64Array(allocate(this.team, 16 * length));
    larger.set(this.numbers.subarray(0, this.used));
    this.numbers = larger;
  }
}

/** In numbers. */
const CACHE_LINE = 8;

/** Reads from the cache lines that a pooled payload most likely spans. Any other `packed` is harmless. */
export function peek(parcels: readonly Parcels[], packed: number): number {
  const { numbers } = parcels[packed & RANK_MASK] ?? parcels[0];
  const first = (packed / RANKS) >>> 0;
  return first + CACHE_LINE < numbers.length ? numbers[first] + numbers[first + CACHE_LINE - 1] : 0;
}

/** A fresh message from what `pack` returned. `parcels` are all threads', by rank. */
export function unpack(
  layout: Layout,
  sender: number,
  ids: readonly string[],
  packed: number,
  parcels: readonly Parcels[],
): Message {
  const { Opener, inline, fields } = layout;
  if (Opener !== undefined && inline) return new Opener(sender, ids, packed);
  const first = inline ? 0 : (packed / RANKS) | 0;
  const { numbers, things } = inline ? { numbers: Float64Array.of(packed), things: [] } : parcels[packed & RANK_MASK];
  if (Opener !== undefined) return new Opener(sender, ids, first, numbers, things);
  const message = new layout.type();
  message.senderId = ids[sender];
  for (const [k, { name, type }] of fields.entries()) {
    const number = numbers[first + k];
    if (type !== "str" && type !== "any") Reflect.set(message, name, type === "bool" ? number !== 0 : number);
    else if (number !== UNSET) Reflect.set(message, name, copied(things[number]));
  }
  return message;
}
