/** What the sections of a report are built from. */
import { type PlotOptions, plot } from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Row } from "../../src/results/results.ts";
import { formatNumber, formatTick } from "../common/format.ts";
import { Table } from "../common/kpi-tables.tsx";
import { useSize } from "../common/size.ts";

export const ACCENT = "var(--accent)";

export function Section({ title, note, children }: { title: string; note?: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {note && <p class="muted">{note}</p>}
      {children}
    </section>
  );
}

export interface Key {
  readonly label: string;
  readonly color: string;
}

interface FigureProps {
  title: string;
  keys?: readonly Key[];
  options: PlotOptions;
}

export function Figure({ title, keys = [], options }: FigureProps) {
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  useLayoutEffect(() => {
    if (width === 0) return;
    const tickFormat = (tick: unknown) => (typeof tick === "number" ? formatTick(tick) : String(tick));
    const axis = { tickFormat, tickSize: 0, labelArrow: "none" } as const;
    box.current?.replaceChildren(
      plot({
        width,
        height: 260,
        marginLeft: 48,
        marginBottom: 38,
        ...options,
        x: { ...axis, labelAnchor: "center", ...options.x },
        y: { ...axis, grid: true, ticks: 5, label: null, ...options.y },
      }),
    );
  }, [width, options]);
  return (
    <figure class="chart" aria-label={title}>
      <figcaption>
        <b>{title}</b>
        {keys.map(({ label, color }) => (
          <span class="entry" key={label}>
            <i class="swatch dash" style={{ background: color }} />
            {label}
          </span>
        ))}
      </figcaption>
      <div ref={box} />
    </figure>
  );
}

export function FrameTable({ rows }: { rows: readonly Row[] }) {
  const columns = Object.keys(rows[0] ?? {});
  return (
    <Table headings={columns}>
      {rows.map((row, position) => (
        <tr key={position}>
          {columns.map((column) => (
            <td key={column}>{formatCell(row[column])}</td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

export function formatCell(cell: unknown): string {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  if (typeof cell === "number" || cell === null) return formatNumber(cell);
  return typeof cell === "string" ? cell : JSON.stringify(cell);
}

/** In order of first appearance. */
export function groupBy(rows: readonly Row[], column: string): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const name = String(row[column]);
    if (!groups.get(name)?.push(row)) groups.set(name, [row]);
  }
  return groups;
}
