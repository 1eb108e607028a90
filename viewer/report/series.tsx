/** Series over time: one run's lines, or means with their bands, or those of each scenario. */
import { areaY, lineY, type PlotOptions, ruleY } from "@observablehq/plot";
import type { Outline } from "../../src/playback/outline.ts";
import type { Results, Row } from "../../src/results/results.ts";
import { chartsOf } from "../charts/groups.ts";
import { css, distinctColor } from "../common/colors.ts";
import type { Palette } from "../common/palette.ts";
import { Figure, groupBy, type Key, Section } from "./parts.tsx";

interface SeriesProps {
  frames: Results["frames"];
  outline: Outline;
  palette: Palette;
}

interface Band extends Key {
  readonly rows: readonly Row[];
}

export function Series({ frames, outline, palette }: SeriesProps) {
  const rows = frames.timeseries_summary ?? frames.timeseries?.map((row) => ({ ...row, Mean: row.Value }));
  if (!rows?.length) return null;
  const series = [...groupBy(rows, "Series")];
  const varies = (own: readonly Row[]) => own.some(({ Mean }) => Mean !== own[0].Mean);
  const charts = chartsOf(
    series.map(([name]) => ({ name })),
    outline,
    palette,
  ).filter(({ onlyIfVarying, lines }) => !onlyIfVarying || lines.some((line) => varies(series[line.series][1])));
  const figures = charts.flatMap(({ title, lines }): { title: string; bands: Band[] }[] => {
    const bands = lines.map((line) => ({ ...line, rows: series[line.series][1] }));
    if (!("Scenario" in rows[0])) return [{ title, bands }];
    return bands.map(({ label, rows: own }) => ({
      title: label === title ? title : `${title}: ${label}`,
      bands: [...groupBy(own, "Scenario")].map(([label, rows], at) => ({ label, rows, color: css(distinctColor(at)) })),
    }));
  });
  if (figures.length === 0) return null;
  return (
    <Section
      title="Over time"
      note={frames.timeseries_summary && "Lines are means over replications. Bands are 95% intervals of the mean."}
    >
      <div class="figures">
        {figures.map(({ title, bands }, position) => (
          <Figure
            key={position}
            title={title}
            keys={bands.filter(({ label }) => label !== title)}
            options={overTime(bands, outline.timeUnit)}
          />
        ))}
      </div>
    </Section>
  );
}

function overTime(bands: readonly Band[], timeUnit: string): PlotOptions {
  return {
    x: { label: timeUnit },
    y: { nice: true },
    marks: [
      ruleY([0], { strokeOpacity: 0.4 }),
      bands.map(({ rows, color }) => areaY(rows, { x: "Time", y1: "LB", y2: "UB", fill: color, fillOpacity: 0.2 })),
      bands.map(({ rows, color }) => lineY(rows, { x: "Time", y: "Mean", stroke: color, strokeWidth: 1.75 })),
    ],
  };
}
