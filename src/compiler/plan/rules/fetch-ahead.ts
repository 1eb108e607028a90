import { type Code, join, js } from "../../emit/code.ts";
import type { Frame } from "../../emit/frame.ts";
import { FLOAT64 } from "../../emit/storage.ts";
import type { Behaviour } from "../../tree/program.ts";
import { traitsOf, writesOf } from "../../tree/traits.ts";
import { nodesOf, rootsOf } from "../../tree/walk.ts";
import type { Fact } from "../../tree/world.ts";
import type { Plan } from "../plan.ts";
import type { Rule } from "../planner.ts";
import { alwaysMove } from "./cell-tallies.ts";

/** Fewer agents than this stay in the processor's cache anyway. */
const FEWEST = 30_000;
const AHEAD = 16;

/** Reads, for some of the agents in `order`, what their turns will: first their own columns, and then their cells'. */
function fetch(frame: Frame, plan: Plan, { population, turn }: Behaviour, order: Code, from: Code, to: Code): void {
  const { program } = frame;
  const code = program.of(population);
  const { grid, position, attributes } = population;
  const { statements } = plan.bodyOf(turn);
  const reads = new Set<Fact>(rootsOf({ statements }).flatMap((node) => [...traitsOf(node).reads]));
  const written = writesOf(statements);
  const isUsed = (fact: Fact) => reads.has(fact) || (written !== "anything" && written.has(fact));
  const restless = alwaysMove(statements);
  const keepers = program.hooks.keepers.filter((keeper) =>
    keeper.population === population ? restless || reads.has(population.life) : reads.has(keeper.population.life),
  );
  // Nothing reads the sum: it is there so that the reads are not optimised away.
  const sum = frame.variable(js`sum`, 0);
  const read = (parts: (inner: Frame, agent: Code) => Code[]) =>
    frame.count(js`k`, from, to, (inner, k) =>
      inner.line(js`${sum} += ${join([0, ...parts(inner, inner.constant(js`slot`, js`${order}[${k}]`))], js` + `)};`),
    );

  read((_, agent) => {
    const [streams, at] = code.streamOf(agent);
    const columns = [...attributes.values(), ...position, population.state].filter(
      (column) => code.has(column) && isUsed(column),
    );
    return [
      ...columns.map((column) => js`${code.column(column)}[${agent}]`),
      ...(statements.flatMap(nodesOf).some((node) => traitsOf(node).draws) ? [js`${streams}[${at}]`] : []),
      ...(population.mortal ? [code.serialOf(agent), js`${code.entered}[${agent} * ${population.chart.levels}]`] : []),
      ...keepers.flatMap((keeper) => (restless && keeper.population === population && keeper.ofAgent?.(agent)) || []),
    ];
  });
  if (grid)
    read((inner, agent) => {
      const { width } = grid.cells;
      const own = inner.constant(js`cell`, js`${code.column(position[0])}[${agent}]`);
      const cells = restless
        ? [own, js`Math.max(${own} - ${width}, 0)`, js`Math.min(${own} + ${width}, ${grid.count - 1})`]
        : [own];
      return cells.flatMap((cell) => [
        ...[...grid.patches.values()]
          .filter(isUsed)
          .map((patch) => js`${program.groundOf(grid).column(patch)}[${cell}]`),
        ...keepers.flatMap((keeper) => (keeper.population.grid?.count === grid.count && keeper.ofCell?.(cell)) || []),
      ]);
    });
  frame.line(js`${program.scratch(js`fetched`, FLOAT64, 1)}[0] = ${sum};`);
}

/**
 * In a random order, each turn of a large population would wait on one cache miss after another. Reading the data of
 * the next few agents first, in a loop with no branches, lets those misses overlap.
 */
export const fetchAhead: Rule = {
  name: "fetch ahead",
  apply(plan) {
    for (const behaviour of plan.model.behaviours) {
      const { population } = behaviour;
      if (population.declared.tick?.activation !== "random" || population.capacity < FEWEST) continue;
      plan.notes.push(`the turns of ${population.name} fetch their data ahead, when they are many`);
      plan.turnLoops.set(population, (frame, order, count, plain) => {
        const from = frame.program.source.name(js`from`);
        const stride = frame.constant(js`stride`, js`${count} < ${FEWEST} ? ${FEWEST} : ${AHEAD}`);
        frame.nest(js`for (let ${from} = 0; ${from} < ${count}; ${from} += ${stride})`, (stretch) => {
          const to = stretch.constant(js`to`, js`Math.min(${from} + ${stride}, ${count})`);
          stretch.branch(js`${count} >= ${FEWEST}`, (many) => fetch(many, plan, behaviour, order, from, to));
          plain(stretch, from, to);
        });
      });
    }
  },
};
