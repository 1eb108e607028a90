/** Seeded draws for tests that make many of them: mulberry32. */
export function dice(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const unit = () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const whole = (low: number, high: number) => low + Math.floor(unit() * (high - low + 1));
  return {
    unit,
    whole,
    real: (low: number, high: number) => low + unit() * (high - low),
    chance: (p = 0.5) => unit() < p,
    pick: <T>(...choices: T[]) => choices[whole(0, choices.length - 1)],
  };
}

export type Dice = ReturnType<typeof dice>;

export const range = (n: number) => Array.from({ length: n }, (_, i) => i);
