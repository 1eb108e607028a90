/** Snapshots along a run, close enough that going back is quick and few enough to fit in memory. */
import type { Snapshot, SnapshotValue } from "../compiler/interface.ts";
import type { WatchedRun } from "./subject.ts";

/** What a `SeekableRun` needs back, beside the run itself. */
interface Bookmark {
  readonly parameters: Readonly<Record<string, number>>;
  /** How many parameter changes had been applied. */
  readonly applied: number;
  readonly firings: number[][];
}

interface Checkpoint extends Bookmark {
  readonly time: number;
  readonly snapshot: Snapshot;
  readonly bytes: number;
}

const BUDGET_BYTES = 256 * 2 ** 20;
const LEAST_GAP_MILLISECONDS = 25;
/** Running takes at least this many times as long as taking snapshots. */
const WORK_PER_SNAPSHOT = 10;

export class Checkpoints {
  private list: Checkpoint[] = [];
  private gap = LEAST_GAP_MILLISECONDS;
  private work = 0;

  latestAt(time: number): Checkpoint | undefined {
    return this.list.findLast((checkpoint) => checkpoint.time <= time);
  }

  forgetAfter(time: number): void {
    this.list = this.list.filter((checkpoint) => checkpoint.time <= time);
  }

  /** Notes `work` more milliseconds of running, and takes a snapshot if enough have passed since the last. */
  consider(work: number, run: WatchedRun, bookmark: () => Bookmark): void {
    if (!run.snapshot || run.ended || run.time <= (this.list.at(-1)?.time ?? 0)) return;
    this.work += work;
    if (this.work < this.gap) return;
    const began = performance.now();
    const snapshot = run.snapshot();
    this.list.push({ ...bookmark(), time: run.time, snapshot, bytes: bytesOf(snapshot) });
    this.work = 0;
    this.gap = Math.max(this.gap, WORK_PER_SNAPSHOT * (performance.now() - began));
    if (this.list.reduce((sum, { bytes }) => sum + bytes, 0) > BUDGET_BYTES) {
      this.list = this.list.filter((_, position) => position % 2 === 1);
      this.gap *= 2;
    }
  }
}

function bytesOf(value: SnapshotValue): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value !== "object" || value === null) return 8;
  return Object.values(value).reduce((sum: number, member) => sum + bytesOf(member), 32);
}
