/** A study's findings, for a person. Everything is read from the frames, so a merge shows what the study would. */
import type { Kind } from "../../experiments/kinds.ts";
import type { Frame } from "../../results/frames.ts";
import { type Findings, type Row, rowOf } from "../../results/results.ts";
import { isHeadline, kpiTables, leading, shortTable } from "./kpis.ts";
import { seriesPlots } from "./plots.ts";
import { figure, plusMinus } from "./table.ts";
import { inert, ink } from "./terminal.ts";

const MOST_SWEEP_POINTS = 30;
const MOST_SWEEP_COLUMNS = 4;
/** The share by which two sums of the same values, in different orders, may differ. */
const ROUNDING = 1e-11;

type Shown = Findings<{
  readonly distance?: number;
  readonly response?: string;
  readonly best?: object;
  readonly factors?: readonly string[];
  readonly responses?: readonly string[];
}>;

function* rowsOf(frames: readonly Frame[], name: string): Generator<Row> {
  const frame = frames.find((each) => each.name === name);
  if (frame) for (const cells of frame.rows()) yield rowOf(frame.columns, cells);
}

const estimate = (row: Row, mean = "Mean", high = "UB") => plusMinus(row[mean] ?? Number.NaN, row[high]);

/** If the user chose the KPIs, all of them. */
function worthShowing(keys: readonly string[]): string[] {
  return keys.includes("system/Simulation Time") && keys.length > MOST_SWEEP_COLUMNS
    ? keys.filter((key) => isHeadline(key, 2))
    : [...keys];
}

function run({ kpis, replications }: Shown, frames: readonly Frame[]): string[] {
  const assertions = Array.from(rowsOf(frames, "assertions"), (row) => [
    String(row.Assertion),
    `${row.KPI} ${row.Bound}`,
    estimate(row),
    row.Passed ? "holds" : "FAILS",
  ]);
  return [
    ...kpiTables(kpis, replications),
    ...seriesPlots(frames),
    ...shortTable(["Assertion", "Claim", "Found", ""], assertions, 2),
  ];
}

function scenarios({ kpis }: Shown, frames: readonly Frame[]): string[] {
  const rows = [...rowsOf(frames, "comparison")];
  const all = [...new Set(rows.map((row) => String(row.KPI)))];
  const keys = new Set(worthShowing(all));
  const isNoise = (row: Row, bound: string) => Math.abs(Number(row[bound])) <= ROUNDING * Math.abs(Number(row.Mean));
  const differs = (row: Row) => keys.size === all.length || !isNoise(row, "Diff LB") || !isNoise(row, "Diff UB");
  const names = [...new Set(rows.map((row) => row.Scenario))].slice(1);
  const tables = names.flatMap((name) => {
    const lines = shortTable(
      [String(name), "Baseline", "Scenario", "Difference", ""],
      rows
        .filter((row) => row.Scenario === name && keys.has(String(row.KPI)) && differs(row))
        .map((row) => [
          String(row.KPI),
          figure(kpis[String(row.KPI)]?.mean ?? Number.NaN),
          figure(row.Mean),
          estimate(row, "Diff vs baseline", "Diff UB"),
          row.Significant ? "*" : "",
        ]),
    );
    return lines.length > 0 ? lines : [`${ink.bold(inert(String(name)))} changes none of the main KPIs.`, ""];
  });
  return [...tables, ink.dim("* The interval of the difference leaves out 0."), ""];
}

function sweep({ factors = [], responses = [] }: Shown, frames: readonly Frame[]): string[] {
  const indices = Array.from(rowsOf(frames, "sensitivity"), (row) => [
    String(row.Response),
    String(row.Factor),
    estimate(row, "First", "First UB"),
    estimate(row, "Total", "Total UB"),
  ]);
  if (indices.length > 0) return shortTable(["Response", "Factor", "First", "Total"], indices, 2);
  const worthy = worthShowing(responses);
  const shown = worthy.length < responses.length ? leading(worthy).slice(0, MOST_SWEEP_COLUMNS) : worthy;
  const points: string[][] = [];
  let total = 0;
  for (const row of rowsOf(frames, "sweep_summary")) {
    total = Number(row.Point) + 1;
    const column = shown.indexOf(String(row.KPI));
    if (total > MOST_SWEEP_POINTS || column < 0) continue;
    points[total - 1] ??= [...factors.map((factor) => figure(row[factor])), ...shown.map(() => "-")];
    points[total - 1][factors.length + column] = estimate(row);
  }
  const table = shortTable([...factors, ...shown], points, factors.length, total);
  if (shown.length === responses.length) return table;
  const note = `${shown.length} of ${responses.length} KPIs. --response chooses others, and --out keeps them all.`;
  return [...table, ink.dim(note), ""];
}

function calibrate({ distance }: Shown, frames: readonly Frame[]): string[] {
  const bounds = (row: Row) => (typeof row.LB === "number" ? `${figure(row.LB)} to ${figure(row.UB)}` : "");
  const withBounds = (head: string[], rows: string[][]) =>
    shortTable([...head, rows.some((row) => row.at(-1)) ? "95% interval" : ""], rows);
  const fit = Array.from(rowsOf(frames, "fit"), (row) => [String(row.Factor), figure(row.Value), bounds(row)]);
  const beside = Array.from(rowsOf(frames, "calibration"), (row) => [
    ...[row.Series, row.Time, row.Observed, row.Fitted].map((cell) => figure(cell)),
    bounds(row),
  ]);
  return [
    ...withBounds(["Fitted", "Value"], fit),
    ...withBounds(["Series", "Time", "Observed", "Fitted"], beside),
    `Root mean square distance from the data: ${figure(distance)}`,
    "",
  ];
}

function optimize({ best = {}, response = "", kpis, replications }: Shown, frames: readonly Frame[]): string[] {
  const tried = [...rowsOf(frames, "search")].length;
  const found = Object.entries(best).map(([path, value]) => [
    path,
    typeof value === "object" ? JSON.stringify(value) : figure(value),
  ]);
  const confirmed = plusMinus(kpis[response]?.mean ?? Number.NaN, kpis[response]?.high);
  return [
    ...shortTable([`Best of ${tried} points`, "Value"], found),
    `On ${replications} fresh replications, ${inert(response)} is ${confirmed}.`,
    "",
  ];
}

const VIEWS: Readonly<Record<Kind, (findings: Shown, frames: readonly Frame[]) => string[]>> = {
  run,
  scenarios,
  sweep,
  calibrate,
  optimize,
};

export function describe(kind: Kind, title: string, findings: Shown): string[] {
  const { seed, replications } = findings;
  const count =
    replications === 1 || kind === "calibrate" ? "" : `, ${replications} replications, means ± 95% intervals`;
  return [`${ink.bold(inert(title))}: seed ${seed}${count}`, "", ...VIEWS[kind](findings, findings.frames())].slice(
    0,
    -1,
  );
}
