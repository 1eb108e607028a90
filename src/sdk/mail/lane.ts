import { enforceLimit, LIMITS } from "../../problems/limits.ts";
import type { Marks } from "../threads/blocks.ts";
import { allocate, type Team } from "../threads/team.ts";

/** A message is a row of 16 bytes: the sender's slot and the kind's code as words 0 and 1, then the packed payload. */
export const ROW_BYTES = 16;

/** Messages in order of sending, as another thread sees them. */
export interface Mailbag {
  readonly count: number;
  readonly targets: Int32Array;
  readonly words: Int32Array;
  readonly values: Float64Array;
  readonly marks: Marks;
}

export class Lane {
  count = 0;
  targets: Int32Array = new Int32Array(0);
  words: Int32Array = new Int32Array(0);
  values: Float64Array = new Float64Array(0);
  marks: Marks = [];
  private readonly team: Team;
  private readonly likelySize: () => number;

  /** Room that is never written costs no memory, so growing goes straight to `likelySize`. */
  constructor(team: Team, likelySize: () => number) {
    this.team = team;
    this.likelySize = likelySize;
  }

  add(target: number, sender: number, code: number, value: number): void {
    if (this.count === this.targets.length) this.grow();
    const row = this.count++;
    this.targets[row] = target;
    this.words[4 * row] = sender;
    this.words[4 * row + 1] = code;
    this.values[2 * row + 1] = value;
  }

  /** Valid until the lane is cleared and written again. */
  contents(): Mailbag {
    const { count, targets, words, values, marks } = this;
    return { count, targets, words, values, marks };
  }

  clear(): void {
    this.count = 0;
    this.marks = [];
  }

  private grow(): void {
    enforceLimit("messages", this.count + 1, "An action may be sending in an endless loop.");
    const { targets, words } = this;
    const rows = Math.min(Math.max(2 * this.count, this.count < 4096 ? 64 : this.likelySize()), LIMITS.messages.most);
    this.targets = new Int32Array(allocate(this.team, 4 * rows));
    this.words = new Int32Array(allocate(this.team, ROW_BYTES * rows));
    this.values = new Float64Array(this.words.buffer);
    this.targets.set(targets);
    this.words.set(words);
  }
}
