/** Loops that a run's threads share. With one thread, or little work, they are emitted as they would be without. */
import { type Code, js, type Operand } from "../emit/code.ts";
import type { Emitter } from "../emit/emitter.ts";
import type { Frame } from "../emit/frame.ts";
import { FLOAT64 } from "../emit/storage.ts";

/** Handing a job out and taking it back costs about as much as so many elements in a vector loop. */
export const FEWEST_SHARED_ELEMENTS = 100_000;
/** The same, for turns in scalar code. */
export const FEWEST_SHARED_TURNS = 2000;

export function isShared({ plan }: Emitter, elements: number): boolean {
  return plan.options.threads > 1 && elements >= FEWEST_SHARED_ELEMENTS;
}

/**
 * Runs `stretch` over all of 0 up to `count`, on any thread. It may use only shared arrays and constants, and no
 * stretch may write what another reads.
 */
export function share(frame: Frame, count: Operand, stretch: (frame: Frame, from: Code, to: Code) => void): void {
  const { program } = frame;
  const crew = program.once(share, () => program.declare(js`crew`, js`host.muster(arena)`));
  const job = program.define(program.source.name(js`stretch`), [js`from`, js`to`], {}, (own) =>
    stretch(own, js`from`, js`to`),
  );
  frame.line(js`${crew}.run(${program.declare(js`job`, js`${crew}.add(${job})`)}, ${count});`);
}

/** Puts numbers where every thread can read them, and gives the code that does. */
export function post(frame: Frame, values: readonly Code[]): Code[] {
  const posted = frame.program.column(js`posted`, FLOAT64, values.length, { cleared: false });
  for (const [k, value] of values.entries()) frame.line(js`${posted}[${k}] = ${value};`);
  return values.map((_, k) => js`${posted}[${k}]`);
}

/** Copies the first `used` of at most `capacity` elements. */
export function copy(frame: Frame, target: Code, source: Code, used: Code, capacity: number): void {
  if (!isShared(frame.program, capacity)) frame.line(js`${target}.set(${source}.subarray(0, ${used}));`);
  else share(frame, used, (own, from, to) => own.line(js`${target}.set(${source}.subarray(${from}, ${to}), ${from});`));
}
