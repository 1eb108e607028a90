import { about } from "../reference/harness.ts";
import { cases, replications } from "./cases.ts";

const IMPORTS =
  'import { ABMModel, Action, Agent, DoubleMessage, EmptyMessage, GlobalState, Message, Sequence, Split, topology } from "teem/sdk";';

/** A model of `count` nodes on a directed ring, with the accumulator `total`. */
function program({ top = "", setup = "", step, count = 3 }, steps, expect, args = []) {
  const source = `${IMPORTS}
class Node extends Agent.withState({ value: "float", seen: "int", label: "str", on: "bool" }) {}
const each = (fn) => Action.create(Node, fn);
const count = each((node) => node.getAccumulator("total").add(node.getMessages().length));
${top}
export default class Case extends ABMModel {
  init() { this.registerAgentType("Node", Node); this.registerLinkType("next", "Node", "Node"); this.createAccumulator("total"); }
  setup(config) {
    const nodes = this.createAgents("Node", ${count});
    nodes.forEach((node, i) => this.createLink("next", node, nodes[(i + 1) % nodes.length], i + 1));
    ${setup}
  }
  step() { ${step}; this.recordAccumulators(); }
}`;
  return { file: "model.mjs", files: { "model.mjs": source }, args: ["--set", `steps=${steps}`, ...args], expect };
}
const total = (value) => ({ kpis: { "measure/total/Final": value } });
const fails = { error: "E_RUN" };
const ping = 'each((node) => node.broadcast(EmptyMessage, "next"))';
const noisy = {
  count: 5000,
  step: `this.run(new Sequence(
    each((node) => node.broadcast(DoubleMessage, "next", { body: node.rng.normal(0, 1) * 10 ** node.rng.integers(0, 12) })),
    each((node) => { for (const m of node.getMessages(DoubleMessage)) node.value += m.getBody(); node.getAccumulator("total").add(node.value); })))`,
};

cases({
  "state starts at its type's default": program(
    {
      step: 'this.run(each((n) => n.getAccumulator("total").add(n.value === 0 && n.seen === 0 && n.label === "" && n.on === false ? 1 : 0)))',
    },
    1,
    total(3),
  ),
  "a sequence delivers between its actions": program({ step: `this.run(new Sequence(${ping}, count))` }, 1, total(3)),
  "a split delivers only when it ends": program({ step: `this.run(new Split(${ping}, count))` }, 1, total(0)),
  "mail lasts one phase": program({ step: `if (this.tick === 0) this.run(${ping}); this.run(count)` }, 3, total(3)),
  "mail crosses a step": program({ step: `this.run(count); this.run(${ping})` }, 2, total(3)),
  "custom messages keep their fields and their sender": program(
    {
      top: 'class Order extends Message.withFields({ price: "float", side: "str" }) {}',
      step: `this.run(new Sequence(
        each((n) => { const [link] = n.getLinks("next"); n.send(Order, link, { price: link.weight, side: "buy" }); n.send(EmptyMessage, link); }),
        each((n) => { for (const o of n.getMessages(Order)) if (o.side === "buy" && o.senderId !== "Node_0") n.getAccumulator("total").add(o.price); })))`,
    },
    1,
    total(5),
  ),
  "a stopped agent acts no more": program(
    { setup: "nodes[0].stop();", step: `this.run(new Sequence(${ping}, count))` },
    1,
    total(1),
  ),
  "a removed agent takes its links along": program(
    {
      setup: 'this.removeAgent("Node_1");',
      step: 'this.run(each((n) => n.getAccumulator("total").add(n.getLinks().length)))',
    },
    1,
    total(1),
  ),
  "config reaches setup, and globals reach agents": program(
    {
      setup: "this.setGlobals(new GlobalState({ fee: config.fee }));",
      step: 'this.run(each((n) => n.getAccumulator("total").add(n.getGlobals().fee)))',
    },
    2,
    total(15),
    ["--set", "fee=2.5"],
  ),
  "agents cannot write globals": program(
    {
      setup: "this.setGlobals(new GlobalState({ fees: [1] }));",
      step: "this.run(each((n) => { n.getGlobals().fees[0] = 2; }))",
    },
    1,
    fails,
  ),
  "agents cannot write one another": program(
    { top: "let first;", setup: "first = nodes[0];", step: "this.run(each((n) => { first.value = 1; }))" },
    1,
    fails,
  ),
  "no link, no message": program(
    { step: 'this.run(each((n) => { if (n.agentId === "Node_0") n.send(EmptyMessage, "Node_2"); }))' },
    1,
    fails,
  ),
  "threads give the same bytes": program(noisy, 10, { sameAs: { args: ["--set", "steps=10", "--threads", "2"] } }, [
    "--threads",
    "1",
  ]),
  "Gai-Kapadia contagion is likely at mean degree 3": {
    file: "model.ts",
    files: {
      "model.ts": `${IMPORTS}
class Bank extends Agent.withState({ loss: "float", failed: "bool", told: "bool" }) {}
const tell = Action.create(Bank, (bank) => {
  if (bank.failed && !bank.told) { bank.told = true; bank.broadcast(EmptyMessage, "owes"); }
});
const absorb = Action.create(Bank, (bank) => {
  bank.loss += bank.getMessages().length;
  bank.failed ||= bank.loss * 5 > bank.getIncomingLinks("owes").length;
  if (bank.failed) bank.getAccumulator("failed").add(1);
});
export default class Contagion extends ABMModel {
  init(): void { this.registerAgentType("Bank", Bank); this.registerLinkType("owes", "Bank", "Bank"); this.createAccumulator("failed"); this.createAccumulator("systemic"); }
  setup(): void {
    const banks = this.createAgents("Bank", 1000);
    topology.random(this, "owes", banks, { meanDegree: 3, directed: true });
    banks[0].failed = true;
  }
  step(): void {
    this.resetAccumulators();
    this.run(new Sequence(tell, absorb));
    this.getAccumulator("systemic").set(this.getAccumulator("failed").get() > 50 ? 1 : 0);
    this.recordAccumulators();
  }
}`,
    },
    args: ["--set", "steps=30", ...replications(300)],
    expect: { kpis: { "measure/systemic/Final": about(0.78, 0.11) } },
  },
});
