import type { Checker } from "../checker.ts";

/** For a value, rather than a key, that asks for something that Teem leaves out. */
export function refuseFeature(
  checker: Checker,
  path: string,
  feature: string,
  hint = "Model its effect another way.",
): void {
  checker.report("E_UNSUPPORTED", path, `Teem does not support ${feature}.`, hint);
}
