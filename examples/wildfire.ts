// Wildfire: fire spreads from the left edge of a forest to each tree's four neighbours.
// It crosses a large forest when more than 59.27% of the cells have a tree, the threshold of site percolation.
import { ABMModel, Action, Agent, EmptyMessage, GridSpace, Sequence } from "teem/sdk";

export class Plot extends Agent.withState({ state: "str" }) {
  declare state: "EMPTY" | "TREE" | "BURNING" | "ASH";
}

const burn = Action.create(Plot, (plot) => {
  if (plot.state !== "BURNING") return;
  plot.broadcast(EmptyMessage, "beside");
  plot.state = "ASH";
  plot.getAccumulator("burnt").add(1);
  plot.getAccumulator("reach").add(plot.getGrid().positionOf(plot)[0] + 1);
  plot.stop();
});

const ignite = Action.create(Plot, (plot) => {
  if (!plot.hasMessages(EmptyMessage)) return;
  plot.state = "BURNING";
  plot.getAccumulator("burning").add(1);
});

export default class Wildfire extends ABMModel {
  static override defaults = { steps: 1000, size: 100, density: 0.62 };
  static override colorMap = { TREE: "#009E73", BURNING: "#E69F00", ASH: "#555555", EMPTY: "#F5F5DC" };

  override init() {
    this.registerAgentType("Plot", Plot);
    this.registerLinkType("beside", "Plot", "Plot");
    this.createAccumulator("burning");
    this.createAccumulator("burnt");
    this.createAccumulator("reach", 0, "max");
  }

  override setup({ size, density }: typeof Wildfire.defaults) {
    const grid = new GridSpace(this, { width: size, height: size, neighbourhood: "von_neumann" });
    const plots = this.createAgents(Plot, size * size);
    grid.fill(plots);
    grid.linkNeighbours("beside");
    for (const plot of plots) {
      const [x] = grid.positionOf(plot);
      if (plot.rng.random() < density) plot.state = x === 0 ? "BURNING" : "TREE";
      else {
        plot.state = "EMPTY";
        plot.stop();
      }
    }
  }

  step() {
    const burning = this.getAccumulator("burning");
    burning.reset();
    this.run(new Sequence(burn, ignite));
    this.recordAccumulators();
    if (burning.get() === 0) this.stopSimulation();
  }
}
