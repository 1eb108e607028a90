/** Declared delays, and those that calls such as SMOOTH stand for. Each call has stages of its own. */
import { childrenOf } from "../../language/children.ts";
import type { Syntax, SyntaxOf } from "../../language/tree.ts";
import type { Expression, Named } from "../checked.ts";
import type { Checker } from "../checker.ts";
import { shown } from "../json.ts";
import type { Conformed } from "../schema/model.ts";
import type { Delay, Hybrid } from "./checked.ts";
import { refuseFeature } from "./unsupported.ts";

/** Each function's arguments. One in brackets may be left out. */
export const REMEMBERING_FUNCTIONS: ReadonlyMap<string, readonly string[]> = new Map<string, readonly string[]>([
  ...["SMOOTH", "SMOOTH3", "DELAY1", "DELAY3", "DELAYP"].map((name) => [name, ["x", "time", "[initial]"]] as const),
  ["DELAYN", ["x", "time", "order", "[initial]"]],
  ["INITIAL", ["x"]],
  ["ACTIVE_INITIAL", ["x", "initial"]],
  ["SAMPLE_IF_TRUE", ["condition", "x", "initial"]],
  ["TREND", ["x", "time", "[initial]"]],
  ["FORECAST", ["x", "time", "horizon"]],
  ["NPV", ["stream", "rate", "initial", "factor"]],
  ["NOISE_NORMAL", ["mean", "sd", "low", "high"]],
]);

/** The calls in an expression, but not those inside a call of a function that remembers: those are its delay's. */
export function callsIn(node: Syntax): SyntaxOf<"call">[] {
  if (node.kind !== "call") return childrenOf(node).flatMap(callsIn);
  return REMEMBERING_FUNCTIONS.has(node.name) ? [node] : [node, ...node.arguments.flatMap(callsIn)];
}

export function expressionsOf(delay: Delay): Expression[] {
  switch (delay.kind) {
    case "initial":
      return [delay.initial];
    case "active_initial":
      return [delay.input, delay.initial];
    case "sample":
      return [delay.condition, delay.input, delay.initial];
    case "present_value":
      return [delay.input, delay.rate, delay.initial, delay.factor];
    case "noise":
      return [delay.mean, delay.deviation, delay.low, delay.high];
    default: {
      const horizon = delay.kind === "trend" && delay.horizon ? [delay.horizon] : [];
      return [...new Set([delay.input, delay.time.value, delay.initial, ...horizon])];
    }
  }
}

function declaredDelays(checker: Checker, { delays }: Conformed): Delay[] {
  return [...checker.named(delays, "E_DELAY_NAME", "delay")].flatMap(([name, delay]) => {
    const { kind, order } = delay;
    if (kind === "sample" || kind === "noise") {
      refuseFeature(
        checker,
        checker.pathOf(delay, "kind"),
        `the delay kind ${shown(kind)}`,
        "Call SAMPLE_IF_TRUE or NOISE_NORMAL in an auxiliary.",
      );
      return [];
    }
    const [input, value, initial] = (["input", "delay_time", "initial"] as const).map((key) =>
      checker.expression(delay, key, "E_EXPRESSION"),
    );
    const time = { value, scale: checker.units.timeScale(delay.delay_time_unit) };
    return { name, path: checker.pathOf(delay), kind, input, time, order, initial };
  });
}

