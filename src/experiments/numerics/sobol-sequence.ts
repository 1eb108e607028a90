/** Sobol' points, with the direction numbers of Joe and Kuo (SIAM J. Sci. Comput. 30, 2008) and a random digital shift. */
import type { Draws } from "./draws.ts";
import { JOE_KUO } from "./joe-kuo.ts";

const BITS = 32;

export const SOBOL_DIMENSIONS = JOE_KUO.length + 1;

function directionsOf(dimension: number): Int32Array {
  if (dimension === 0) return Int32Array.from({ length: BITS }, (_, bit) => 1 << (BITS - 1 - bit));
  const [coefficients, ...initial] = JOE_KUO[dimension - 1];
  const degree = initial.length;
  const directions = new Int32Array(BITS);
  directions.set(initial.map((odd, bit) => odd << (BITS - 1 - bit)));
  for (let bit = degree; bit < BITS; bit++) {
    directions[bit] = directions[bit - degree] ^ (directions[bit - degree] >>> degree);
    for (let back = 1; back < degree; back++)
      if ((coefficients >>> (degree - 1 - back)) & 1) directions[bit] ^= directions[bit - back];
  }
  return directions;
}

/** Any point of the sequence, by its index, strictly inside the unit cube. */
export function sobolSequence(dimensions: number, draws: Draws): (index: number) => number[] {
  const axes = Array.from({ length: dimensions }, (_, at) => ({ directions: directionsOf(at), shift: draws.word() }));
  return (index) =>
    axes.map(({ directions, shift }) => {
      let word = shift;
      for (let rest = index, bit = 0; rest > 0; rest >>>= 1, bit++) if (rest & 1) word ^= directions[bit];
      return ((word >>> 0) + 0.5) / 2 ** BITS;
    });
}
