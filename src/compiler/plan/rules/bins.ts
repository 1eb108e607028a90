import { js } from "../../emit/code.ts";
import type { Emitter } from "../../emit/emitter.ts";
import { apply } from "../../tree/build.ts";
import type { Node, NodeOf, Operator, SourceOf } from "../../tree/nodes.ts";
import { Fingerprints, isHarmless, traitsOf } from "../../tree/traits.ts";
import { NUMBER } from "../../tree/types.ts";
import { everywhere } from "../../tree/walk.ts";
import type { Population } from "../../tree/world.ts";
import { type Binning, BinsCode } from "../../vector/bins-code.ts";
import { NearPass } from "../../vector/near.ts";
import { NearTerms } from "../../vector/near-terms.ts";
import { inputsOf } from "../../vector/terms.ts";
import type { Rule } from "../planner.ts";

/** Sorting a population for each tick pays only if the tick has a turn for every so many of its agents. */
const MOST_SORTED_PER_TURN = 16;
/** Fewer searchers than this do not repay the making of a kernel. */
const FEWEST_SEARCHERS = 16;

const codeOf = (program: Emitter, binning: Binning) => program.once(binning, () => new BinsCode(program, binning));

/** The same for all agents, and throughout a tick. */
function isFixed(node: Node): boolean {
  const { locals, reads } = traitsOf(node);
  return (
    locals.size === 0 && isHarmless(node) && [...reads].every((fact) => "kind" in fact && fact.kind === "parameter")
  );
}

/** Whether a search's centre is sure to lie on the torus that it searches, if that is one. */
function isCentredWithin({ population: { wrap, space }, x, y }: SourceOf<"near">): boolean {
  const isWithin = (node: Node, kind: string) => {
    if (node.kind !== "field" || node.column.kind === "patch" || node.column.kind !== kind) return false;
    const { travels, space: own } = node.column.population;
    const alike = own?.kind === "continuous" && space?.kind === "continuous" && `${own.bounds}` === `${space.bounds}`;
    return alike && own.edge === "wrap" && !travels;
  };
  return !wrap || (isWithin(x, "x") && isWithin(y, "y"));
}

function suitsBins(source: SourceOf<"near">, searcher: Population): boolean {
  const { space, travels, declared } = source.population;
  const turns = searcher === source.population ? searcher.capacity : searcher.declared.count;
  const pays = turns >= FEWEST_SEARCHERS && declared.count <= MOST_SORTED_PER_TURN * turns;
  return pays && space?.kind === "continuous" && !travels && isFixed(source.radius) && isCentredWithin(source);
}

class Binner {
  readonly binnings = new Map<Population, Binning>();
  readonly #prints = new Fingerprints();

  /** The query as a call of a kernel, if it can be one. */
  rewrite(query: NodeOf<"reduce">, searcher: Population): Node {
    const { source } = query.search;
    if (source.kind !== "near" || !suitsBins(source, searcher)) return query;
    const { population } = source;
    const terms = new NearTerms(query, source, this.#prints);
    const forms = (population.wrap ? [false, true] : [false]).map((straight) => terms.shares(straight));
    if (!forms.every((form) => form !== undefined) || !isHarmless(source.x) || !isHarmless(source.y)) return query;

    const binning: Binning = this.binnings.get(population) ?? {
      population,
      searchers: new Set(),
      radii: [],
      carried: new Map(),
    };
    this.binnings.set(population, binning);
    binning.searchers.add(searcher);
    binning.radii.push(source.radius);
    for (const input of inputsOf(forms.flat()))
      if (input.kind === "carried") binning.carried.set(input.carried.key, input.carried);

    const pass = new NearPass(query, source, forms);
    const emit: Operator["emit"] = (operands, frame) => {
      const totals = pass.run(frame, codeOf(frame.program, binning), operands);
      for (const [k, { total }] of query.reductions.entries()) frame.define(total, totals[k]);
      return js`0`;
    };
    const reads = [...traitsOf(query).reads];
    const value = apply({ name: "near pass", about: pass, type: NUMBER, reads, emit }, pass.operands);
    return { kind: "bind", type: query.type, local: { type: NUMBER }, value, body: query.result };
  }
}

/** Answers a tick's sums over `near` with a kernel, which reads bins that hold their agents' values side by side. */
export const contiguousBins: Rule = {
  name: "contiguous bins",
  apply(plan) {
    const binner = new Binner();
    plan.rewrite((root, { role, actor }) =>
      role === "tick" && actor && traitsOf(root).searches
        ? everywhere((node) => (node.kind === "reduce" ? binner.rewrite(node, actor) : node))(root)
        : root,
    );
    for (const binning of binner.binnings.values()) {
      plan.installers.push((program) => codeOf(program, binning));
      for (const searcher of binning.searchers) {
        const inner = plan.ticks.get(searcher);
        plan.ticks.set(searcher, (frame, plain) => {
          codeOf(frame.program, binning).sort(frame);
          (inner ?? plain)(frame, plain);
        });
      }
      plan.notes.push(`${binning.population.name} is sorted into bins, which are searched in 2 lanes of 64 bits`);
    }
  },
};
