import { range } from "../space/dice.ts";

/** `TEEM_SEEDS=2000 npx vitest run tests/properties` searches further. */
export const SEEDS = range(Number(process.env.TEEM_SEEDS ?? 40));
