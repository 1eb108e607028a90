import type { Census } from "../agents/census.ts";
import { type LinkStore, matches } from "../links/store.ts";

/** For each of a thread's agents, those that link to it, in order of their creation and once for each link. */
export interface Audience {
  /** The sources of a slot lie from `offsets[slot]` to `offsets[slot + 1]`. */
  readonly offsets: Int32Array;
  readonly sources: Int32Array;
  readonly slots: number;
  /** Of the links that it was built from. */
  readonly version: number;
}

/**
 * Turns counts, kept at `slot + 2`, into cursors at `slot + 1`. Once each cursor has advanced over its own items,
 * `offsets[slot]` is where that slot's items start.
 */
export function openCursors(offsets: Int32Array, slots: number): void {
  for (let at = 2; at < slots + 2; at++) offsets[at] += offsets[at - 1];
}

export function audienceOf(census: Census, links: LinkStore, linkCode: number, rank: number): Audience {
  const { outgoing, targets, types, used, version } = links.columns;
  const slots = census.agents.length;
  const offsets = new Int32Array(slots + 2);
  for (let at = 0; at < used; at++) {
    if (matches(types[at], linkCode)) offsets[targets[at] + 2] += Number(census.slots.ownerOf(targets[at]) === rank);
  }
  openCursors(offsets, slots);
  const sources = new Int32Array(offsets[slots + 1]);
  for (const { _slot: source } of census.living()) {
    for (let k = outgoing.start[source], end = k + outgoing.degree[source]; k < end; k++) {
      const at = outgoing.targets[k];
      if (matches(types[at], linkCode) && census.slots.ownerOf(targets[at]) === rank)
        sources[offsets[targets[at] + 1]++] = source;
    }
  }
  return { offsets, sources, slots, version };
}
