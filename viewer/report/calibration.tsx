/** The fitted series beside the data, and the posterior where there is one. */
import { areaY, binX, dot, lineY, type PlotOptions, type RectYOptions, rectY, ruleX, ruleY } from "@observablehq/plot";
import type { StudyResults } from "../../src/playback/report-page.ts";
import type { Row } from "../../src/results/results.ts";
import { formatNumber } from "../common/format.ts";
import { ACCENT, Figure, FrameTable, groupBy, Section } from "./parts.tsx";

const KEYS = [
  { label: "observed", color: "var(--ink)" },
  { label: "fitted, with its 95% band", color: ACCENT },
];

export function Calibration({
  results: { frames, fit = {}, distance },
  timeUnit,
}: {
  results: StudyResults;
  timeUnit: string;
}) {
  const { posterior, calibration } = frames;
  const paths = Object.keys(fit);
  const method = posterior
    ? "Posterior means with 95% credible intervals, by approximate Bayesian computation. The largest"
    : "Least squares. The";
  return (
    <>
      <Section title="Fit" note={`${method} root mean square distance from the data is ${formatNumber(distance)}.`}>
        <FrameTable rows={frames.fit} />
        <div class="figures">
          {[...groupBy(calibration, "Series")].map(([name, rows]) => (
            <Figure key={name} title={name} keys={KEYS} options={fitted(rows, timeUnit)} />
          ))}
        </div>
      </Section>
      {posterior && (
        <Section title="Posterior" note="The weighted sample. The upright line is its mean.">
          <div class="figures">
            {paths.map((path) => (
              <Figure key={path} title={path} options={histogram(posterior, path, fit[path])} />
            ))}
            {paths.slice(1).map((path) => (
              <Figure key={path} title={`${path} against ${paths[0]}`} options={pair(posterior, paths[0], path)} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}

function fitted(rows: readonly Row[], timeUnit: string): PlotOptions {
  return {
    x: { label: timeUnit, inset: 6 },
    y: { nice: true },
    marks: [
      areaY(rows, { x: "Time", y1: "LB", y2: "UB", fill: ACCENT, fillOpacity: 0.2 }),
      lineY(rows, { x: "Time", y: "Fitted", stroke: ACCENT, strokeWidth: 2 }),
      dot(rows, { x: "Time", y: "Observed", fill: "var(--ink)", r: 3 }),
    ],
  };
}

function histogram(rows: readonly Row[], path: string, mean: number): PlotOptions {
  return {
    x: { label: path },
    marks: [
      rectY(
        rows,
        binX<RectYOptions>({ y: "sum" }, { x: path, y: "Weight", thresholds: 24, fill: ACCENT, fillOpacity: 0.7 }),
      ),
      ruleX([mean], { stroke: "var(--ink)" }),
      ruleY([0]),
    ],
  };
}

function pair(rows: readonly Row[], x: string, y: string): PlotOptions {
  return {
    x: { label: x, nice: true },
    y: { nice: true },
    r: { range: [0, 5] },
    marks: [dot(rows, { x, y, r: "Weight", fill: ACCENT, fillOpacity: 0.4 })],
  };
}
