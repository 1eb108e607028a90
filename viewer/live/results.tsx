import type { Results } from "../../src/results/results.ts";
import { Dialog, download } from "../common/controls.tsx";
import { KpiTables } from "../common/kpi-tables.tsx";
import type { Frame } from "../worker/protocol.ts";

interface ResultsProps {
  results: Results;
  frame: Frame;
  file: string;
  onClose(): void;
}

export function ResultsDialog({ results, frame: { parameters, changes }, file, onClose }: ResultsProps) {
  const values = Object.entries(parameters).map(([address, value]) => `${address} = ${value}`);
  const save = () => download(`${file.replace(/\.\w+$/, "")}-results.json`, JSON.stringify(results));
  return (
    <Dialog title="Results" onClose={onClose}>
      <div class="heading">
        <p class="muted">
          One replication with seed {results.seed}
          {values.length > 0 && `, ${changes.length > 0 ? "changed on the way to" : "and"} ${values.join(", ")}`}.
        </p>
        <button type="button" class="small" onClick={save}>
          Download JSON
        </button>
      </div>
      <KpiTables kpis={results.kpis} />
    </Dialog>
  );
}
