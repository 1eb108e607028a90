/** The frames `level_summary` and `flow_summary`. Reporting changes nothing, so it can be done at any time. */
import { Fault } from "../../problems/fault.ts";
import { type Summariser, summariser } from "../hybrid/rows.ts";
import type { Flow } from "./flow.ts";
import { Ledger } from "./ledger.ts";
import type { Level } from "./level.ts";
import type { Reader } from "./reader.ts";

const percent = (time: number, window: number) => (100 * time) / window;

/** The level's ledger as it would stand now. Conservation is checked on the way. */
function ledgerNow(reader: Reader, level: Level, now: number): Ledger {
  const value = reader.level(level);
  const ledger = Object.assign(new Ledger(), level.ledger);
  ledger.accrue(level, now - reader.since, value);
  if (!ledger.balances(value))
    throw new Fault(
      `The level "${level.name}" is not conserved: it had ${ledger.opening}, gained ${ledger.totalIn} and lost ${ledger.totalOut}, yet holds ${value}.`,
      "Its values may be too large, or too far apart in size, for double precision.",
    );
  return ledger;
}

export function levelSummary(reader: Reader, levels: readonly Level[]): Summariser {
  const of = (figure: (ledger: Ledger, window: number) => number) => (level: Level, now: number, window: number) =>
    figure(ledgerNow(reader, level, now), window);
  return summariser<Level>(
    {
      frame: "level_summary",
      row: ({ name, settings }) => ({ kpi: `level/${name}`, labels: { Level: name, Unit: settings.unit ?? "" } }),
      columns: {
        Average: of((ledger, window) =>
          window > 0 ? ledger.area / window : ledger.opening + ledger.totalIn - ledger.totalOut,
        ),
        Min: of((ledger) => ledger.least),
        Max: of((ledger) => ledger.greatest),
        Final: (level) => reader.level(level),
        "Time Empty %": of((ledger, window) => percent(ledger.timeEmpty, window)),
        "Time Full %": of((ledger, window) => percent(ledger.timeFull, window)),
        "Total In": of((ledger) => ledger.totalIn),
        "Total Out": of((ledger) => ledger.totalOut),
        Spilled: of((ledger) => ledger.spilled),
        Unmet: of((ledger) => ledger.unmet),
      },
    },
    levels,
  );
}

export function flowSummary(reader: Reader, flows: readonly Flow[]): Summariser {
  const total = (flow: Flow, now: number) => flow.total + flow.rate * (now - reader.since);
  return summariser<Flow>(
    {
      frame: "flow_summary",
      row: ({ name, from, to }) => ({
        kpi: `flow/${name}`,
        labels: { Flow: name, From: from?.name ?? "", To: to?.name ?? "" },
      }),
      columns: {
        Total: total,
        "Avg Rate": (flow, now, window) => total(flow, now) / window / flow.scale,
        // A rate that has not yet run for any time is no peak.
        "Peak Rate": (flow, now, window) =>
          (now > reader.since || window === 0 ? Math.max(flow.peak, flow.rate) : flow.peak) / flow.scale,
        "Time Limited %": (flow, now, window) =>
          percent(flow.timeLimited + (flow.limited ? now - reader.since : 0), window),
      },
    },
    flows,
  );
}
