/** A response against each factor, as lines, a heat map, scatter plots or sensitivity indices. */
import { areaY, cell, dot, lineY, type PlotOptions, ruleX } from "@observablehq/plot";
import { useState } from "preact/hooks";
import type { StudyResults } from "../../src/playback/report-page.ts";
import type { Row } from "../../src/results/results.ts";
import { css, distinctColor, MAGNITUDES } from "../common/colors.ts";
import { Choice } from "../common/controls.tsx";
import { formatNumber } from "../common/format.ts";
import { ACCENT, Figure, FrameTable, formatCell, groupBy, Section } from "./parts.tsx";
import { intervals } from "./scenarios.tsx";

const MOST_LINES = 8;
const MOST_ROWS_UNFOLDED = 12;
const MOST_ROWS_LISTED = 500;

export function Sweep({ results: { design, factors = [], responses = [], frames } }: { results: StudyResults }) {
  const [chosen, choose] = useState(0);
  const response = responses[chosen];
  const points = frames.sweep_summary?.filter(({ KPI }) => KPI === response);
  const indices = frames.sensitivity?.filter(({ Response }) => Response === response);
  const onGrid = design === "grid" && factors.length <= 2 && points;
  const note = indices
    ? "Sobol indices with 95% intervals: the share of the variance that a factor explains alone, and with the others."
    : "Each point is a mean over its replications. Bands and bars are 95% intervals.";
  const listed = (indices ?? points ?? []).map(({ Point, KPI, Response, ...row }) => row);
  return (
    <Section title="Responses" note={note}>
      <Choice label="Response" options={responses} chosen={chosen} onChoose={choose} />
      <div class="figures">
        {indices && (
          <Figure
            title="First-order index"
            options={intervals(indices, "Factor", ["First", "First LB", "First UB"], true)}
          />
        )}
        {indices && (
          <Figure title="Total index" options={intervals(indices, "Factor", ["Total", "Total LB", "Total UB"], true)} />
        )}
        {onGrid ? (
          <Grid points={points} factors={factors} response={response} />
        ) : (
          factors.map((factor) => (
            <Figure
              key={factor}
              title={`Against ${factor}`}
              options={scatter(points ?? frames.sweep, factor, points ? "Mean" : response)}
            />
          ))
        )}
      </div>
      {listed.length <= MOST_ROWS_LISTED && (
        <details open={listed.length <= MOST_ROWS_UNFOLDED}>
          <summary>The figures</summary>
          <FrameTable rows={listed} />
        </details>
      )}
    </Section>
  );
}

function Grid({ points, factors, response }: { points: readonly Row[]; factors: readonly string[]; response: string }) {
  const levels = (factor: string) => [...new Set(points.map((point) => point[factor]))];
  const [across, other] = factors.toSorted((one, two) => levels(two).length - levels(one).length);
  const groups = other === undefined ? [points] : [...groupBy(points, other).values()];
  const lines = groups.map((rows, at) => ({
    rows,
    label: `${other} = ${formatCell(rows[0][other])}`,
    color: css(distinctColor(at)),
  }));
  const numeric = typeof points[0][across] === "number";
  const curves: PlotOptions = {
    x: { label: across, ...(numeric ? {} : { type: "point", domain: levels(across) }) },
    y: { nice: true },
    marks: lines.map(({ rows, color }) => [
      numeric
        ? areaY(rows, { x: across, y1: "LB", y2: "UB", fill: color, fillOpacity: 0.2, sort: across })
        : ruleX(rows, { x: across, y1: "LB", y2: "UB", stroke: color, strokeWidth: 2 }),
      numeric ? lineY(rows, { x: across, y: "Mean", stroke: color, sort: across }) : null,
      dot(rows, { x: across, y: "Mean", fill: color, r: 3 }),
    ]),
  };
  const means = points.flatMap(({ Mean }) => (typeof Mean === "number" ? Mean : [])).sort((a, b) => a - b);
  const ends = [
    { label: formatNumber(means[0]), color: MAGNITUDES[0] },
    { label: formatNumber(means.at(-1)), color: MAGNITUDES[MAGNITUDES.length - 1] },
  ];
  const axis = (factor: string) => {
    const domain = levels(factor);
    const ticks = domain.filter((_, at) => at % Math.ceil(domain.length / 10) === 0);
    return { type: "band", label: factor, domain, ticks, grid: false, padding: 0.03 } as const;
  };
  return (
    <>
      {lines.length <= MOST_LINES && (
        <Figure title={response} keys={other === undefined ? [] : lines} options={curves} />
      )}
      {other !== undefined && (
        <Figure
          title="Over both factors"
          keys={ends}
          options={{
            marginLeft: 64,
            x: axis(across),
            y: { ...axis(other), reverse: true },
            color: { type: "linear", range: MAGNITUDES },
            marks: [cell(points, { x: across, y: other, fill: "Mean", title: (point) => formatCell(point.Mean) })],
          }}
        />
      )}
    </>
  );
}

export function scatter(rows: readonly Row[], x: string, y: string): PlotOptions {
  const numeric = typeof rows[0]?.[x] === "number";
  const faintness = Math.min(0.8, 14 / Math.sqrt(rows.length));
  return {
    x: { label: x, inset: 8, type: numeric ? "linear" : "point" },
    y: { nice: true },
    marks: [
      y === "Mean" ? ruleX(rows, { x, y1: "LB", y2: "UB", stroke: ACCENT, strokeOpacity: faintness / 2 }) : null,
      dot(rows, { x, y, r: 2.5, fill: ACCENT, fillOpacity: faintness }),
    ],
  };
}
