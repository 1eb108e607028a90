import type { Summary, SummaryLayout } from "../replication.ts";

/** One frame of results: its columns, each with the way to work it out for a subject. */
export interface Frame<Subject> {
  readonly frame: string;
  readonly kpiColumn?: string;
  row(subject: Subject): SummaryLayout["rows"][number];
  /** `window` is the time since the statistics restarted. */
  readonly columns: Readonly<Record<string, (subject: Subject, now: number, window: number) => number>>;
}

export type Summariser = (now: number, window: number) => Summary[];

/** The layout is made once, and shared by all replications. A frame with no rows is left out. */
export function summariser<Subject>(definition: Frame<Subject>, subjects: readonly Subject[]): Summariser {
  const { row, columns, ...rest } = definition;
  const layout: SummaryLayout = { ...rest, columns: Object.keys(columns), rows: subjects.map(row) };
  const figures = Object.values(columns);
  return (now, window) => {
    const values = new Float64Array(subjects.length * figures.length);
    let at = 0;
    for (const subject of subjects) for (const figure of figures) values[at++] = figure(subject, now, window);
    return subjects.length === 0 ? [] : [{ layout, values }];
  };
}
