/** What the package exports in Node and in browsers alike. */
export type { Execution, Observer, PopulationView, Snapshot, StartOptions } from "../compiler/interface.ts";
export type { Agent, AgentFunction, AgentShape, AgentView, Api } from "../engine/behaviour/contract.ts";
export type { Range, Variations } from "../experiments/factors.ts";
export type { CalibrateOptions, Calibration } from "../experiments/studies/calibrate.ts";
export type { OptimizeOptions, Optimum } from "../experiments/studies/optimize.ts";
export type { RunOptions } from "../experiments/studies/run.ts";
export type { ScenarioOptions } from "../experiments/studies/scenarios.ts";
export type { Sweep, SweepOptions } from "../experiments/studies/sweep.ts";
export { Action } from "../model/builder/actions.ts";
export { agentType, model, population } from "../model/builder/build.ts";
export type { AgentType, Population, ShapeOf } from "../model/builder/definitions.ts";
export type { ModelDocument } from "../model/schema/model.ts";
export { type Problem, TeemError } from "../problems/problem.ts";
export type { Estimate, Results, Row } from "../results/results.ts";
export type { Progress } from "./dispatcher.ts";
export type { Program, Run } from "./program.ts";
export type { ModelOptions } from "./settings.ts";
export { AssertionFailure } from "./studies.ts";
