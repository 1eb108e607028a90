/** The frames, `system` metrics and series of the flow chart. Reporting changes nothing. */
import { type Summariser, summariser } from "../hybrid/rows.ts";
import { systemLayout } from "../statistics/samples.ts";
import type { Link } from "./block.ts";
import type { EntityType } from "./census.ts";
import type { Chart } from "./chart.ts";
import type { UserStatistic } from "./record.ts";
import type { Resource } from "./resource.ts";
import type { Station } from "./station.ts";
import { Store } from "./store.ts";

const sum = <Item>(items: readonly Item[], figure: (item: Item) => number) =>
  items.reduce((total, item) => total + figure(item), 0);

const usage = (resource: Resource, now: number, window: number) =>
  resource.capacity > 0 ? (100 * resource.busy.average(now, window)) / resource.capacity : 0;

export const storesOf = (chart: Chart) => chart.blocks.filter((block) => block instanceof Store);

export function systemSummary(chart: Chart): Summariser {
  const { census, resources } = chart;
  const queues = [...resources.map(({ queued }) => queued), ...storesOf(chart).map(({ size }) => size)];
  const completed = () => sum(census.types, ({ times }) => times.count);
  const timeSpent = () => sum(census.types, ({ times }) => times.total);
  const metrics: Record<string, (now: number, window: number) => number> = {
    "Total Entities Created": () => sum(census.types, ({ created }) => created),
    "Total Entities Completed": completed,
    "Avg Throughput Time": () => timeSpent() / completed(),
    "Throughput (per time unit)": (_, window) => completed() / window,
    "Avg WIP": (now, window) => census.inProgress.average(now, window),
    "Avg WIP (Little)": (_, window) => timeSpent() / window,
    "Max Queue Length": () => queues.reduce((most, { max }) => Math.max(most, max), 0),
    "Avg Queue Length": (now, window) => sum(queues, (queue) => queue.average(now, window)),
    "Avg Resource Usage %": (now, window) => sum(resources, (each) => usage(each, now, window)) / resources.length,
  };
  const layout = systemLayout(Object.keys(metrics));
  return (now, window) => [
    { layout, values: Float64Array.from(Object.values(metrics), (metric) => metric(now, window)) },
  ];
}

export const entitySummary = (chart: Chart) =>
  summariser<EntityType>(
    {
      frame: "entity_summary",
      row: ({ name }) => ({ kpi: `entity/${name}`, labels: { "Entity Type": name } }),
      columns: {
        "Total Created": ({ created }) => created,
        "Total Completed": ({ times }) => times.count,
        "Avg Time": ({ times }) => times.mean,
        "Min Time": ({ times }) => times.min,
        "Max Time": ({ times }) => times.max,
        "P95 Time": ({ times }) => times.percentile(0.95),
        "P99 Time": ({ times }) => times.percentile(0.99),
        "Std Time": ({ times }) => times.deviation,
      },
    },
    chart.census.types,
  );

export const resourceSummary = (chart: Chart) =>
  summariser<Resource>(
    {
      frame: "resource_summary",
      row: ({ name }) => ({ kpi: `resource/${name}`, labels: { Resource: name } }),
      columns: {
        "Total Seizes": ({ seizes }) => seizes,
        "Usage % (snapshot)": usage,
        "Idle %": (resource, now, window) => 100 - usage(resource, now, window),
        "Scheduled Capacity Avg": ({ capacity }) => capacity,
        "Queue Length Avg": ({ queued }, now, window) => queued.average(now, window),
        "Queue Length Max": ({ queued }) => queued.max,
        "Queue Length at End": ({ queued }) => queued.value,
        "Time in Queue Avg": ({ waits }) => waits.mean,
        "Time in Queue Avg (incl. waiting)": ({ waits, waiting, queued }, now) =>
          (waits.total + sum([...waiting], (entity) => now - chart.entities.since[entity])) /
          (waits.count + queued.value),
        "Time in Queue Max": ({ waits }) => waits.max,
        "Wait P95": ({ waits }) => waits.percentile(0.95),
        "Wait P99": ({ waits }) => waits.percentile(0.99),
        "Wait Std": ({ waits }) => waits.deviation,
      },
    },
    chart.resources,
  );

export const storeSummary = (chart: Chart) =>
  summariser<Store>(
    {
      frame: "store_summary",
      row: ({ storeName }) => ({ kpi: `store/${storeName}`, labels: { Store: storeName } }),
      columns: {
        Capacity: () => Infinity,
        "Average Size": ({ size }, now, window) => size.average(now, window),
        "Max Size": ({ size }) => size.max,
        "Size at End": ({ size }) => size.value,
        "Avg Time in Store": ({ stays }) => stays.mean,
        "Max Time in Store": ({ stays }) => stays.max,
      },
    },
    storesOf(chart),
  );

export const queueSummary = (stations: readonly Station[]) =>
  summariser<Station>(
    {
      frame: "queue_summary",
      row: ({ name, resource }) => ({ kpi: `queue/${name}`, labels: { Block: name, Resource: resource.name } }),
      columns: {
        Balked: ({ balked }) => balked,
        Reneged: ({ renegeWaits }) => renegeWaits.count,
        Preempted: ({ preempted }) => preempted,
        "Avg Wait Before Renege": ({ renegeWaits }) => renegeWaits.mean,
        "Max Wait Before Renege": ({ renegeWaits }) => renegeWaits.max,
      },
    },
    stations,
  );

/** Of a count, only the total is reported; a time-persistent statistic has no observations. */
const spreadOf = ({ kind, gauge, observations }: UserStatistic) =>
  kind === "count" ? undefined : kind === "time_persistent" ? gauge : observations;

export const userSummary = (chart: Chart) =>
  summariser<UserStatistic>(
    {
      frame: "user_summary",
      kpiColumn: "Value",
      row: ({ name, kind }) => ({ kpi: `user/${name}`, labels: { Statistic: name, Kind: kind } }),
      columns: {
        Count: ({ kind, observations }) => (kind === "time_persistent" ? NaN : observations.count),
        Value: (statistic, now, window) => statistic.value(now, window),
        Min: (statistic) => spreadOf(statistic)?.min ?? NaN,
        Max: (statistic) => spreadOf(statistic)?.max ?? NaN,
        Std: ({ kind, observations }) => (kind === "count" ? NaN : observations.deviation),
      },
    },
    chart.statistics,
  );

export interface Route {
  readonly from: string;
  readonly to: string;
  readonly link: Link;
}

export const linkSummary = (routes: readonly Route[]) =>
  summariser<Route>(
    {
      frame: "material_flow_summary",
      row: ({ from, to }) => ({ kpi: `link/${from}->${to}`, labels: { From: from, To: to } }),
      columns: { Entities: ({ link }) => link.count - link.earlier },
    },
    routes,
  );

export function chartSeries(chart: Chart): [name: string, read: () => number][] {
  const series: [string, () => number][] = [["system/WIP", () => chart.census.inProgress.value]];
  for (const { name, queued, busy, capacity } of chart.resources)
    series.push(
      [`resource/${name}/queue`, () => queued.value],
      [`resource/${name}/in_service`, () => busy.value],
      [`resource/${name}/capacity`, () => capacity],
    );
  for (const { storeName, size } of storesOf(chart)) series.push([`store/${storeName}/size`, () => size.value]);
  for (const statistic of chart.statistics) series.push([`user/${statistic.name}`, () => statistic.sample]);
  return series;
}
