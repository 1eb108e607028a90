import type { Draws } from "./draws.ts";

/** `count` points of the unit cube, one in each of `count` equal slices of every axis (McKay and others, 1979). */
export function latinHypercube(count: number, dimensions: number, draws: Draws): (index: number) => number[] {
  const axes = Array.from({ length: dimensions }, () => {
    const shares = new Float64Array(count);
    for (let slice = 0; slice < count; slice++) {
      const other = draws.below(slice + 1);
      shares[slice] = shares[other];
      shares[other] = (slice + draws.uniform()) / count;
    }
    return shares;
  });
  return (index) => axes.map((shares) => shares[index]);
}
