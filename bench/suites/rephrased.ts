import type { Suite } from "../suite.ts";
import { casesBesideC, meanRatio } from "../yardstick/compare.ts";
import { REPHRASINGS } from "../yardstick/rephrasings.ts";

export const suite: Suite = {
  title: "The same models in other words",
  method: `
Speed should not depend on how a model is phrased. These are the large yardstick models reworded
(\`bench/yardstick/rephrasings.ts\`), timed in the same way against the same C.`,
  cases: casesBesideC(REPHRASINGS),
  summarise: (rows) => [meanRatio(rows)],
};
