import { writeFile } from "node:fs/promises";
import writeExcelFile from "write-excel-file/node";
import { withSeparators } from "../../problems/limits.ts";
import { refusal } from "../../problems/refusal.ts";
import type { Cell, Frame } from "../../results/frames.ts";

/** Excel's own limits, and what can be built in memory. */
const MOST = { rows: 1_048_575, columns: 16_384, cells: 6_000_000 };

/** `agent_attributes` is the sheet "Agent attributes". */
function sheetName(frame: string): string {
  return frame === "kpis" ? "KPIs" : frame[0].toUpperCase() + frame.slice(1).replaceAll("_", " ");
}

/** A string is stored as text, so it is never a formula. */
const stored = (cell: Cell) =>
  cell === undefined || (typeof cell === "number" && !Number.isFinite(cell)) ? null : cell;

function checkSize(frames: readonly Frame[]): void {
  const refuse = (what: keyof typeof MOST, where: string) =>
    refusal(
      "E_LIMIT",
      `An xlsx export holds ${withSeparators(MOST[what])} ${what}, and ${where} needs more.`,
      "Write .parquet or .csv, which have no limit.",
    );
  let cells = 0;
  for (const { name, columns, rows } of frames) {
    if (columns.length > MOST.columns) throw refuse("columns", `the frame ${name}`);
    let count = 0;
    for (const row of rows()) {
      cells += row.length;
      if (++count > MOST.rows) throw refuse("rows", `the frame ${name}`);
      if (cells > MOST.cells) throw refuse("cells", "this study");
    }
  }
}

export async function writeWorkbook(path: string, frames: readonly Frame[]): Promise<void> {
  checkSize(frames);
  const sheets = frames.map(({ name, columns, rows }) => ({
    sheet: sheetName(name),
    stickyRowsCount: 1,
    columns: columns.map((column) => ({ width: column === "KPI" ? 40 : Math.max(14, column.length + 2) })),
    data: [
      columns.map((value) => ({ value, fontWeight: "bold" as const })),
      ...Array.from(rows(), (cells) => cells.map(stored)),
    ],
  }));
  await writeFile(path, await writeExcelFile(sheets).toBuffer());
}
