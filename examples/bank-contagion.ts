// Bank contagion: one failure spreads through a random network of interbank loans.
// After Gai and Kapadia, "Contagion in financial networks", 2010. Between a mean degree of about 1 and about 7, a
// single failure can bring down most of the system; with fewer loans it cannot travel, and with more it is absorbed.
import { ABMModel, Action, Agent, DoubleMessage, GlobalState, Sequence, topology } from "teem/sdk";

/** Amounts are shares of a bank's total assets. */
type Settings = { banks: number; meanDegree: number; capital: number; interbank: number };

class Bank extends Agent.withState({ state: "str", loss: "float" }) {}

/** A link runs from a debtor to its creditor, and its weight is the loan. */
const defaultOnLoans = Action.create(Bank, (bank) => {
  if (bank.state !== "FAILING") return;
  for (const loan of bank.getLinks("owes")) bank.send(DoubleMessage, loan, { body: loan.weight });
  bank.state = "FAILED";
  bank.stop();
});

const absorbLosses = Action.create(Bank, (bank) => {
  for (const message of bank.getMessages(DoubleMessage)) bank.loss += message.getBody();
  // The margin keeps a loss that only just equals the capital from counting as more, through rounding.
  if (bank.loss <= bank.getGlobals<Settings>().capital + 1e-12) return;
  bank.state = "FAILING";
  bank.getAccumulator("failed").add(1);
});

export default class BankContagion extends ABMModel {
  static override defaults = { steps: 100, banks: 1000, meanDegree: 3, capital: 0.04, interbank: 0.2 };
  static override colorMap = { SOUND: "#0072B2", FAILING: "#E69F00", FAILED: "#555555" };

  override init() {
    this.registerAgentType("Bank", Bank);
    this.registerLinkType("owes", "Bank", "Bank");
    this.createAccumulator("failed", 1);
  }

  override setup(settings: Settings) {
    this.setGlobals(new GlobalState(settings));
    const banks = this.createAgents(Bank, settings.banks);
    topology.random(this, "owes", banks, { meanDegree: settings.meanDegree, directed: true });
    for (const bank of banks) {
      bank.state = "SOUND";
      const loans = bank.getIncomingLinks("owes");
      for (const loan of loans) loan.weight = settings.interbank / loans.length;
    }
    this.rng.choice(banks).state = "FAILING";
  }

  step() {
    const failed = this.getAccumulator("failed");
    const before = failed.get();
    this.run(new Sequence(defaultOnLoans, absorbLosses));
    this.recordAccumulators();
    this.recorder.record("systemic", failed.get() > 0.05 * this.getGlobals<Settings>().banks ? 1 : 0);
    if (failed.get() === before) this.stopSimulation();
  }
}
