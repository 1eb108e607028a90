/** A recorded run, which can be asked for its state at any time. */
import { NOWHERE, problem, TeemError } from "../problems/problem.ts";
import { type AgentRecord, agentReader } from "./agent-record.ts";
import { type RunChoice, SeekableRun } from "./seekable-run.ts";
import type { Subject } from "./subject.ts";

export interface TimelineState {
  readonly time: number;
  /** The live traced agents, by population and then by index. */
  readonly agents: readonly AgentRecord[];
  /** The live links between traced agents, by index. `network` is a population's or a link type's name. */
  readonly links: readonly { readonly network: string; readonly from: number; readonly to: number }[];
  /** Each series by name, counting all agents, traced or not. */
  readonly series: Readonly<Record<string, number>>;
}

const DEFAULT_TRACE_AGENTS = 200;

export class Timeline {
  /** When the run ended. */
  readonly end: number;
  private readonly subject: Subject;
  private readonly seekable: SeekableRun;

  /** Runs the model to its end. */
  constructor(subject: Subject, choice: RunChoice = {}) {
    this.subject = subject;
    this.seekable = new SeekableRun(subject, choice);
    this.seekable.seek(Infinity);
    this.end = this.seekable.horizon;
  }

  /** The state after every event up to and including `time`. A time outside the run means its nearer end. */
  stateAt(time: number): TimelineState {
    if (typeof time !== "number" || Number.isNaN(time)) {
      const message = `stateAt needs a time, and got ${String(time)}.`;
      throw new TeemError("input", [problem("E_USAGE", NOWHERE, message, `Give a number from 0 to ${this.end}.`)]);
    }
    this.seekable.seek(time);
    const { run } = this.seekable;
    const { populations, networks, traceAgents = DEFAULT_TRACE_AGENTS } = this.subject.outline;
    const values = run.readSeries();
    return {
      time: run.time,
      agents: populations.flatMap((population) => {
        const agents = run.population(population.name);
        const read = agentReader(population, agents);
        return Array.from({ length: tracedCount(agents.ids, traceAgents) }, (_, position) => read(position));
      }),
      links: networks.flatMap(({ name }) =>
        run
          .linksOf(name)
          .filter(([from, to]) => from < traceAgents && to < traceAgents)
          .map(([from, to]) => ({ network: name, from, to })),
      ),
      series: Object.fromEntries(run.series.map(({ name }, position) => [name, values[position]])),
    };
  }
}

/** How many of the ascending `ids` are traced. */
export function tracedCount(ids: Int32Array, traceAgents: number): number {
  const untraced = ids.findIndex((id) => id >= traceAgents);
  return untraced < 0 ? ids.length : untraced;
}
