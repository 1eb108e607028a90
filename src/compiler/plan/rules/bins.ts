import type { Rule } from "../planner.ts";

export const contiguousBins: Rule = { name: "contiguous bins", apply() {} };
