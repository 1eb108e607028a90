/** An optimisation: the winner, and the points that were tried. */
import { lineY } from "@observablehq/plot";
import type { StudyResults } from "../../src/playback/report-page.ts";
import { Figure, FrameTable, formatCell, Section } from "./parts.tsx";
import { scatter } from "./sweep.tsx";

export function Search({ results: { frames, best = {}, response = "", goal, kpis } }: { results: StudyResults }) {
  const { search } = frames;
  const better = goal === "min" ? Math.min : Math.max;
  let record: number | undefined;
  const records = search.map(({ [response]: value }) => {
    if (typeof value === "number") record = better(record ?? value, value);
    return record;
  });
  const progress = scatter(search, "Evaluation", response);
  const line = lineY(search, { x: "Evaluation", y: records, curve: "step-after", stroke: "var(--ink)" });
  const { mean, low, high } = kpis[response] ?? {};
  const confirmed = `On fresh seeds it is ${formatCell(mean)}, with a 95% interval of ${formatCell(low)} to ${formatCell(high)}.`;
  return (
    <Section
      title="Best settings"
      note={`These gave the ${goal === "min" ? "least" : "greatest"} ${response}. ${confirmed}`}
    >
      <FrameTable rows={Object.entries(best).map(([Factor, value]) => ({ Factor, Value: formatCell(value) }))} />
      <div class="figures">
        <Figure title="The search, and the best so far" options={{ ...progress, marks: [progress.marks, line] }} />
        {Object.keys(best).map((factor) => (
          <Figure key={factor} title={`Against ${factor}`} options={scatter(search, factor, response)} />
        ))}
      </div>
    </Section>
  );
}
