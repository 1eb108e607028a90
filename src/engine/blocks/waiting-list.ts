/** The two forms of a resource's queue. */
import type { Kept } from "../hybrid/kept.ts";
import { blockFault, type Formula } from "./block.ts";
import { Chain } from "./chain.ts";
import type { Entities } from "./entities.ts";
import { Line } from "./line.ts";

export interface WaitingList extends Kept, Iterable<number> {
  push(entity: number): void;
  remove(entity: number): void;
  /** Who is to be served next. The list is not empty. */
  head(): number;
}

/** Where nothing but the order of joining matters. */
export class ByArrival extends Chain implements WaitingList {
  private readonly lastFirst: boolean;

  constructor(entities: Entities, lastFirst: boolean) {
    super(entities);
    this.lastFirst = lastFirst;
  }

  head(): number {
    return this.lastFirst ? this.last : this.first;
  }
}

export interface Ranking {
  readonly lastFirst: boolean;
  /** The least is served first, among equal priorities. */
  readonly rank?: Formula;
  readonly rerank: boolean;
}

/** By the entity's `priority`, then its rank, then its `ticket`. */
export class ByPriority implements WaitingList {
  private readonly entities: Entities;
  private readonly line = new Line();
  private readonly direction: number;
  private readonly rank: Formula | undefined;
  private readonly reranks: boolean;

  constructor(entities: Entities, { lastFirst, rank, rerank }: Ranking) {
    this.entities = entities;
    this.direction = lastFirst ? -1 : 1;
    this.rank = rank && ((entity) => ordered(rank(entity), "rank"));
    this.reranks = rerank;
  }

  push(entity: number): void {
    const { priority, ticket } = this.entities;
    if (this.rank !== undefined) this.line.setRank(entity, this.rank(entity));
    this.line.push(entity, priority[entity], this.direction * ticket[entity]);
  }

  remove(entity: number): void {
    this.line.remove(entity);
  }

  head(): number {
    if (this.reranks && this.rank !== undefined && this.line.size > 1) this.line.rerank(this.rank);
    return this.line.first;
  }

  [Symbol.iterator](): Iterator<number> {
    return this.line[Symbol.iterator]();
  }

  state() {
    return { line: this.line };
  }
}

/** NaN would leave the order of a queue undefined. */
export function ordered(value: number, what: string): number {
  if (Number.isNaN(value)) throw blockFault(`The entity's ${what} is NaN.`, "A queue is ordered by numbers.");
  return value;
}
