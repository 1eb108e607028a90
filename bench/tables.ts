/** Figures as text, for the terminal and for Markdown. */
import type { Row, Target } from "./suite.ts";

const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat("en");

/** Counts are exact; measurements have three digits. */
function shown(figure: number | string = ""): string {
  return typeof figure === "string" ? figure : (Number.isInteger(figure) ? whole : digits).format(figure);
}

export function meets({ figures }: Row, { column, atMost = Infinity, atLeast = -Infinity }: Target): boolean {
  const figure = figures[column];
  return typeof figure === "number" && figure <= atMost && figure >= atLeast;
}

function verdict(row: Row): string {
  const one = (target: Target) => {
    const bound = target.atMost === undefined ? `≥ ${shown(target.atLeast)}` : `≤ ${shown(target.atMost)}`;
    return `${target.column} ${bound}: ${meets(row, target) ? "met" : "**missed**"}`;
  };
  return (row.targets ?? []).map(one).join("; ");
}

export function terminalLine(row: Row): string {
  const cells = Object.entries(row.figures).map(([column, figure]) => `${column} ${shown(figure).padEnd(7)}`);
  return `  ${row.name.padEnd(36)} ${[...cells, verdict(row)].join("  ")}`.trimEnd();
}

export function markdownTable(rows: readonly Row[]): string {
  const columns = [...new Set(rows.flatMap(({ figures }) => Object.keys(figures)))];
  const targeted = rows.some(({ targets }) => targets?.length);
  const line = (first: string, cells: string[], last: string) =>
    `| ${[first, ...cells, ...(targeted ? [last] : [])].join(" | ")} |`;
  const cellsOf = ({ figures }: Row) => columns.map((column) => shown(figures[column]));
  return [
    line("Case", columns, "Target"),
    line("---", Array(columns.length).fill("--:"), "---"),
    ...rows.map((row) => line(row.name, cellsOf(row), verdict(row))),
  ].join("\n");
}
