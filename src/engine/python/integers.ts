/** Ints past 2^53, which are exact as in Python. */
import { spend } from "./budget.ts";
import { raise } from "./errors.ts";
import type { Int } from "./values.ts";

const MOST_BITS = 16_384;
const SAFE = BigInt(Number.MAX_SAFE_INTEGER);

export function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

/** Rounded up to a multiple of four. */
export function bitsIn(value: bigint): number {
  return 4 * magnitude(value).toString(16).length;
}

/** Call before making an int of at least this many bits. */
export function reserveBits(bits: number): void {
  if (bits > MOST_BITS) raise("OverflowError", `an int has more than ${MOST_BITS} bits`, "Use a float.");
  spend(16 + Math.max(0, bits >> 1));
}

export function narrow(value: bigint): Int {
  if (value <= SAFE && value >= -SAFE) return Number(value);
  reserveBits(bitsIn(value));
  return value;
}

export function floorQuotient(a: bigint, b: bigint): bigint {
  return a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);
}

/** Rounded once: the quotient is taken to 64 bits or more, with a last bit that tells if anything was left. */
export function exactRatio(a: bigint, b: bigint): number {
  const shift = Math.max(0, 72 + bitsIn(b) - bitsIn(a));
  const [top, bottom] = [magnitude(a) << BigInt(shift), magnitude(b)];
  let ratio = Number((top / bottom) | (top % bottom === 0n ? 0n : 1n));
  for (let left = shift; left > 0; left -= 1000) ratio /= Number(1n << BigInt(Math.min(left, 1000)));
  if (ratio === Infinity) raise("OverflowError", "the quotient is too large for a float");
  return a < 0n !== b < 0n ? -ratio : ratio;
}

/** The int that a whole double equals. */
export function fromWhole(value: number): Int {
  if (Number.isSafeInteger(value)) return value + 0;
  if (Number.isFinite(value)) return BigInt(value);
  return raise(Number.isNaN(value) ? "ValueError" : "OverflowError", "only a finite float can become an int");
}
