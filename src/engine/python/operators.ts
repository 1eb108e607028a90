/** Operators on values of any type. Each tries plain numbers first, in a function small enough for V8 to inline. */
import { COST, grow, spend } from "./budget.ts";
import { contains, itemsOfBoth } from "./compare.ts";
import { raise } from "./errors.ts";
import { byZero, divideFloats, floorDivideFloats, moduloFloats, powerOfFloats } from "./floats.ts";
import { bitsIn, exactRatio, floorQuotient, magnitude, narrow, reserveBits } from "./integers.ts";
import { collect, list, Tuple, tuple } from "./sequences.ts";
import { Dict, isSetLike, ValueSet } from "./tables.ts";
import { float, integral, numeric, toFloat, toIndex, toInt, typeName, type Value } from "./values.ts";

type Operator<Operand, Result = Operand> = (a: Operand, b: Operand) => Result;

function unsupported(symbol: string, a: Value, b: Value): never {
  raise("TypeError", `${symbol} does not apply to ${typeName(a)} and ${typeName(b)}`);
}

/** Ints give an int, through doubles while those are exact. A float makes the result a float. */
function arithmetic(
  symbol: string,
  onFloats: Operator<number>,
  onInts: Operator<bigint>,
  onOthers?: Operator<Value, Value | undefined>,
): Operator<Value> {
  return (a, b) => {
    if (numeric(a) === undefined || numeric(b) === undefined) return onOthers?.(a, b) ?? unsupported(symbol, a, b);
    const x = integral(a);
    const y = integral(b);
    if (x === undefined || y === undefined) return float(onFloats(toFloat(a), toFloat(b)));
    const result = typeof x === "number" && typeof y === "number" ? onFloats(x, y) : Number.NaN;
    return Number.isSafeInteger(result) ? result + 0 : narrow(onInts(BigInt(x), BigInt(y)));
  };
}

function concatenate(a: Value, b: Value): Value | undefined {
  if (typeof a === "string" && typeof b === "string") {
    grow(a.length + b.length, 4 + (b.length >> 3));
    return a + b;
  }
  const both = itemsOfBoth(a, b);
  return both && (a instanceof Tuple ? tuple : list)(both[0].concat(both[1]));
}

function repeat(sequence: Value, times: Value): Value | undefined {
  const items = sequence instanceof Tuple ? sequence.items : sequence;
  if (typeof items !== "string" && !Array.isArray(items)) return undefined;
  const count = items.length === 0 ? 0 : Math.max(0, toIndex(times));
  grow(items.length * count);
  if (typeof items === "string") return items.repeat(count);
  const repeated = new Array<Value>(items.length * count);
  for (let k = 0; k < repeated.length; k++) repeated[k] = items[k % items.length];
  spend(COST.sequence);
  return sequence instanceof Tuple ? new Tuple(repeated) : repeated;
}

/** The members of `a` that are, or are not, in `b`. */
function select(a: Value, b: Value, inside: boolean): ValueSet {
  return ValueSet.of(collect(a).filter((item) => contains(item, b) === inside));
}

const addAny = arithmetic(
  "+",
  (a, b) => a + b,
  (a, b) => a + b,
  concatenate,
);
const subtractAny = arithmetic(
  "-",
  (a, b) => a - b,
  (a, b) => a - b,
  (a, b) => (isSetLike(a) && isSetLike(b) ? select(a, b, false) : undefined),
);
const multiplyAny = arithmetic(
  "*",
  (a, b) => a * b,
  (a, b) => a * b,
  (a, b) => repeat(a, b) ?? repeat(b, a),
);
const floorDivideAny = arithmetic("//", floorDivideFloats, (a, b) => (b === 0n ? byZero() : floorQuotient(a, b)));
const moduloAny = arithmetic("%", moduloFloats, (a, b) => (b === 0n ? byZero() : a - b * floorQuotient(a, b)));

function isSmall(value: Value): value is number {
  return typeof value === "number" && (value | 0) === value;
}

/** Whether a result needs no box and no bigint: it is not whole, and so a float; or it is exact, from small ints. */
function isPlain(a: number, b: number, result: number): boolean {
  return !Number.isInteger(result) || ((a | 0) === a && (b | 0) === b && Number.isSafeInteger(result));
}

export function add(a: Value, b: Value): Value {
  return typeof a === "number" && typeof b === "number" && isPlain(a, b, a + b) ? a + b : addAny(a, b);
}

export function subtract(a: Value, b: Value): Value {
  return typeof a === "number" && typeof b === "number" && isPlain(a, b, a - b) ? a - b : subtractAny(a, b);
}

