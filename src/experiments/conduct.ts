import type { Findings } from "../results/results.ts";
import type { Span, Store } from "./store.ts";
import type { Batch, Study } from "./study.ts";

/** Takes a study to its end. `complete` sees to it that the store holds the jobs of each batch, which are `span`. */
export async function conduct<Extra>(
  study: Study<Extra>,
  store: Store,
  complete: (batch: Batch, span: Span) => void | Promise<void>,
): Promise<Findings<Extra>> {
  let step = await study.next();
  for (let jobs = 0; !step.done; ) {
    const batch = step.value;
    const base = jobs;
    jobs += batch.points * batch.replications;
    await complete(batch, { from: base, to: jobs });
    step = await study.next((from, to) => ({
      [Symbol.iterator]: () => store.outcomes({ from: base + from, to: base + to }),
    }));
  }
  return step.value;
}
