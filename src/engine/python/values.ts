/**
 * Python's values. None, bools, strings and lists are JavaScript's own. A whole JavaScript number is an int, and is
 * always a safe integer other than -0; larger ints are bigints. Any other number is a float, and a float that happens
 * to be whole is boxed. Code reaches these only through the functions of this folder, never through a property.
 */
import { Api } from "../behaviour/api.ts";
import { View } from "../behaviour/view.ts";
import { raise } from "./errors.ts";

export type Int = number | bigint;
export type Value = null | boolean | Int | string | Value[] | WholeFloat | View | Api | Instance;

export class WholeFloat {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

/** Every other value. */
export abstract class Instance {
  abstract get typeName(): string;
}

/** An instance that a loop can run over. */
export abstract class Collection extends Instance {
  /** Undefined for an iterator. */
  abstract get size(): number | undefined;
  abstract members(): Iterable<Value>;
}

export function float(value: number): number | WholeFloat {
  return Number.isInteger(value) ? new WholeFloat(value) : value;
}

/** A number from the model, which does not tell 2 from 2.0: whole ones are ints. */
export function fromNumber(value: number): number | WholeFloat {
  return Number.isSafeInteger(value) ? value + 0 : float(value);
}

export function typeName(value: Value): string {
  if (value === null) return "NoneType";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "string") return "str";
  if (value instanceof Instance) return value.typeName;
  if (value instanceof View) return "agent";
  if (value instanceof Api) return "api";
  if (Array.isArray(value)) return "list";
  return typeof value === "bigint" || Number.isInteger(value) ? "int" : "float";
}

export function truth(value: Value): boolean {
  if (typeof value === "boolean") return value;
  if (typeof value === "number") return value !== 0;
  if (typeof value !== "object" || value === null) return Boolean(value);
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof WholeFloat) return value.value !== 0;
  return !(value instanceof Collection) || value.size !== 0;
}

/** The value of a bool, an int or a float. */
export function numeric(value: Value): number | bigint | undefined {
  if (typeof value === "number" || typeof value === "bigint") return value;
  if (typeof value === "boolean") return Number(value);
  return value instanceof WholeFloat ? value.value : undefined;
}

/** The value of a bool or an int. */
export function integral(value: Value): Int | undefined {
  if (typeof value === "number") return Number.isInteger(value) ? value : undefined;
  return typeof value === "bigint" || typeof value === "boolean" ? numeric(value) : undefined;
}

export function expected(wanted: string, value: Value, hint = ""): never {
  raise("TypeError", `expected ${wanted}, not ${typeName(value)}`, hint);
}

function widen(value: Value): number {
  if (value instanceof WholeFloat) return value.value;
  const number = Number(numeric(value) ?? expected("a number", value));
  return Number.isFinite(number) ? number : raise("OverflowError", "int too large to convert to float");
}

export function toFloat(value: Value): number {
  return typeof value === "number" ? value : widen(value);
}

export function toInt(value: Value): Int {
  const hint = "Attributes and the results of / are floats: write int(x), or divide with //.";
  return integral(value) ?? expected("an int", value, typeName(value) === "float" ? hint : "");
}

/** An int that counts or indexes, where rounding one past 2^53 does no harm. */
export function toIndex(value: Value): number {
  return typeof value === "number" && (value | 0) === value ? value : Number(toInt(value));
}

export function toText(value: Value): string {
  return typeof value === "string" ? value : expected("a str", value);
}
