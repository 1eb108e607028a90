import { agentReader } from "../../src/playback/agent-record.ts";
import type { Outline } from "../../src/playback/outline.ts";
import type { Scene } from "../../src/playback/scene.ts";
import { type AgentReference, positionOf, type WatchedRun } from "../../src/playback/subject.ts";
import type { TransitionLog } from "../../src/playback/transition-log.ts";
import type { Inspection } from "./protocol.ts";

export interface Selection {
  readonly agent: AgentReference;
  /** When it was chosen. Its index may belong to other agents at other times. */
  readonly time: number;
}

interface Moment {
  readonly outline: Outline;
  readonly run: WatchedRun;
  readonly scene: Scene;
  readonly log: TransitionLog;
  readonly playing: boolean;
}

const RECENT_EVENTS = 8;

export function inspect({ agent, time }: Selection, moment: Moment): Inspection {
  const { outline, run, log } = moment;
  const population = outline.populations[agent.population];
  const agents = run.population(population.name);
  const position = positionOf(agents.ids, agent.id);
  if (position < 0 || log.rebornBetween(agent, time, run.time)) return { agent, timers: [], links: [], recent: [] };
  return {
    agent,
    record: agentReader(population, agents)(position),
    timers: run.timersOf(population.name, agent.id).toSorted((one, other) => one.due - other.due),
    links: linksOf(agent, moment),
    recent: log.recent(agent, run.time, RECENT_EVENTS),
  };
}

function linksOf(agent: AgentReference, { outline, run, scene, playing }: Moment): Inspection["links"] {
  return outline.networks.flatMap(({ name, from, to, directed }, network) => {
    if (from !== agent.population && to !== agent.population) return [];
    const ends = scene.links[network] ?? (playing ? undefined : run.linksOf(name).flat());
    if (!ends) return [{ label: name }];
    const across = (own: 0 | 1) => {
      const [near, population] = own === 0 ? [from, to] : [to, from];
      if (near !== agent.population) return [];
      const others = run.population(outline.populations[population].name);
      const ids: number[] = [];
      for (let end = own; end < ends.length; end += 2) if (ends[end] === agent.id) ids.push(ends[end ^ 1]);
      return ids.map((id) => ({ population, id, name: others.nameOf?.(id) ?? String(id) }));
    };
    if (!directed) return [{ label: name, neighbours: [...across(0), ...across(1)].sort((a, b) => a.id - b.id) }];
    return [
      { label: `${name}, out`, neighbours: across(0) },
      { label: `${name}, in`, neighbours: across(1) },
    ];
  });
}