function delayOfCall(named: Named, call: SyntaxOf<"call">, within: Expression): Delay {
  const common = { ...named, call };
  const [a, b, c, d]: (Expression | undefined)[] = call.arguments.map((tree) => ({ ...within, tree }));
  const zero: Expression = {
    ...within,
    tree: { kind: "number", value: 0, integer: true, start: call.start, end: call.end },
  };
  // Too few arguments have been reported.
  const missing: Expression = { ...within, tree: { kind: "invalid", start: call.start, end: call.end } };
  const [first = missing, second = missing, third = zero, fourth = zero] = [a, b, c, d];
  const lag = { ...common, input: first, time: { value: second, scale: 1 } };
  switch (call.name) {
    case "INITIAL":
      return { ...common, kind: "initial", initial: first };
    case "ACTIVE_INITIAL":
      return { ...common, kind: "active_initial", input: first, initial: second };
    case "SAMPLE_IF_TRUE":
      return { ...common, kind: "sample", condition: first, input: second, initial: third };
    case "NPV":
      return { ...common, kind: "present_value", input: first, rate: second, initial: third, factor: fourth };
    case "NOISE_NORMAL":
      return { ...common, kind: "noise", mean: first, deviation: second, low: third, high: fourth };
    case "TREND":
      return { ...lag, kind: "trend", initial: third };
    case "FORECAST":
      return { ...lag, kind: "trend", initial: zero, horizon: third };
    case "DELAYP":
      return { ...lag, kind: "pipeline", initial: third };
    case "DELAYN":
      return {
        ...lag,
        kind: "material",
        order: third.tree.kind === "number" ? third.tree.value : 0,
        initial: d ?? first,
      };
    default: {
      const kind = call.name.startsWith("SMOOTH") ? "information" : "material";
      return { ...lag, kind, order: call.name.endsWith("3") ? 3 : 1, initial: c ?? first };
    }
  }
}

function checkCall(checker: Checker, call: SyntaxOf<"call">, wanted: readonly string[], path: string): void {
  const count = call.arguments.length;
  if (count <= wanted.length && count >= wanted.filter((name) => !name.startsWith("[")).length) return;
  const message = `${call.name} cannot take ${count} argument${count === 1 ? "" : "s"}.`;
  checker.report("E_EXPRESSION", { path, offset: call.start }, message, `Write ${call.name}(${wanted.join(", ")}).`);
}

function checkStages(checker: Checker, delay: Delay, stepped: boolean): void {
  const place = { path: delay.path, offset: delay.call?.start };
  if ("order" in delay) {
    if (Number.isInteger(delay.order) && delay.order >= 1)
      checker.withinLimit("delayOrder", delay.order, delay.path, "A pipeline is the limit of many stages.");
    else
      checker.report(
        "E_DELAY",
        place,
        "The order of DELAYN must be a whole number, 1 or more.",
        "Write it as a number, not an expression.",
      );
  }
  if (!stepped && ["material", "information", "trend", "present_value"].includes(delay.kind)) {
    const message = `${delay.call?.name ?? `A ${delay.kind} delay`} changes all the time, so it needs a step.`;
    checker.report("E_SD_REQUIRES_DT", place, message, 'Add "sd": {"dt": ..., "method": "rk4"} to simulation.');
  }
}

export function checkDelays(
  checker: Checker,
  document: Conformed,
  stocks: Pick<Hybrid, "levels" | "flows" | "auxiliaries">,
): Delay[] {
  const delays = declaredDelays(checker, document);
  const hoist = (owner: string, expressions: readonly Expression[], counter = { calls: 0 }): void => {
    for (const expression of expressions)
      for (const call of callsIn(expression.tree)) {
        const wanted = REMEMBERING_FUNCTIONS.get(call.name);
        if (wanted === undefined) continue;
        checkCall(checker, call, wanted, expression.path);
        const name = `${call.name} ${++counter.calls} of ${owner}`;
        const delay = delayOfCall({ name, path: expression.path }, call, expression);
        delays.push(delay);
        hoist(owner, expressionsOf(delay), counter);
      }
  };
  for (const delay of [...delays]) hoist(`delay ${delay.name}`, expressionsOf(delay));
  for (const { name, initial } of stocks.levels) hoist(`level ${name}`, [initial]);
  for (const { name, rate } of stocks.flows) hoist(`flow ${name}`, [rate]);
  for (const { name, value } of stocks.auxiliaries) hoist(`auxiliary ${name}`, [value]);
  for (const delay of delays) checkStages(checker, delay, document.simulation.sd !== undefined);
  return delays;
}
