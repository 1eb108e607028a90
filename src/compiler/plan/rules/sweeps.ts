import type { Rule } from "../planner.ts";

export const cellSweeps: Rule = { name: "cell sweeps", apply() {} };
