/** Finding the table among a file's first rows: under a title, among empty rows, off the first column. */
import { Fault } from "../../problems/fault.ts";
import { type Cell, looksNumeric } from "./numbers.ts";

/** A row that holds something. Its cells are trimmed, and the empty ones at its end are gone. */
export interface Row {
  /** As a spreadsheet shows it. */
  readonly number: number;
  readonly cells: readonly Cell[];
}

export interface Layout {
  readonly columns: readonly string[];
  /** The empty columns before the table. */
  readonly left: number;
  /** The rows before the data. */
  readonly top: number;
}

/** The most frequent value, the greatest if several are, and its frequency. */
export function commonest(values: readonly number[]): { value: number; count: number } {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const [[value, count] = [0, 0]] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  return { value, count };
}

/** The columns that most rows span. */
function extentOf(rows: readonly Row[]): { left: number; right: number } {
  const right = commonest(rows.map(({ cells }) => cells.length)).value;
  const spanning = rows.filter(({ cells }) => cells.length >= right);
  return { left: Math.min(...spanning.map(({ cells }) => cells.findIndex((cell) => cell !== ""))), right };
}

function filled({ cells }: Row): Cell[] {
  return cells.filter((cell) => cell !== "");
}

/** The header is the first full row. Its first cell may be empty, as over the row labels that pandas and R write. */
export function headedLayout(rows: readonly Row[], file: string): Layout {
  const { left, right } = extentOf(rows);
  const firstNumber = rows.findIndex((row) => filled(row).some(looksNumeric));
  // In a single column every row is full, so the header is the last text above the numbers.
  const single = right - left === 1 && firstNumber > 0 && rows[firstNumber - 1].cells.length === right;
  const isFull = ({ cells }: Row) => cells.length >= right && !cells.slice(left + 1, right).includes("");
  const header = single ? firstNumber - 1 : rows.findIndex(isFull);

  const noHeader = (detail: string) => {
    const message = `${file} has no header that names every column${detail}.`;
    return new Fault(message, "Put a row of column names above the data.", "E_FILE");
  };
  if (header < 0) throw noHeader("");
  const names = filled(rows[header]);
  const belowPartialHeader = header > 0 && filled(rows[header - 1]).length > Math.max(1, names.length / 2);
  if (names.every(looksNumeric) || (belowPartialHeader && names.some(looksNumeric))) {
    throw noHeader(`: row ${rows[header].number}, the first full one, holds numbers`);
  }
  return { columns: rows[header].cells.slice(left).map(String), left, top: header + 1 };
}

/** A bare matrix, whose columns are named 1, 2 and so on. */
export function matrixLayout(rows: readonly Row[]): Layout {
  const { left, right } = extentOf(rows);
  // A full row that is mostly numbers is data with a mistake in it, and must not be passed over as a title.
  const isData = (row: Row) => {
    const numbers = filled(row).filter(looksNumeric).length;
    return numbers === filled(row).length || (row.cells.length === right && numbers * 2 >= right - left);
  };
  const columns = Array.from({ length: right - left }, (_, column) => String(column + 1));
  return { columns, left, top: Math.max(0, rows.findIndex(isData)) };
}
