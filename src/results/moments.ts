/** A running mean and variance (Welford, 1962). Values that are not finite are left out, and `n` shows it. */
export class Moments {
  n = 0;
  private centre = 0;
  private squares = 0;

  add(value: number): void {
    if (!Number.isFinite(value)) return;
    const step = value - this.centre;
    this.centre += step / ++this.n;
    this.squares += step * (value - this.centre);
  }

  get mean(): number {
    return this.n > 0 ? this.centre : Number.NaN;
  }

  /** Of the sample, over n - 1. */
  get variance(): number {
    return this.n > 1 ? this.squares / (this.n - 1) : Number.NaN;
  }
}

export function momentsOf(values: Iterable<number>): Moments {
  const moments = new Moments();
  for (const value of values) moments.add(value);
  return moments;
}
