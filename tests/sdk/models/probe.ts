/** A model that looks at its threads, which no real one should. `config.mischief` says what its action also does. */
import { isMainThread, threadId } from "node:worker_threads";
import { ABMModel, Action, Agent, GlobalState, Message } from "teem/sdk";

export class Worker extends Agent.withState({ thread: "int", turns: "int" }) {}
const Bid = Message.withFields({ offer: "float" });
Message.withFields({ offer: "float" });

const MISCHIEF = {
  none: () => {},
  throwLate: (agent) => Number(agent.agentId.slice(7)) >= 300 && agent.missing,
  exit: () => isMainThread || process.exit(3),
  lookalike: (agent) => agent.broadcast(Bid),
};

export default class Probe extends ABMModel {
  mischief = "none";
  turnsHere = 0;

  override setup({ mischief = "none", extra = undefined }) {
    this.mischief = mischief;
    this.registerAgentType("Worker", Worker);
    const [first] = this.createAgents(Worker, 1536);
    if (extra === "state") first.turns = threadId;
    if (extra === "global") this.setGlobals(new GlobalState({ deep: [threadId] }));
    if (extra === "throw" && !isMainThread) throw new Error("only here");
    if (extra === "stop" && !isMainThread) this.stopSimulation();
  }

  step() {
    const work = (agent) => {
      agent.thread = threadId;
      agent.turns++;
      this.turnsHere++;
      MISCHIEF[this.mischief](agent);
    };
    this.run(new Action(Worker, work, "work"));
  }
}
