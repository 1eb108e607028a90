/** Shorthands for writing models. */

/** A model, or any part of one, as it would stand in a file. */
export type Written = Record<string, unknown>;

export const attributes = (inits: Written) => Object.entries(inits).map(([name, init]) => ({ name, init }));
export const set = (attribute: string, expr: string) => ({ target: `self.${attribute}`, expr });
export const add = (attribute: string, amount: string) => ({ target: `self.${attribute}`, add: amount });
export const grid = (w: number, h: number, more?: Written) => ({ kind: "grid", size: [w, h], ...more });
export const plane = (w: number, h: number, edge = "none") => ({ kind: "continuous", bounds: [0, 0, w, h], edge });
export const ticks = (activation = "synchronous") => ({ dt: 1, activation });

/** Several populations, each `name: [type, population]`, with a type of its own. */
export function many(populations: Record<string, [Written, Written?]>, limit: number, rest: Written = {}): Written {
  const entries = Object.entries(populations);
  return {
    agent_types: entries.map(([name, [type]]) => ({ name: `${name} type`, states: ["S"], ...type })),
    populations: entries.map(([name, [, population]]) => ({ name, type: `${name} type`, count: 1, ...population })),
    ...rest,
    simulation: { time_limit: limit, ...Object(rest.simulation) },
  };
}

/** One population, `P`. */
export function one(type: Written, population: Written = {}, limit = 10, rest: Written = {}): Written {
  return many({ P: [type, population] }, limit, rest);
}
