/** Every agent sends a number on each of its links, and sums its inbox. */
import { ABMModel, Action, Agent, DoubleMessage, Message, topology } from "teem/sdk";

export class Peer extends Agent.withState({ value: "float", heard: "float" }) {}
class Quote extends Message.withFields({ price: "float", quantity: "int", side: "str" }) {}

const listen = Action.create(Peer, (peer) => {
  let heard = 0;
  for (const message of peer.getMessages(DoubleMessage)) heard += message.getBody();
  peer.heard = heard;
});

const STEPS = {
  broadcast: [Action.create(Peer, (peer) => peer.broadcast(DoubleMessage, "knows", { body: peer.value })), listen],
  send: [
    Action.create(Peer, (peer) => {
      for (const link of peer.getLinks("knows")) peer.send(DoubleMessage, link, { body: peer.value });
    }),
    listen,
  ],
  custom: [
    Action.create(Peer, (peer) => {
      for (const link of peer.getLinks("knows"))
        peer.send(Quote, link, { price: peer.value, quantity: 1, side: "buy" });
    }),
    Action.create(Peer, (peer) => {
      let heard = 0;
      for (const quote of peer.getMessages(Quote)) if (quote.side === "buy") heard += quote.price * quote.quantity;
      peer.heard = heard;
    }),
  ],
};

export type Way = keyof typeof STEPS;

export default class Gossip extends ABMModel {
  way: Way = "broadcast";
  links = 0;
  readonly stepMs: number[] = [];

  override init() {
    this.registerAgentType("Peer", Peer);
    this.registerLinkType("knows", "Peer", "Peer");
  }

  override setup({ agents, way }: { agents: number; way: Way }) {
    this.way = way;
    const peers = this.createAgents(Peer, agents);
    for (const peer of peers) peer.value = peer.rng.random();
    this.links = topology.random(this, "knows", peers, { meanDegree: 10, directed: true });
  }

  step() {
    const begun = performance.now();
    this.run(...STEPS[this.way]);
    this.stepMs.push(performance.now() - begun);
  }
}
