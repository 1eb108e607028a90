import { grown } from "../memory/arrays.ts";

export const EMPTY = 0;

const PAGE_BITS = 4;
const PAGE = 1 << PAGE_BITS;

/** The first entry of the page that a pile ends in. */
export const pageOf = (pile: number): number => (pile - 1) & -PAGE;

/**
 * Unordered heaps of entries, each a key and an agent, in pages that all of a run's calendars share. A pile is known by
 * the place after its last entry. Adding and reading go through memory in order, however large the run.
 */
export class Piles {
  keys: Float64Array;
  agents: Int32Array;
  /** By page: the pile of full pages that lies under it; for a spare page, the next spare one. */
  private under: Int32Array;
  private used = 0;
  private spare = EMPTY;

  /** Room costs nothing until it is written, so there is some for pages that are part full. */
  constructor(expected: number) {
    const pages = Math.ceil((1.25 * expected) / PAGE) + 1;
    this.keys = new Float64Array(pages * PAGE);
    this.agents = new Int32Array(pages * PAGE);
    this.under = new Int32Array(pages);
  }

  /** The place for a pile's next entry. The pile is then one more than that. Read the arrays after this. */
  room(pile: number): number {
    return (pile & (PAGE - 1)) === 0 ? this.extend(pile) | 0 : pile;
  }

  /** The pile without its last page. */
  rest(pile: number): number {
    return this.under[(pile - 1) >> PAGE_BITS];
  }

  /** As `rest`, and lets that page go. */
  release(pile: number): number {
    const rest = this.rest(pile);
    this.under[(pile - 1) >> PAGE_BITS] = this.spare;
    this.spare = pile;
    return rest;
  }

  sizeOf(pile: number): number {
    let size = 0;
    for (let part = pile; part !== EMPTY; part = this.rest(part)) size += part - pageOf(part);
    return size;
  }

  reset(): void {
    this.used = 0;
    this.spare = EMPTY;
  }

  private extend(pile: number): number {
    const { spare } = this;
    const page = spare === EMPTY ? this.used++ : (spare - 1) >> PAGE_BITS;
    if (spare !== EMPTY) this.spare = this.under[page];
    else if (page === this.under.length) {
      this.under = grown(this.under);
      this.keys = grown(this.keys, this.under.length * PAGE);
      this.agents = grown(this.agents, this.under.length * PAGE);
    }
    this.under[page] = pile;
    return page * PAGE;
  }
}
