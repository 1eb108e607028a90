import type { Problem } from "../problems/problem.ts";
import type { Outcome } from "../results/outcome.ts";
import type { Findings } from "../results/results.ts";
import type { Span, Store } from "./store.ts";
import type { Batch, Study } from "./study.ts";

/** The first of each kind that came up in any replication. */
function warningsOf(outcomes: Iterable<Outcome>): Iterable<Problem> {
  const warnings = new Map<string, Problem>();
  for (const { problems = [] } of outcomes)
    for (const warning of problems) {
      const kind = `${warning.code} ${warning.hint}`;
      if (!warnings.has(kind)) warnings.set(kind, warning);
    }
  return warnings.values();
}

/** Takes a study to its end. `complete` sees to it that the store holds the jobs of each batch, which are `span`. */
export async function conduct<Extra>(
  study: Study<Extra>,
  store: Store,
  complete: (batch: Batch, span: Span) => void | Promise<void>,
): Promise<Findings<Extra>> {
  let step = await study.next();
  let jobs = 0;
  while (!step.done) {
    const batch = step.value;
    const base = jobs;
    jobs += batch.points * batch.replications;
    await complete(batch, { from: base, to: jobs });
    step = await study.next((from, to) => ({
      [Symbol.iterator]: () => store.outcomes({ from: base + from, to: base + to }),
    }));
  }
  return { ...step.value, problems: [...warningsOf(store.outcomes({ from: 0, to: jobs })), ...step.value.problems] };
}
