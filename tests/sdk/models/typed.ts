/** Compiled, never run. Each `@ts-expect-error` fails the compilation if the line below it is accepted. */
import {
  ABMModel,
  Action,
  Agent,
  DoubleMessage,
  EmptyMessage,
  GlobalState,
  type Link,
  Message,
  Sequence,
  Split,
  topology,
} from "teem/sdk";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function has<Wanted>(): <Actual>(
  value: Actual,
  ...proof: Same<Actual, Wanted> extends true ? [] : [never]
) => void;

type Settings = { capital: number; fees: number[] };
class TradeOrder extends Message.withFields({ price: "float", quantity: "int", side: "str" }) {}
class UrgentOrder extends TradeOrder.withFields({ now: "bool" }) {}
class Memo extends Message {
  tags: string[] = [];
}
class Bank extends Agent.withState({ loss: "float", count: "int", name: "str", failed: "bool" }) {
  fail() {
    this.failed = true;
  }
}
class BigBank extends Bank.withState({ branches: "int" }) {}
class Firm extends Agent {}

// @ts-expect-error
Agent.withState({ loss: "double" });

const act = Action.create(BigBank, (bank) => {
  has<number>()(bank.loss);
  has<number>()(bank.branches);
  has<string>()(bank.name);
  has<boolean>()(bank.failed);
  bank.fail();
  // @ts-expect-error
  bank.los = 1;
  // @ts-expect-error
  bank.loss = "1";
  // @ts-expect-error
  bank.agentId = "other";

  const [link] = bank.getLinks("owes");
  has<Link>()(link);
  bank.send(DoubleMessage, link, { body: link.weight });
  bank.send(EmptyMessage, "Bank_0");
  bank.send(Message, bank, { body: { any: "data" } });
  bank.broadcast(UrgentOrder, "owes", { price: 1, now: true });
  bank.broadcast(Memo, undefined, { tags: ["a"] });
  // @ts-expect-error
  bank.send(TradeOrder, link, { prise: 1 });
  // @ts-expect-error
  bank.send(TradeOrder, link, { side: 1 });
  // @ts-expect-error
  bank.send(TradeOrder, link, { now: true });
  // @ts-expect-error
  bank.send(TradeOrder, link, { body: 1 });
  // @ts-expect-error
  bank.send(DoubleMessage, link, { body: "1" });
  // @ts-expect-error
  bank.broadcast(EmptyMessage, "owes", { body: 1 });
  // @ts-expect-error
  bank.broadcast(Firm);

  has<UrgentOrder[]>()(bank.getMessages(UrgentOrder));
  has<string>()(bank.getMessages(UrgentOrder)[0].side);
  has<number>()(bank.getMessages(DoubleMessage)[0].getBody());
  has<unknown>()(bank.getMessages()[0].body);
  has<TradeOrder>()(TradeOrder.fromDict({}));
  // @ts-expect-error
  bank.getMessages(TradeOrder)[0].prise;

  has<number>()(bank.getGlobals<Settings>().capital);
  // @ts-expect-error
  bank.getGlobals<Settings>().capital = 1;
  // @ts-expect-error
  bank.getGlobals<Settings>().fees.push(1);

  bank.spawn(Bank, { loss: 1, name: "child" });
  // @ts-expect-error
  bank.spawn(Bank, { branches: 1 });
});

// @ts-expect-error
Action.create(Bank, (bank: BigBank) => bank.branches);

class Contagion extends ABMModel {
  init() {
    this.registerAgentType("Bank", Bank);
    this.registerLinkType("owes", "Bank", "Bank");
    // @ts-expect-error
    this.hooks.on("afterstep", () => {});
    this.hooks.on("beforePhase", (phase) => has<number>()(phase.index));
  }
  setup(config: Partial<Settings>) {
    this.setGlobals(new GlobalState({ capital: config.capital ?? 4 }));
    const banks = this.createAgents(Bank, 1000);
    has<Bank[]>()(banks);
    has<Agent[]>()(this.createAgents("Bank", 1));
    topology.random(this, "owes", banks, { meanDegree: 3, directed: true });
    // @ts-expect-error
    topology.random(this, "owes", banks, { meanDegree: 3, p: 0.5 });
    this.rng.choice(banks).failed = true;
  }
  step() {
    this.run(new Sequence(act, new Split(act, new Action(Firm, () => {}))));
  }
}

// @ts-expect-error
export class Stepless extends ABMModel {}

has<Contagion>()(await Contagion.runSimulation({ steps: 20, seed: 1 }));
