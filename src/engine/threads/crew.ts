/**
 * The threads that share one machine's jobs. A job is a loop whose stretches may be done in any order, or at once, so a
 * result never depends on who does which. The machine's own thread waits for nobody to arrive: it does all that no
 * helper has claimed.
 */
import { Fault } from "../../problems/fault.ts";
import type { Sharing } from "../memory/arena.ts";
import { PlacedFault } from "../placed-fault.ts";

export type Job = (from: number, to: number) => void;

/** What a helper needs besides the program. It can be posted. */
export interface Berth {
  readonly sharing: Sharing;
  readonly board: Int32Array;
}

/** Each thread begins with stretches of its own, whose data its cache still holds, and then takes others'. */
const STRETCHES_PER_THREAD = 8;
/** Ticks follow one another within microseconds, and waking a thread takes longer than that. */
const SPINS = 20_000;
/** A helper that has had nothing to do for so long leaves, and frees its memory. It is hired again if need be. */
const IDLE_MILLISECONDS = 2000;
const NOTE_LENGTH = 4096;
/** Words that different threads write are kept a cache line apart. */
const LINE = 32;

const [ROUND, JOB, COUNT, DONE, CLAIMS] = [0, 1, 2, LINE, 2 * LINE];
/** A thread's desk: whether it is hired, 1 more than the first stretch that failed on it, and a note of how. */
const [HIRED, FAILED, NOTE] = [0, 1, 2];

function noteOf(error: unknown): string {
  const placed = error instanceof PlacedFault ? error : undefined;
  const cause = placed?.fault ?? error;
  const { message, hint, code } = cause instanceof Fault ? cause : new Fault(String(cause));
  return JSON.stringify([message.slice(0, 300), hint.slice(0, 300), code, placed?.place, placed?.actor?.slice(0, 300)]);
}

function errorIn(note: string): Error {
  const [message, hint, code, place, actor] = JSON.parse(note);
  const fault = new Fault(message, hint, code);
  return place ? new PlacedFault(fault, place, actor ?? undefined) : fault;
}

export class Crew {
  private readonly threads: number;
  private readonly stretches: number;
  private readonly board: Int32Array;
  private readonly sharing: Sharing;
  private readonly hire: ((berth: Berth) => void) | undefined;
  private readonly jobs: Job[] = [];

  /** A helper is given the `board` of the crew that it joins. */
  constructor(threads: number, sharing: Sharing, hire?: Crew["hire"], board?: Int32Array) {
    this.threads = threads;
    this.stretches = threads * STRETCHES_PER_THREAD;
    this.board = board ?? new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT * this.deskOf(threads)));
    this.sharing = sharing;
    this.hire = hire;
  }

  /** Every thread adds the same jobs in the same order. Gives the job's number. */
  add(job: Job): number {
    return this.jobs.push(job) - 1;
  }

  /** Does a job from 0 up to `count`. If it fails, it throws what doing it in order would have. */
  run(job: number, count: number): void {
    const { board, stretches } = this;
    for (let thread = 1; thread < this.threads; thread++) {
      if (Atomics.exchange(board, this.deskOf(thread) + HIRED, 1) === 1) continue;
      this.hire?.({ sharing: { thread, memory: this.sharing.memory, buffer: this.sharing.buffer }, board });
    }
    board[JOB] = job;
    board[COUNT] = count;
    Atomics.store(board, DONE, 0);
    const round = (Atomics.add(board, ROUND, 1) + 1) | 0;
    Atomics.notify(board, ROUND);
    this.work(round);
    for (let done = Atomics.load(board, DONE); done < stretches; done = Atomics.load(board, DONE))
      this.await(DONE, done);
    this.throwFirstFailure();
  }

  /** A helper's life. */
  serve(): void {
    const { board } = this;
    for (let round = Atomics.load(board, ROUND); ; round = Atomics.load(board, ROUND)) {
      this.work(round);
      if (!this.await(ROUND, round)) break;
    }
    Atomics.store(board, this.deskOf(this.sharing.thread) + HIRED, 0);
  }

  private deskOf(thread: number): number {
    return CLAIMS + this.stretches * LINE + thread * (NOTE + NOTE_LENGTH);
  }

  /** Waits for a word to change; false if it has not for a long time. */
  private await(word: number, value: number): boolean {
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(this.board, word) !== value) return true;
    return Atomics.wait(this.board, word, value, IDLE_MILLISECONDS) !== "timed-out";
  }

  /** A claim holds the last round in which its stretch was taken, so one who comes late can take nothing. */
  private work(round: number): void {
    const { board, stretches } = this;
    const first = this.sharing.thread * STRETCHES_PER_THREAD;
    for (let k = 0; k < stretches; k++) {
      // Others' stretches are taken from the far end, which their owners come to last.
      const stretch =
        k < STRETCHES_PER_THREAD ? first + k : (first + stretches - 1 - (k - STRETCHES_PER_THREAD)) % stretches;
      if (Atomics.compareExchange(board, CLAIMS + stretch * LINE, round - 1, round) !== ((round - 1) | 0)) continue;
      const count = board[COUNT];
      try {
        this.jobs[board[JOB]](
          Math.floor((count * stretch) / stretches),
          Math.floor((count * (stretch + 1)) / stretches),
        );
      } catch (error) {
        this.noteFailure(stretch, error);
      }
      if (Atomics.add(board, DONE, 1) === stretches - 1) Atomics.notify(board, DONE);
    }
  }

  private noteFailure(stretch: number, error: unknown): void {
    const desk = this.board.subarray(this.deskOf(this.sharing.thread));
    if (desk[FAILED] !== 0 && desk[FAILED] <= stretch) return;
    const note = noteOf(error).padEnd(NOTE_LENGTH);
    for (let k = 0; k < NOTE_LENGTH; k++) desk[NOTE + k] = note.charCodeAt(k);
    desk[FAILED] = stretch + 1;
  }

  private throwFirstFailure(): void {
    const { board } = this;
    let [earliest, note] = [Infinity, 0];
    for (let thread = 0; thread < this.threads; thread++) {
      const desk = this.deskOf(thread);
      if (board[desk + FAILED] === 0) continue;
      if (board[desk + FAILED] < earliest) [earliest, note] = [board[desk + FAILED], desk + NOTE];
      board[desk + FAILED] = 0;
    }
    if (note > 0) throw errorIn(String.fromCharCode(...board.subarray(note, note + NOTE_LENGTH)));
  }
}
