import type { Suite } from "../suite.ts";
import { casesBesideC, meanRatio } from "../yardstick/compare.ts";
import { YARDSTICK } from "../yardstick/models.ts";

export const suite: Suite = {
  title: "Beside hand-written C",
  method: `
Five models, each written plainly in Teem's language (\`bench/yardstick/models.ts\`) and directly in C with no framework
(\`yardstick.c\`, built with \`cc -O3\`). Small and large Schelling, flocking and wolf-sheep have the sizes and
parameters of the public suite JuliaDynamics/ABMFrameworksComparison; huge is 100 times large. One thread. Set-up and
stepping are timed, compiling and summarising are not. A time is the median of 41 runs, which for Teem follow 10
untimed ones; a huge case is one cold run. A case fails unless the two outcomes agree. Ratio is Teem's time over C's.`,
  cases: casesBesideC(YARDSTICK),
  summarise: (rows) => [{ ...meanRatio(rows), targets: [{ column: "Ratio", atMost: 1 }] }],
};
