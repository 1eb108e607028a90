import type { Outline } from "./outline.ts";

export const SECONDS_PER_RUN = 20;
const SECONDS_PER_CROSSING = 2.5;
const TICKS_PER_SECOND = { least: 4, usual: 10, most: 60 };

/** The model time that is shown in a second at speed 1: slow enough to follow a tick or a journey. */
export function paceOf({ timeLimit, beat, stopsEarly, crossingTime = Infinity }: Outline): number {
  if (!beat) return Math.min((timeLimit ?? SECONDS_PER_RUN) / SECONDS_PER_RUN, crossingTime / SECONDS_PER_CROSSING);
  const { least, usual, most } = TICKS_PER_SECOND;
  const ticks = timeLimit === undefined || stopsEarly ? usual : timeLimit / beat / SECONDS_PER_RUN;
  return beat * Math.min(most, Math.max(least, ticks));
}
