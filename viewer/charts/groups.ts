/** Sorts a model's series into charts, and gives each line its label and colour. */
import type { SeriesLabel } from "../../src/engine/replication.ts";
import type { Outline } from "../../src/playback/outline.ts";
import { css, distinctColor, lineColor } from "../common/colors.ts";
import type { Palette } from "../common/palette.ts";

export interface Line {
  /** A position among the series. */
  readonly series: number;
  readonly label: string;
  readonly color: string;
}

export interface Chart {
  readonly title: string;
  readonly lines: readonly Line[];
  readonly ofStates: boolean;
  /** Head counts are worth a chart only if they change. */
  readonly onlyIfVarying: boolean;
}

const HEAD_COUNTS = "Populations";
const SHARED_TITLES = new Map([
  ["level", "Levels"],
  ["flow", "Flows"],
  ["store", "Waiting in blocks"],
  ["block", "Passed through blocks"],
]);

export function chartsOf(series: readonly SeriesLabel[], outline?: Outline, palette?: Palette): Chart[] {
  const states = new Map<string, { title: string; label: string; color?: string }>();
  outline?.populations.forEach(({ name, states: all }, population) => {
    for (const state of all.filter(({ initial }) => initial === undefined)) {
      const color = palette && lineColor(palette.swatch(population, 0, state.name).color);
      const [title, label] = all.length === 1 ? [HEAD_COUNTS, name] : [name, state.name];
      states.set(`agents/${name}/${state.name}`, { title, label, color });
    }
  });
  const charts = new Map<string, Chart & { lines: Line[] }>();
  series.forEach((each, position) => {
    const state = states.get(each.name);
    const { title, label } = state ?? placeOf(each);
    const key = `${state ? "agents" : each.name.split("/")[0]}/${title}`;
    const chart = charts.get(key) ?? {
      title,
      lines: [],
      ofStates: state !== undefined,
      onlyIfVarying: state?.title === HEAD_COUNTS,
    };
    chart.lines.push({ series: position, label, color: state?.color ?? css(distinctColor(chart.lines.length)) });
    charts.set(key, chart);
  });
  return [...charts.values()];
}

function placeOf({ name, widget }: SeriesLabel): { title: string; label: string } {
  if (widget) return { title: widget.name, label: widget.series };
  const [kind, ...parts] = name.split("/");
  const rest = parts.join("/") || name;
  if (kind === "resource" || kind === "agents") {
    return { title: parts.slice(0, -1).join("/"), label: parts[parts.length - 1].replace("_", " ") };
  }
  const title = name === "system/WIP" ? "In the flow chart" : (SHARED_TITLES.get(kind) ?? rest);
  return { title, label: SHARED_TITLES.has(kind) ? rest : title };
}
