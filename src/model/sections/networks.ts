import { Fault } from "../../problems/fault.ts";
import { enforceLimit } from "../../problems/limits.ts";
import type { Network, Topology } from "../checked-spaces.ts";
import type { Checker } from "../checker.ts";
import { matchingForm, type Sheet } from "../files/columns.ts";
import type { Cell } from "../files/numbers.ts";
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
  const values = edges.valuesOf(column);
  const row = values.findIndex((value) => !Number.isInteger(value) || value < 0 || value >= count);
  // An empty cell is the table's fault, whereas a word is more likely an id.
  if (row >= 0 && edges.cells(column)[row] === "") edges.numbers(column);
  if (row < 0) return Int32Array.from(values);
  const hint = `Agents are numbered from 0 to ${count - 1}. To use ids from the agents' own table, name that column as key.`;
  throw edges.fault(row, column, `is not an agent of ${shown(name)}`, hint, CODE);
}

/** Scenarios and sweeps check their model again for each point, and matching ids is the dearest part of that. */
const matched = new WeakMap<readonly Cell[], WeakMap<readonly Cell[], Int32Array>>();

/** Each agent's row, under its id in matching form. */
function rowsByKey(sheet: Sheet, key: string): Map<string, number> {
  const agents = new Map<string, number>();
  for (const [row, cell] of sheet.cells(key).entries()) {
    const id = matchingForm(cell);
    if (id === "" || agents.has(id))
      throw sheet.fault(row, key, "is there twice", "Each agent needs its own key.", CODE);
    agents.set(id, row);
  }
  return agents;
}

function byKey(edges: Sheet, column: string, { name, sheet }: End, key: string): Int32Array {
  if (sheet === undefined) {
    throw new Fault(`key needs ${shown(name)} to come from a table.`, 'Give it "count": {"table": name}.', CODE);
  }
  const [ends, ids] = [edges.cells(column), sheet.cells(key)];
  const known = matched.get(ends)?.get(ids);
  if (known !== undefined) return known;
  const agents = rowsByKey(sheet, key);
  const rows = new Int32Array(ends.length);
  for (let row = 0; row < ends.length; row++) rows[row] = agents.get(matchingForm(ends[row])) ?? -1;
  if (rows.includes(-1)) {
    const complaint = `is not the ${key} of any agent of ${shown(name)}`;
    throw edges.fault(rows.indexOf(-1), column, complaint, `Add it to ${sheet.title}.`, CODE);
  }
  matched.set(ends, (matched.get(ends) ?? new WeakMap()).set(ids, rows));
  return rows;
}

function tableTopology(edges: Sheet, network: Extract<NetworkDocument, { kind: "table" }>, ends: Ends): Topology {
  const { key, columns: named } = network;
  const columns = { from: named?.from ?? "from", to: named?.to ?? "to" };
  for (const column of Object.values(columns)) {
    if (edges.has(column)) continue;
    const present = `It has ${edges.columns.join(", ") || "no columns"}.`;
    const hint = `${present} Say which hold the ends with "columns": {"from": ..., "to": ...} in the network.`;
    throw new Fault(`The links in ${edges.title} need a column ${shown(column)}.`, hint, CODE);
  }
  const [from, to] = (["from", "to"] as const).map((end) =>
    key === undefined ? byIndex(edges, columns[end], ends[end]) : byKey(edges, columns[end], ends[end], key),
  );
  const weight = named?.weight ?? (edges.has("weight") ? "weight" : undefined);
  return { kind: "table", from, to, weight: weight === undefined ? undefined : edges.numbers(weight) };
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
    edges && checker.attempt(checker.pathOf(network, "table"), () => tableTopology(edges, network, ends));
  return { topology: topology ?? NONE, ...settings };
}
