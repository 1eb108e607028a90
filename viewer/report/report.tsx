import type { ReportPage, StudyKind } from "../../src/playback/report-page.ts";
import { download, Mark, ThemeButton } from "../common/controls.tsx";
import { formatNumber } from "../common/format.ts";
import { KpiTables } from "../common/kpi-tables.tsx";
import { usePalette } from "../common/palette.ts";
import { Problems } from "../common/problems.tsx";
import { Calibration } from "./calibration.tsx";
import { FrameTable, Section } from "./parts.tsx";
import { Playback } from "./playback.tsx";
import { Comparison } from "./scenarios.tsx";
import { Search } from "./search.tsx";
import { Series } from "./series.tsx";
import { Sweep } from "./sweep.tsx";

const NAMES: Record<StudyKind, string> = {
  run: "Run",
  scenarios: "Scenarios",
  sweep: "Sweep",
  calibrate: "Calibration",
  optimize: "Optimisation",
};

const KPI_TITLES: Partial<Record<StudyKind, string>> = {
  scenarios: "KPIs of the baseline",
  calibrate: "KPIs at the fit",
  optimize: "KPIs of the best settings, on fresh seeds",
};

export function Report({ page }: { page: ReportPage }) {
  const { kind, results, outline, playback } = page;
  const palette = usePalette(outline);
  const { replications, frames, kpis } = results;
  const hasIntervals = Object.values(kpis).some(({ low }) => low !== null);
  return (
    <div class="report">
      <header class="masthead">
        <Mark />
        <p>
          {NAMES[kind]} · {formatNumber(replications)} {replications === 1 ? "replication" : "replications"}
          {(kind === "scenarios" || kind === "sweep") && " of each setting"} · seed {results.seed}
        </p>
        <ThemeButton />
      </header>
      <main>
        <h1>{outline.title ?? page.file}</h1>
        <p class="lead">{outline.description}</p>
        <Problems problems={results.problems} />
        {frames.assertions && (
          <Section title="Assertions">
            <FrameTable rows={frames.assertions} />
          </Section>
        )}
        {kind === "scenarios" && <Comparison rows={frames.comparison} />}
        {kind === "sweep" && <Sweep results={results} />}
        {kind === "calibrate" && <Calibration results={results} timeUnit={outline.timeUnit} />}
        {kind === "optimize" && <Search results={results} />}
        <Series frames={frames} outline={outline} palette={palette} />
        {playback.caption && (
          <Section title="Playback" note={playback.caption}>
            {playback.scenes.length > 0 && <Playback outline={outline} scenes={playback.scenes} palette={palette} />}
          </Section>
        )}
        {Object.keys(kpis).length > 0 && (
          <Section
            title={KPI_TITLES[kind] ?? "KPIs"}
            note={
              hasIntervals
                ? "Means over replications, with 95% intervals."
                : "One replication, so there are no intervals."
            }
          >
            <KpiTables kpis={kpis} />
          </Section>
        )}
        <Provenance page={page} />
      </main>
    </div>
  );
}

function Provenance({ page: { file, text, settings, hash, version, results, omissions } }: { page: ReportPage }) {
  const facts = [
    ["Model", file],
    ["Seed", results.seed],
    ...Object.entries(settings).map(([path, value]) => ["Set", `${path} = ${JSON.stringify(value)}`]),
    ["Model hash", hash],
    ["Teem", version],
  ];
  return (
    <Section title="What made this report" note={omissions.join(" ")}>
      <dl class="facts">{facts.map(([name, value]) => [<dt key="name">{name}</dt>, <dd key="value">{value}</dd>])}</dl>
      <details>
        <summary>The model</summary>
        <button type="button" class="small" onClick={() => download(file, text)}>
          Download
        </button>
        <pre>{text}</pre>
      </details>
    </Section>
  );
}
