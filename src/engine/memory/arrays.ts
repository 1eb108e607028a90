export type NumberArray = Float64Array | Int32Array | Int16Array | Uint16Array | Int8Array | Uint8Array;

/** A copy of `array` with room for at least `length` elements, and for twice as many as before. */
export function grown<Kind extends NumberArray>(array: Kind, length = 0): Kind {
  const create = array.constructor as new (length: number) => Kind;
  const larger = new create(Math.max(length, 2 * array.length, 16));
  larger.set(array);
  return larger;
}
