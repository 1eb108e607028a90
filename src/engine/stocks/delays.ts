/**
 * Delays and the other functions that remember. Most are made of hidden levels and flows, so they are integrated like
 * the model's own. Each maker returns the formula of the output.
 */
import { Fault } from "../../problems/fault.ts";
import { placed } from "../placed-fault.ts";
import { Flow } from "./flow.ts";
import { Pipeline, Sample } from "./held.ts";
import { Level } from "./level.ts";
import type { Stocks } from "./stocks.ts";

type Formula = () => number;
type Owner = { readonly name: string; readonly path: string };

export class DelayMaker {
  private readonly stocks: Stocks;
  private readonly owner: Owner;

  constructor(stocks: Stocks, owner: Owner) {
    this.stocks = stocks;
    this.owner = { name: owner.name, path: owner.path };
  }

  /** Stages in a row, each emptying into the next, so that what enters comes out. */
  material(input: Formula, delayTime: Formula, order: number, initial: Formula): Formula {
    const stay = this.perStage(delayTime, order);
    let output = input;
    for (let stage = 0; stage < order; stage++) {
      const inflow = output;
      const outflow = () => content() / stay();
      const content = this.integral(
        () => initial() * stay(),
        () => inflow() - outflow(),
      );
      output = outflow;
    }
    return output;
  }

  /** Stages in a row, each closing the gap to the one before. */
  information(input: Formula, delayTime: Formula, order: number, initial: Formula): Formula {
    const stay = this.perStage(delayTime, order);
    let output = input;
    for (let stage = 0; stage < order; stage++) {
      const goal = output;
      const value: Formula = this.integral(initial, () => (goal() - value()) / stay());
      output = value;
    }
    return output;
  }

  /** The input as it was read `delayTime` ago. */
  pipeline(input: Formula, delayTime: Formula, initial: Formula): Formula {
    const pipeline = new Pipeline(input, this.constant(this.perStage(delayTime, 1)));
    const before = this.constant(initial);
    this.stocks.held.push(pipeline);
    return () => (pipeline.started ? pipeline.value : before());
  }

  /** The value at the start. */
  constant(initial: Formula): Formula {
    return this.integral(initial);
  }

  /** The input at the last reading at which the condition held. */
  sample(condition: Formula, input: Formula, initial: Formula): Formula {
    const sample = new Sample(condition, input);
    const before = this.constant(initial);
    this.stocks.held.push(sample);
    return () => (sample.started ? sample.value : before());
  }

  /** The input's fractional rate of change against its own smoothed value. */
  trend(input: Formula, averagingTime: Formula, initialTrend: Formula): Formula {
    const time = this.perStage(averagingTime, 1);
    const average = this.information(input, time, 1, () => input() / (1 + initialTrend() * time()));
    return () => {
      const past = average();
      return past === 0 ? 0 : (input() - past) / (time() * Math.abs(past));
    };
  }

  /** The present value of a stream, the step that now begins included. */
  presentValue(stream: Formula, rate: Formula, initial: Formula, factor: Formula, dt: number): Formula {
    const discount: Formula = this.integral(
      () => 1,
      () => (-discount() * rate()) / (1 + rate() * dt),
    );
    const sum = this.integral(initial, () => stream() * discount());
    return () => (sum() + stream() * dt * discount()) * factor();
  }

  private integral(initial: Formula, rate?: Formula): Formula {
    const { reader } = this.stocks;
    const level = new Level({ ...this.owner, initial, startsLate: true });
    reader.levels.push(level);
    if (rate !== undefined) reader.flows.push(new Flow({ ...this.owner, to: level, formula: rate, biflow: true }));
    return () => reader.level(level);
  }

  private perStage(delayTime: Formula, order: number): Formula {
    return () => {
      const time = delayTime();
      if (!(time > 0)) throw placed(new Fault(`The delay time is ${time}.`, "It has to be above 0."), this.owner);
      return time / order;
    };
  }
}
