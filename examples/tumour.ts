// Tumour growth: normal cells divide less as the tissue fills, and cancer cells ignore that.
// The tumour is a branching process. From n cells it averages n (1 + division - death)^t, and it dies out with
// probability (death / division)^n. On their own, normal cells settle at capacity (1 - death / renewal).
import { ABMModel, Action, Agent, GlobalState, Split } from "teem/sdk";

type Settings = { capacity: number; cancerCells: number; division: number; renewal: number; death: number };
type Tissue = Settings & { crowding: number };

class NormalCell extends Agent {}
class CancerCell extends Agent.withState({ generation: "int" }) {}

const renew = Action.create(NormalCell, (cell) => {
  const { renewal, death, crowding } = cell.getGlobals<Tissue>();
  const fate = cell.rng.random();
  const cells = fate < death ? 0 : fate < death + renewal * (1 - crowding) ? 2 : 1;
  if (cells === 0) cell.remove();
  if (cells === 2) cell.spawn();
  cell.getAccumulator("normal").add(cells);
});

const proliferate = Action.create(CancerCell, (cell) => {
  const { division, death } = cell.getGlobals<Tissue>();
  const fate = cell.rng.random();
  const cells = fate < death ? 0 : fate < death + division ? 2 : 1;
  if (cells === 0) cell.remove();
  if (cells === 2) cell.spawn(CancerCell, { generation: ++cell.generation });
  cell.getAccumulator("cancer").add(cells);
  cell.getAccumulator("generations").add(cell.generation);
});

export default class Tumour extends ABMModel {
  static override defaults = { steps: 60, capacity: 2000, cancerCells: 5, division: 0.2, renewal: 0.4, death: 0.1 };

  override init() {
    this.registerAgentType("NormalCell", NormalCell);
    this.registerAgentType("CancerCell", CancerCell);
    this.createAccumulator("normal");
    this.createAccumulator("cancer");
    this.createAccumulator("generations", 0, "max");
  }

  override setup(settings: Settings) {
    this.setGlobals(new GlobalState(settings));
    this.createAgents(NormalCell, Math.round(settings.capacity / 2));
    this.createAgents(CancerCell, settings.cancerCells);
    this.guardrails.maxAgents(1_000_000);
  }

  step() {
    const tissue = this.getGlobals<Tissue>();
    tissue.crowding = Math.min(this.countAgents() / tissue.capacity, 1);
    this.resetAccumulators();
    this.run(new Split(renew, proliferate));
    this.recordAccumulators();
  }
}
