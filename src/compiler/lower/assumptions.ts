/** A variable may hold more than numbers; so may a payload; a population, or "" for no agent, may send a message, or "" any. */
type Claim =
  ["dynamic variable", variable: string] | ["dynamic payload"] | ["sends", population: string, message: string];

/**
 * What one part of a model must know of the others to be typed. Nothing is assumed until it has been met; if something
 * is met after it was asked about, lowering starts afresh, knowing more.
 */
export class Assumptions {
  outdated = false;
  readonly #known = new Set<string>();
  readonly #denied = new Set<string>();

  holds(...claim: Claim): boolean {
    const key = JSON.stringify(claim);
    if (!this.#known.has(key)) this.#denied.add(key);
    return this.#known.has(key);
  }

  learn(...claim: Claim): void {
    const key = JSON.stringify(claim);
    this.#known.add(key);
    if (this.#denied.delete(key)) this.outdated = true;
  }
}
