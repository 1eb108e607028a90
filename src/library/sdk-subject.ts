/** An SDK model class as the subject of a study. Settings are entries of its `config`. */
import type { Subject } from "../experiments/study.ts";
import { refusal } from "../problems/refusal.ts";
import { simulatorOf } from "../sdk/simulator.ts";
import type { ModelOptions } from "./settings.ts";

type SdkOptions = Omit<Parameters<typeof simulatorOf>[1], "config">;

export async function sdkSubject(
  modelClass: Parameters<typeof simulatorOf>[0],
  { set = {}, runLength, warmup }: ModelOptions,
  options: SdkOptions = {},
): Promise<Subject> {
  if (warmup !== undefined)
    throw refusal(
      "E_USAGE",
      "An SDK model has no warm-up.",
      "Call recordAccumulators() only from the step that counts.",
    );
  const { seed = 0, ...rest } = set;
  const config: Record<string, unknown> = runLength === undefined ? rest : { ...rest, steps: runLength };
  return {
    kind: "sdk",
    seed: Number(seed),
    replications: 1,
    timeLimit: typeof config.steps === "number" ? config.steps : Number.POSITIVE_INFINITY,
    parameters: [],
    scenarios: [],
    assertions: [],
    problems: [],
    locate: (problem) => problem,
    validate: async () => {},
    simulator: async (settings) => simulatorOf(modelClass, { ...options, config: { ...config, ...settings } }),
  };
}
