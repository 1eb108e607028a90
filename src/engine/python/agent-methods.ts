/** `agent` and `api` under their Python names. The work is done by the objects that TypeScript gets too. */
import type { Api } from "../behaviour/api.ts";
import type { Data } from "../behaviour/payloads.ts";
import type { View } from "../behaviour/view.ts";
import { COST, spend } from "./budget.ts";
import { library } from "./calls.ts";
import { fromData } from "./data.ts";
import { tuple } from "./sequences.ts";
import { Dict } from "./tables.ts";
import { float, fromNumber, type Value } from "./values.ts";

const WHOLE = new Set(["id", "cx", "cy"]);

/** An attribute is a float, as its column is. */
function get(agent: View, name: string): Value {
  const value = agent.get(name);
  return typeof value === "string" || (Number.isInteger(value) && WHOLE.has(name)) ? value : float(value);
}

export const AGENT_PROPERTIES = library({
  "alive(self) -> bool": (agent: View) => agent.alive,
  "id(self) -> int": (agent: View) => agent.id,
  "population(self) -> str": (agent: View) => agent.population,
  "pos(self)": ({ pos }: View) => pos && tuple(pos.map(float)),
  "state(self) -> str": (agent: View) => agent.state,
  "type(self) -> str": (agent: View) => agent.type,
});

export const AGENT_METHODS = library({
  "get(self, attr: str)": get,
  "set(self, attr: str, value: data)": (agent: View, attr: string, value: Data) => agent.set(attr, value) ?? null,
});

export const API_PROPERTIES = library({
  "now(self) -> float": (api: Api) => api.now,
  "params(self)": (api: Api) =>
    Object.entries(api.params)
      .reduce((dict, [name, value]) => dict.put(name, fromNumber(value)), new Dict())
      .freeze(),
  "payload(self)": (api: Api) => fromData(api.payload),
  "sender(self)": (api: Api) => fromData(api.sender),
});

/** Pays for a search, or for something that the run has to keep. */
function costly<Result>(result: Result): Result {
  spend(COST.query + (Array.isArray(result) ? 8 * result.length : 0));
  return result;
}

function none(_: unknown): null {
  return costly(null);
}

export const API_METHODS = library({
  "add_patch(self, name: str, amount: float)": (api: Api, name: string, amount: number) =>
    none(api.addPatch(name, amount)),
  "agent(self, pop: str, i: float) -> agent": (api: Api, pop: string, i: number) => api.agent(pop, i),
  "count(self, pop: str, state?: str) -> int": (api: Api, pop: string, state?: string) => api.count(pop, state),
  "face(self, target: data)": (api: Api, target: Data) => none(api.face(target)),
  "forward(self, distance: float)": (api: Api, distance: number) => none(api.forward(distance)),
  "here(self, pop: str, state?: str) -> agents": (api: Api, pop: string, state?: string) =>
    costly(api.here(pop, state)),
  "integers(self, lo: float, hi: float) -> int": (api: Api, lo: number, hi: number) => api.integers(lo, hi),
  "jump_to(self, target: data)": (api: Api, target: Data) => none(api.jumpTo(target)),
  "let(self, name: str)": (api: Api, name: string) => fromData(api.let(name)),
  "link(self, to: data, type?: str, weight?: float)": (api: Api, to: Data, type?: string, weight?: number) =>
    none(api.link(to, type, weight)),
  "links(self, state?: str, type?: str, direction?: str) -> agents": (
    api: Api,
    state?: string,
    type?: string,
    way?: string,
  ) => costly(api.links(state, type, way)),
  "mean(self, pop: str, attr: str, state?: str) -> float": (api: Api, pop: string, attr: string, state?: string) =>
    costly(api.mean(pop, attr, state)),
  "move_by(self, dx: float, dy: float)": (api: Api, dx: number, dy: number) => none(api.moveBy(dx, dy)),
  "move_random(self, among?: str)": (api: Api, among?: string) => none(api.moveRandom(among)),
  "move_to(self, target: data)": (api: Api, target: Data) => none(api.moveTo(target)),
  "near(self, pop: str, r: float, state?: str) -> agents": (api: Api, pop: string, r: number, state?: string) =>
    costly(api.near(pop, r, state)),
  "neighbours(self, pop: str, r?: float, state?: str) -> agents": (api: Api, pop: string, r?: number, state?: string) =>
    costly(api.neighbours(pop, r, state)),
  "normal(self, m: float, sd: float) -> float": (api: Api, m: number, sd: number) => api.normal(m, sd),
  "patch(self, name: str, dx?: float, dy?: float) -> float": (api: Api, name: string, dx?: number, dy?: number) =>
    api.patch(name, dx, dy),
  "random(self) -> float": (api: Api) => api.random(),
  "remove(self, target?: data)": (api: Api, target?: Data) => none(api.remove(target)),
  "send(self, message: str, to: data, payload?: data, after?: float)": (
    api: Api,
    message: string,
    to: Data,
    payload?: Data,
    after?: number,
  ) => none(api.send(message, costly(to), payload, after)),
  "set_patch(self, name: str, value: float)": (api: Api, name: string, value: number) =>
    none(api.setPatch(name, value)),
  "spawn(self, pop: str, count?: float, state?: str, init?: data, at?: data)": (
    api: Api,
    pop: string,
    count?: number,
    state?: string,
    init?: Data,
    at?: Data,
  ) => none(api.spawn(pop, count, state, init, at)),
  "step(self, dx: float, dy: float)": (api: Api, dx: number, dy: number) => none(api.step(dx, dy)),
  "sum(self, pop: str, attr: str, state?: str) -> float": (api: Api, pop: string, attr: string, state?: string) =>
    costly(api.sum(pop, attr, state)),
  "turn(self, degrees: float)": (api: Api, degrees: number) => none(api.turn(degrees)),
  "uniform(self, a: float, b: float) -> float": (api: Api, a: number, b: number) => api.uniform(a, b),
  "unlink(self, to: data, type?: str)": (api: Api, to: Data, type?: string) => none(api.unlink(to, type)),
  "weight(self, other: data, type?: str, direction?: str)": (
    api: Api,
    other: Data,
    type?: string,
    direction?: string,
  ) => {
    const weight = api.weight(other, type, direction);
    return weight === null ? null : float(weight);
  },
});
