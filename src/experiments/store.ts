import type { Outcome } from "../results/outcome.ts";
import { unpackChunk } from "./chunk.ts";

/** Jobs from `from` up to `to`, counted over the whole study. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface StoredChunk extends Span {
  read(): Uint8Array;
}

/** A study's finished jobs, wherever their bytes lie. They may come in any order, and more than once. */
export class Store {
  /** Ascending in both `from` and `to`. */
  readonly chunks: StoredChunk[] = [];
  private opened?: { chunk: StoredChunk; outcomes: Outcome[] };

  add(chunk: StoredChunk): void {
    if (this.gaps(chunk).length === 0) return;
    let start = this.firstEndingAfter(chunk.from);
    while (start < this.chunks.length && this.chunks[start].from < chunk.from) start++;
    let end = start;
    while (end < this.chunks.length && this.chunks[end].to <= chunk.to) end++;
    this.chunks.splice(start, end - start, chunk);
  }

  /** The parts of a span that are still to be run. */
  gaps({ from, to }: Span): Span[] {
    const gaps: Span[] = [];
    let next = from;
    for (let at = this.firstEndingAfter(from); at < this.chunks.length && this.chunks[at].from < to; at++) {
      if (this.chunks[at].from > next) gaps.push({ from: next, to: this.chunks[at].from });
      next = this.chunks[at].to;
    }
    return next < to ? [...gaps, { from: next, to }] : gaps;
  }

  /** The span must have no gap. */
  *outcomes({ from, to }: Span): Generator<Outcome> {
    for (let job = from; job < to; ) {
      const chunk = this.chunks[this.firstEndingAfter(job)];
      if (this.opened?.chunk !== chunk) this.opened = { chunk, outcomes: unpackChunk(chunk.read()).outcomes };
      const { outcomes } = this.opened;
      for (; job < Math.min(to, chunk.to); job++) yield outcomes[job - chunk.from];
    }
  }

  private firstEndingAfter(job: number): number {
    let [low, high] = [0, this.chunks.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.chunks[middle].to > job) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
