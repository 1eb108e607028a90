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

type Values = Record<string, unknown>;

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
    for (let k = 0; k < fields.length; k++) {
      const { type, initial } = fields[k];
      numbers[first + k] = type === "str" || type === "any" ? UNSET : Number(initial);
    }
    let next = 0;
    for (const name in payload) {
      const position = next < fields.length && fields[next].name === name ? next : positionOf(layout, name);
      numbers[first + position] = this.encode(layout, fields[position], (payload as Values)[name]);
      next = position + 1;
    }
    if (layout.inline) return numbers[first];
    this.used += fields.length;
    return first * this.team.size + this.team.rank;
  }

  /** Hands over the phase's payloads, which stay valid until the next phase has ended. */
  close(): Parcels {
    const { numbers, things } = this;
    [this.numbers, this.spare, this.things, this.used] = [this.spare, numbers, [], 0];
    return { numbers, things };
  }

  private encode(layout: Layout, { name, type }: MessageField, value: unknown): number {
    if (typeof value === "number" && (type === "float" || (type === "int" && Number.isSafeInteger(value))))
      return value;
    if (type === "any") return this.things.push(copied(value)) - 1;
    const checked =
      type === "str" && typeof value === "string" ? value : conform(nameOf(layout.type), name, type, value);
    if (typeof checked === "number") return checked;
    const { things } = this;
    for (let k = 0; k < things.length && k < COMMON; k++) if (things[k] === checked) return k;
    return things.push(checked) - 1;
  }

  private grow(length: number): void {
    const larger = new Float64Array(allocate(this.team, 16 * length));
    larger.set(this.numbers.subarray(0, this.used));
    this.numbers = larger;
  }
}

/** A fresh message from what `pack` returned. `parcels` are all threads', by rank. */
export function unpack(
  { type, fields, inline }: Layout,
  senderId: string,
  packed: number,
  parcels: readonly Parcels[],
): Message {
  const message: Message & Values = new type() as Message & Values;
  message.senderId = senderId;
  if (inline) {
    if (fields.length > 0) message[fields[0].name] = packed;
    return message;
  }
  const first = Math.floor(packed / parcels.length);
  const { numbers, things } = parcels[packed - first * parcels.length];
  for (let k = 0; k < fields.length; k++) {
    const field = fields[k];
    const number = numbers[first + k];
    if (field.type === "float" || field.type === "int") message[field.name] = number;
    else if (field.type === "bool") message[field.name] = number !== 0;
    else if (number !== UNSET) message[field.name] = field.type === "str" ? things[number] : copied(things[number]);
  }
  return message;
}
