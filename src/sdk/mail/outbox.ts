import type { Census } from "../agents/census.ts";
import { type LinkStore, matches } from "../links/store.ts";
import { mark } from "../threads/blocks.ts";
import type { Team } from "../threads/team.ts";
import { Lane } from "./lane.ts";

/** Broadcasts that one action made over one link type, at most one for each sender. */
export interface Chorus {
  readonly action: number;
  readonly linkCode: number;
}

/**
 * What this thread's agents send in a phase, with a lane for each thread that it is bound for. While the mail is all
 * one chorus, each broadcast is held as a single row; anything else spreads those rows over the lanes.
 */
export class Outbox {
  readonly lanes: readonly Lane[];
  readonly held: Lane;
  chorus: Chorus | undefined = undefined;
  /** The position in its split of the action that is running. */
  action = 0;
  /** Counting a broadcast once for each link. */
  sent = 0;
  private holding = true;
  private readonly census: Census;
  private readonly links: LinkStore;

  constructor(team: Team, census: Census, links: LinkStore) {
    this.census = census;
    this.links = links;
    const share = () => Math.ceil((1.1 * links.columns.count) / (team.size * team.size));
    this.lanes = Array.from({ length: team.size }, () => new Lane(team, share));
    this.held = new Lane(team, () => census.count);
  }

  send(target: number, sender: number, code: number, value: number): void {
    if (this.holding) this.spreadHeld();
    this.sent++;
    this.laneTo(target).add(target, sender, code, value);
  }

  broadcast(linkCode: number, sender: number, code: number, value: number): void {
    const { links, held } = this;
    const degree = links.degree(links.columns.outgoing, sender, linkCode);
    if (degree === 0) return;
    this.sent += degree;
    if (this.holding) {
      this.chorus ??= { action: this.action, linkCode };
      const repeats = held.count > 0 && held.words[4 * (held.count - 1)] === sender;
      if (!repeats && this.chorus.action === this.action && this.chorus.linkCode === linkCode) {
        held.add(0, sender, code, value);
        return;
      }
      this.spreadHeld();
    }
    this.spread(linkCode, sender, code, value);
  }

  endBlock(place: number): void {
    for (const { marks, count } of this.holding ? [this.held] : this.lanes) mark(marks, place, count);
  }

  /** Gives up the chorus: each held broadcast becomes a message for each link. */
  spreadHeld(): void {
    const { chorus } = this;
    this.holding = false;
    this.chorus = undefined;
    if (chorus === undefined) return;
    const { count, words, values, marks } = this.held;
    for (let row = 0, next = 0; row < count; row++) {
      this.spread(chorus.linkCode, words[4 * row], words[4 * row + 1], values[2 * row + 1]);
      if (next === marks.length || marks[next + 1] > row + 1) continue;
      this.endBlock(marks[next]);
      next += 2;
    }
  }

  reset(): void {
    for (const lane of [this.held, ...this.lanes]) lane.clear();
    this.chorus = undefined;
    this.holding = true;
    this.sent = 0;
  }

  private laneTo(target: number): Lane {
    return this.lanes[this.lanes.length === 1 ? 0 : this.census.owners[target]];
  }

  private spread(linkCode: number, sender: number, code: number, value: number): void {
    const { outgoing, targets, types } = this.links.columns;
    for (let k = outgoing.start[sender], end = k + outgoing.degree[sender]; k < end; k++) {
      const at = outgoing.targets[k];
      if (matches(types[at], linkCode)) this.laneTo(targets[at]).add(targets[at], sender, code, value);
    }
  }
}
