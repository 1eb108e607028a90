// A call market: traders send orders to an exchange, which clears them all at one price.
// Each round a trader values one share at a random amount from 0 to 100. With b buyers and s sellers, supply meets
// demand at a price of 100 b / (b + s), where b s / (b + s) shares change hands.
import { ABMModel, Action, Agent, Message, Sequence, topology } from "teem/sdk";

class TradeOrder extends Message.withFields({ price: "float", quantity: "int", side: "str" }) {}
/** `quantity` is negative for a sale. */
class Fill extends Message.withFields({ price: "float", quantity: "int" }) {}

export class Trader extends Agent.withState({ side: "str", cash: "float", shares: "int" }) {}
class Exchange extends Agent.withState({ price: "float" }) {}

const placeOrder = Action.create(Trader, (trader) => {
  trader.broadcast(TradeOrder, "orders", { price: trader.rng.uniform(0, 100), quantity: 1, side: trader.side });
});

const clear = Action.create(Exchange, (exchange) => {
  const orders = exchange.getMessages(TradeOrder);
  const bids = orders.filter(({ side }) => side === "buy").sort((a, b) => b.price - a.price);
  const asks = orders.filter(({ side }) => side === "sell").sort((a, b) => a.price - b.price);
  let matched = 0;
  while (matched < Math.min(bids.length, asks.length) && bids[matched].price >= asks[matched].price) matched++;
  if (matched > 0) exchange.price = (bids[matched - 1].price + asks[matched - 1].price) / 2;

  for (const { senderId, side, quantity } of [...bids.slice(0, matched), ...asks.slice(0, matched)]) {
    exchange.send(Fill, senderId, { price: exchange.price, quantity: side === "buy" ? quantity : -quantity });
  }
  exchange.getAccumulator("price").add(exchange.price);
  exchange.getAccumulator("volume").add(matched);
});

const settle = Action.create(Trader, (trader) => {
  for (const { price, quantity } of trader.getMessages(Fill)) {
    trader.shares += quantity;
    trader.cash -= price * quantity;
  }
});

export default class Market extends ABMModel {
  static override defaults = { steps: 50, buyers: 600, sellers: 400 };

  override init() {
    this.registerAgentType("Trader", Trader);
    this.registerAgentType("Exchange", Exchange);
    this.registerLinkType("orders", "Trader", "Exchange");
    this.registerLinkType("fills", "Exchange", "Trader");
    this.createAccumulator("price");
    this.createAccumulator("volume");
  }

  override setup({ steps, buyers, sellers }: typeof Market.defaults) {
    const traders = this.createAgents(Trader, buyers + sellers);
    const exchanges = this.createAgents(Exchange, 1);
    for (const [index, trader] of traders.entries()) {
      trader.side = index < buyers ? "buy" : "sell";
      // Enough to trade in every round.
      trader.cash = 100 * steps;
      trader.shares = steps;
    }
    topology.bipartite(this, "orders", traders, exchanges);
    topology.bipartite(this, "fills", exchanges, traders);
    this.guardrails.conservedTotal("cash", () => traders.reduce((sum, { cash }) => sum + cash, 0));
    this.guardrails.conservedTotal("shares", () => traders.reduce((sum, { shares }) => sum + shares, 0));
  }

  step() {
    this.resetAccumulators();
    this.run(new Sequence(placeOrder, clear, settle));
    this.recordAccumulators();
  }
}
