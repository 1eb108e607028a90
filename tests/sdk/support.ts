import { ABMModel, Action, Agent } from "teem/sdk";
import { expect } from "vitest";

export class Node extends Agent.withState({ value: "float", seen: "int", label: "str", on: "bool" }) {}
export const each = (fn: (node: Node) => void, name?: string) => Action.create(Node, fn, name);

class Blank extends ABMModel {
  override init() {
    this.registerAgentType("Node", Node);
    this.registerLinkType("next", "Node", "Node");
    this.registerLinkType("other", "Node", "Node");
    this.createAccumulator("total");
  }
  step() {}
}

/** A model, set up but never stepped, with `count` nodes and no links. */
export function nodes(count: number, seed = 0) {
  const { model } = Blank.start({ steps: 1, seed });
  return { model, all: model.createAgents(Node, count) };
}

/** The same, on a directed ring whose links weigh 1, 2, 3 and so on. */
export function ring(count = 3) {
  const { model, all } = nodes(count);
  const links = all.map((node, at) => model.createLink("next", node, all[(at + 1) % count], at + 1));
  return { model, all, links };
}

/** Runs one phase, and gives what `read` returned for each node. */
export function gather<Value>(model: ABMModel, read: (node: Node) => Value): Value[] {
  const values: Value[] = [];
  model.run(each((node) => void values.push(read(node))));
  return values;
}

/** A model class with the node types, and these methods. */
export function modelWith(methods: Record<string, (this: any, ...args: any[]) => unknown>): typeof Blank {
  class Custom extends Blank {}
  Object.assign(Custom.prototype, methods);
  return Custom;
}

export function expectRunError(work: () => unknown, message: RegExp | string) {
  expect(work).toThrow(message);
  expect(work).toThrow(expect.objectContaining({ code: "E_RUN", stage: "run" }));
}
