/** Data to calibrate against, laid out as a model's samples are. */
import { refusal } from "../../problems/refusal.ts";
import { suggest } from "../../problems/suggest.ts";
import { type Frame, frameOf } from "../../results/frames.ts";
import type { Settings, Subject } from "../study.ts";

const MOST_DECIMALS = 6;

export interface Observations {
  /** Ascending. */
  readonly times: readonly number[];
  readonly series: readonly string[];
  /** For each time, a value of each series. */
  readonly values: readonly number[];
}

/** `match` gives, by series, the name of the column that it should follow. */
export function observationsOf(
  data: Readonly<Record<string, ArrayLike<number>>>,
  time: string,
  match: Readonly<Record<string, string>>,
): Observations {
  const column = (name: string) => {
    if (Object.hasOwn(data, name)) return data[name];
    throw refusal("E_DATA", `The data have no column "${name}".`, suggest(String(name), Object.keys(data)));
  };
  const series = Object.keys(match);
  if (series.length === 0) throw refusal("E_USAGE", "No series is matched to the data.", "Add --match SERIES=COLUMN.");
  const times = Array.from(column(time));
  if (times.length === 0) throw refusal("E_DATA", "The data have no rows.");
  const columns = [time, ...Object.values(match)].map((name) => {
    const values = Array.from(column(name));
    if (values.length === times.length && values.every(Number.isFinite)) return values;
    throw refusal("E_DATA", `The column "${name}" must hold a number for each time.`);
  });
  if (times.some((each) => each < 0))
    throw refusal("E_DATA", `The column "${time}" holds a negative time.`, "Count time from the model's start.");
  const order = [...times.keys()].sort((first, second) => times[first] - times[second]);
  const values = order.flatMap((row) => columns.slice(1).map((each) => each[row]));
  return { times: order.map((row) => times[row]), series, values };
}

/** The longest decimal step that lands on every time. */
function commonStep(times: readonly number[]): number {
  const scale = Number(`1e${MOST_DECIMALS}`);
  const divisor = (first: number, second: number): number => (second === 0 ? first : divisor(second, first % second));
  const odd = times.find((time) => Math.round(time * scale) / scale !== time);
  if (odd !== undefined)
    throw refusal("E_DATA", `The time ${odd} has more than ${MOST_DECIMALS} decimals.`, "Round the times.");
  return times.map((time) => Math.round(time * scale)).reduce(divisor) / scale || 1;
}

/** What makes the model last as long as the data, and sample at each of their times. */
export function samplingSettings({ kind, timeLimit }: Subject, { times }: Observations): Settings {
  const end = times[times.length - 1];
  if (end > timeLimit)
    throw refusal(
      "E_DATA",
      `The data go on to time ${end}, and the model ends at ${timeLimit}.`,
      `Add --run-length ${end}.`,
    );
  if (kind === "sdk") return { steps: Math.max(1, Math.floor(end)) };
  const length = Number.isFinite(timeLimit) ? {} : { "simulation.time_limit": end };
  return { ...length, "simulation.timeseries_interval": commonStep(times) };
}

export function squaredError({ values }: Observations, simulated: ArrayLike<number>): number {
  return values.reduce((total, value, at) => total + (simulated[at] - value) * (simulated[at] - value), 0);
}

/** The data beside the model. `fitted` gives a value and its bounds for a position in `values`. */
export function calibrationFrame({ times, series, values }: Observations, fitted: (at: number) => number[]): Frame {
  const rows = values.map((value, at) => [
    times[Math.floor(at / series.length)],
    series[at % series.length],
    value,
    ...fitted(at),
  ]);
  return frameOf("calibration", ["Time", "Series", "Observed", "Fitted", "LB", "UB"], rows);
}