export function multiply(a: Value, b: Value): Value {
  return typeof a === "number" && typeof b === "number" && isPlain(a, b, a * b) ? a * b + 0 : multiplyAny(a, b);
}

export function floorDivide(a: Value, b: Value): Value {
  return isSmall(a) && isSmall(b) && b > 0 ? Math.floor(a / b) : floorDivideAny(a, b);
}

export function modulo(a: Value, b: Value): Value {
  return isSmall(a) && isSmall(b) && a >= 0 && b > 0 ? (a | 0) % (b | 0) : moduloAny(a, b);
}

/** The result is not boxed. */
export function divide(a: Value, b: Value): number {
  if (typeof a === "bigint" || typeof b === "bigint") {
    const [x, y] = [integral(a), integral(b)];
    if (x !== undefined && y) return exactRatio(BigInt(x), BigInt(y));
  }
  return divideFloats(toFloat(a), toFloat(b));
}

export function power(a: Value, b: Value): Value {
  const base = integral(a);
  const exponent = integral(b);
  if (base === undefined || exponent === undefined || exponent < 0) return float(powerOfFloats(toFloat(a), toFloat(b)));
  if (exponent === 2) return multiply(base, base);
  const big = BigInt(base);
  if (magnitude(big) > 1n) reserveBits(Math.max(1, bitsIn(big) - 4) * Number(exponent));
  return narrow(big ** BigInt(exponent));
}

export function negate(value: Value): Value {
  return integral(value) === undefined ? float(-toFloat(value)) : subtract(0, value);
}

export function affirm(value: Value): Value {
  return integral(value) ?? float(toFloat(value));
}

function bitwise(
  symbol: string,
  onSmall: Operator<number>,
  onInts: Operator<bigint>,
  onSets: Operator<Value>,
): Operator<Value> {
  return (a, b) => {
    if (isSmall(a) && isSmall(b)) return onSmall(a, b);
    if (typeof a === "boolean" && typeof b === "boolean") return onSmall(Number(a), Number(b)) === 1;
    if (isSetLike(a) && isSetLike(b)) return onSets(a, b);
    if (symbol === "|" && a instanceof Dict && b instanceof Dict) return merge(merge(new Dict(), a), b);
    return narrow(onInts(BigInt(integral(a) ?? unsupported(symbol, a, b)), BigInt(toInt(b))));
  };
}

export const and = bitwise(
  "&",
  (a, b) => a & b,
  (a, b) => a & b,
  (a, b) => select(a, b, true),
);
export const or = bitwise(
  "|",
  (a, b) => a | b,
  (a, b) => a | b,
  (a, b) => ValueSet.of([...collect(a), ...collect(b)]),
);
export const xor: Operator<Value> = bitwise(
  "^",
  (a, b) => a ^ b,
  (a, b) => a ^ b,
  (a, b) => or(select(a, b, false), select(b, a, false)),
);

function shiftCount(value: Value): bigint {
  const count = BigInt(toInt(value));
  return count < 0n ? raise("ValueError", "a shift count must not be negative") : count;
}

export function shiftLeft(a: Value, b: Value): Value {
  if (isSmall(a) && isSmall(b) && b >= 0 && b < 22) return a * (1 << b);
  const [value, count] = [BigInt(toInt(a)), shiftCount(b)];
  if (value !== 0n) reserveBits(Number(count));
  return narrow(value << count);
}

export function shiftRight(a: Value, b: Value): Value {
  return isSmall(a) && isSmall(b) && b >= 0 && b < 32 ? a >> b : narrow(BigInt(toInt(a)) >> shiftCount(b));
}

export function merge<Target extends Dict | ValueSet>(target: Target, source: Dict | ValueSet): Target {
  for (const { key, value } of source.entries()) target.put(key, value);
  return target;
}

export function extend(items: Value[], more: Value): null {
  const added = collect(more);
  grow(items.length + added.length, added.length);
  for (const item of added) items.push(item);
  return null;
}

/** `a op= b`, which changes a list, a set or a dict in place. */
export function update(operator: Operator<Value>, a: Value, b: Value): Value {
  return typeof a === "object" ? updateObject(operator, a, b) : operator(a, b);
}

function updateObject(operator: Operator<Value>, a: Value, b: Value): Value {
  if (Array.isArray(a) && operator === add) return extend(a, b) ?? a;
  if (a instanceof ValueSet && b instanceof ValueSet && operator === or) return merge(a, b);
  const result = operator(a, b);
  if (Array.isArray(a)) {
    a.length = 0;
    return extend(a, result) ?? a;
  }
  if ((a instanceof ValueSet && result instanceof ValueSet) || (a instanceof Dict && result instanceof Dict)) {
    return a.clear() ?? merge(a, result);
  }
  return result;
}
