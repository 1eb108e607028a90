/** Each scenario beside the baseline. */
import { dot, type PlotOptions, ruleX, ruleY } from "@observablehq/plot";
import { useState } from "preact/hooks";
import type { Row } from "../../src/results/results.ts";
import { Choice } from "../common/controls.tsx";
import { shorten } from "../common/format.ts";
import { EstimateCell, Table } from "../common/kpi-tables.tsx";
import { ACCENT, Figure, groupBy, Section } from "./parts.tsx";

const NOTE =
  "Means and differences from the baseline, with 95% intervals. A difference in bold has an interval that excludes 0.";

export function Comparison({ rows }: { rows: readonly Row[] }) {
  const all = [...groupBy(rows, "KPI")];
  const differing = all.filter(([, own]) => own.some((row) => row["Diff vs baseline"] !== 0));
  const kpis = differing.length > 0 ? differing : all;
  const telling = kpis.findIndex(([name, own]) => name.endsWith("/Final") && own.some((row) => row.Significant));
  const [chosen, choose] = useState(Math.max(0, telling));
  const [baseline, ...scenarios] = groupBy(rows, "Scenario").keys();
  if (kpis.length === 0) return null;
  const [, own] = kpis[chosen];
  const number = (cell: Row[string] | undefined) => (typeof cell === "number" ? cell : undefined);
  const same = all.length - kpis.length;
  return (
    <Section title="Comparison" note={same > 0 ? `${NOTE} KPIs that no scenario changes are left out.` : NOTE}>
      <Choice label="KPI" options={kpis.map(([name]) => name)} chosen={chosen} onChoose={choose} />
      <div class="figures">
        <Figure title="Mean" options={intervals(own, "Scenario", ["Mean", "LB", "UB"])} />
        <Figure
          title="Difference from the baseline"
          options={intervals(own, "Scenario", ["Diff vs baseline", "Diff LB", "Diff UB"], true)}
        />
      </div>
      <Table headings={["KPI", baseline, ...scenarios.flatMap((name) => [name, "Difference"])]}>
        {kpis.map(([name, cells]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {[baseline, ...scenarios].map((scenario) => {
              const row = cells.find(({ Scenario }) => Scenario === scenario) ?? {};
              return [
                <EstimateCell key="mean" mean={number(row.Mean)} low={number(row.LB)} high={number(row.UB)} />,
                scenario !== baseline && (
                  <EstimateCell
                    key="difference"
                    strong={row.Significant === true}
                    mean={number(row["Diff vs baseline"])}
                    low={number(row["Diff LB"])}
                    high={number(row["Diff UB"])}
                  />
                ),
              ];
            })}
          </tr>
        ))}
      </Table>
    </Section>
  );
}

/** A dot and its interval for each row. */
export function intervals(
  rows: readonly Row[],
  name: string,
  [x, x1, x2]: readonly string[],
  zero = false,
): PlotOptions {
  const names = rows.map((row) => String(row[name]));
  const label = (text: string) => shorten(text, 30);
  return {
    height: 50 + 32 * rows.length,
    marginTop: 8,
    marginLeft: 16 + 6.5 * Math.max(...names.map((each) => label(each).length)),
    x: { grid: true, label: null, nice: true, ticks: 5 },
    y: { type: "point", domain: names, tickFormat: label, grid: false, ticks: names },
    marks: [
      zero ? ruleX([0], { strokeOpacity: 0.6 }) : null,
      ruleY(rows, { y: names, x1, x2, stroke: ACCENT, strokeWidth: 2 }),
      dot(rows, { y: names, x, r: 4, fill: ACCENT }),
    ],
  };
}
