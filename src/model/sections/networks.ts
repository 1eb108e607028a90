import { Fault } from "../../problems/fault.ts";
import { enforceLimit } from "../../problems/limits.ts";
import type { Network, Topology } from "../checked-spaces.ts";
import type { Checker } from "../checker.ts";
import { matchingForm, type Sheet } from "../files/columns.ts";
import { shown } from "../json.ts";
import type { NetworkDocument } from "../schema/spaces.ts";
import type { Tables } from "./tables.ts";

/** The population at one end of the links. */
export interface End {
  readonly name: string;
  readonly count: number;
  /** Its table, if it has an agent for each row. */
  readonly sheet?: Sheet;
}

interface Ends {
  readonly from: End;
  readonly to: End;
  readonly directed: boolean;
}

const CODE = "E_AGENT_NETWORK";
const NONE: Topology = { kind: "none" };
const FEWER = "Lower the degree, or the number of agents.";

function byIndex(edges: Sheet, column: string, { name, count }: End): Int32Array {
  const values = edges.numbers(column);
  const row = values.findIndex((value) => !Number.isInteger(value) || value < 0 || value >= count);
  if (row < 0) return Int32Array.from(values);
  const hint = `Agents are numbered from 0 to ${count - 1}. To use ids from the agents' own table, name that column as key.`;
  throw edges.fault(row, column, `is not an agent of ${shown(name)}`, hint, CODE);
}

function byKey(edges: Sheet, column: string, { name, sheet }: End, key: string): Int32Array {
  if (sheet === undefined) {
    throw new Fault(`key needs ${shown(name)} to come from a table.`, 'Give it "count": {"table": name}.', CODE);
  }
  const agents = new Map<string, number>();
  for (const [row, cell] of sheet.cells(key).entries()) {
    const id = matchingForm(cell);
    if (id === "" || agents.has(id))
      throw sheet.fault(row, key, "is there twice", "Each agent needs its own key.", CODE);
    agents.set(id, row);
  }
  return Int32Array.from(edges.cells(column), (cell, row) => {
    const agent = agents.get(matchingForm(cell));
    if (agent !== undefined) return agent;
    throw edges.fault(
      row,
      column,
      `is not the ${key} of any agent of ${shown(name)}`,
      `Add it to ${sheet.title}.`,
      CODE,
    );
  });
}

function tableTopology(edges: Sheet, key: string | undefined, ends: Ends): Topology {
  for (const column of ["from", "to"]) {
    if (edges.has(column)) continue;
    const hint = `It has ${edges.columns.join(", ") || "no columns"}.`;
    throw new Fault(`The links in ${edges.title} need a column ${shown(column)}.`, hint, CODE);
  }
  const [from, to] = (["from", "to"] as const).map((end) =>
    key === undefined ? byIndex(edges, end, ends[end]) : byKey(edges, end, ends[end], key),
  );
  return { kind: "table", from, to, weight: edges.has("weight") ? edges.numbers("weight") : undefined };
}

function drawnTopology(
  network: Exclude<NetworkDocument, { kind: "none" | "table" }>,
  { from, to, directed }: Ends,
): Topology {
  const refuse = (message: string, hint: string) => new Fault(message, hint, CODE);
  const within = from.name === to.name;
  const { count } = from;
  if (network.kind === "random") {
    const others = Math.max(0, within ? count - 1 : to.count);
    const { mean_degree: degree = 0 } = network;
    if ((network.p === undefined) === (network.mean_degree === undefined)) {
      throw refuse("A random network needs either p or mean_degree.", "Give exactly one of them.");
    }
    if (degree > others) throw refuse(`mean_degree is ${degree}, but an agent has only ${others} others.`, FEWER);
    const p = network.p ?? (others === 0 ? 0 : degree / others);
    enforceLimit("links", (p * count * others) / (within && !directed ? 2 : 1), FEWER);
    return { kind: "random", p };
  }
  if (!within) throw refuse(`A ${network.kind} network lies within one population.`, "Use random or table.");
  if (directed) throw refuse(`A ${network.kind} network cannot be directed.`, "Use random or table.");
  if (network.kind === "scale_free") {
    const { m } = network;
    if (m >= count) throw refuse(`m must be below the count, ${count}, but is ${m}.`, "Lower m.");
    enforceLimit("links", m * (count - m), FEWER);
    return { kind: "scale_free", m };
  }
  const { k, beta } = network;
  if (k % 2 !== 0 || k >= count) {
    throw refuse(
      `k must be even and below the count, ${count}, but is ${k}.`,
      "Each agent links to k / 2 on each side.",
    );
  }
  enforceLimit("links", (count * k) / 2, FEWER);
  return { kind: "small_world", k, beta };
}

export function checkNetwork(
  checker: Checker,
  network: NetworkDocument | undefined,
  ends: Ends,
  sheets: Tables["sheets"],
): Network {
  const settings = { directed: ends.directed, linkOnSpawn: network?.link_on_spawn ?? false };
  if (network === undefined || network.kind === "none" || checker.damaged.has(network))
    return { topology: NONE, ...settings };
  if (network.kind !== "table") {
    return {
      topology: checker.attempt(checker.pathOf(network), () => drawnTopology(network, ends)) ?? NONE,
      ...settings,
    };
  }
  const edges = checker.lookup(sheets, network, "table", CODE, "table")?.sheet;
  const topology =
    edges && checker.attempt(checker.pathOf(network, "table"), () => tableTopology(edges, network.key, ends));
  return { topology: topology ?? NONE, ...settings };
}
