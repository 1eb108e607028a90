import { sir } from "../reference/harness.ts";
import { cases, replications } from "./cases.ts";

const beta = "agent_types.P type.parameters.beta";
const row = (out, scenario) =>
  out.frames.comparison.find((entry) => entry.Scenario === scenario && entry.KPI === "agent/P/R/Final");

cases({
  "workers give the same bytes": {
    model: sir(2000),
    args: [...replications(9), "--workers", "1"],
    expect: { sameAs: { args: [...replications(9), "--workers", "3"] } },
  },
  "scenarios are paired on common random numbers": {
    model: sir(
      2000,
      undefined,
      {},
      {
        scenarios: [
          { name: "same", overrides: [{ path: beta, value: 0.3 }] },
          { name: "masks", overrides: [{ path: beta, value: 0.29 }] },
        ],
      },
    ),
    command: "scenarios",
    args: replications(30),
    expect: {
      holds: (out) =>
        row(out, "same")["Diff vs baseline"] === 0 &&
        row(out, "masks")["Diff UB"] < 0 &&
        row(out, "masks")["Diff UB"] - row(out, "masks")["Diff LB"] < 8,
    },
  },
  "a scenario's path must exist": {
    model: sir(
      100,
      undefined,
      {},
      { scenarios: [{ name: "typo", overrides: [{ path: "populations.Q.count", value: 1 }] }] },
    ),
    command: "scenarios",
    expect: { error: "E_SCENARIO_OVERRIDE" },
  },
  "a scenario cannot bring code": {
    model: sir(
      100,
      undefined,
      {},
      {
        scenarios: [
          { name: "code", overrides: [{ path: "agent_types.P type.python", value: "def f(agent, api):\n    pass\n" }] },
        ],
      },
    ),
    command: "scenarios",
    expect: { error: "E_SCENARIO_OVERRIDE" },
  },
  "an assertion that fails fails the run": {
    model: sir(500, undefined, {}, { assertions: [{ name: "mild", kpi: "agent/P/R/Final", op: "<", value: 100 }] }),
    expect: { error: "E_ASSERTION" },
  },
});
