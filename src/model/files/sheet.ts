/** Finding the table in a file as people save it: under a title, among empty rows, off the first column. */
import { Fault } from "../../problems/fault.ts";
import { Sheet } from "./columns.ts";
import { type Cell, looksNumeric } from "./numbers.ts";
import { type ReadOptions, readRows, usualWidth, widthOf } from "./rows.ts";

interface Row {
  readonly number: number;
  readonly cells: readonly Cell[];
  readonly width: number;
}

/** The rows that hold something, and the columns that most of them span. */
function extentOf(all: readonly (readonly Cell[])[], file: string): { rows: Row[]; left: number; right: number } {
  const rows = all
    .map((cells, index) => ({ number: index + 1, cells, width: widthOf(cells) }))
    .filter(({ width }) => width > 0);
  if (rows.length === 0) throw new Fault(`${file} is empty.`, "Check that the right file was saved.", "E_FILE");
  const right = usualWidth(rows.map(({ width }) => width)).width;
  const spanning = rows.filter(({ width }) => width >= right);
  const left = spanning.reduce(
    (least, { cells }) =>
      Math.min(
        least,
        cells.findIndex((cell) => cell !== ""),
      ),
    right,
  );
  return { rows, left, right };
}

function filled({ cells }: Row): Cell[] {
  return cells.filter((cell) => cell !== "");
}

/** The first full row. Its first cell may be empty, as over the row labels that pandas and R write. */
function headerIndex(rows: readonly Row[], left: number, right: number, file: string): number {
  const noHeader = (detail: string) =>
    new Fault(
      `${file} has no header that names every column${detail}.`,
      "Put a row of column names above the data.",
      "E_FILE",
    );
  const firstNumber = rows.findIndex((row) => filled(row).some(looksNumeric));
  // In a single column every row is full, so the header is the last text above the numbers.
  const single = right - left === 1 && firstNumber > 0 && rows[firstNumber - 1].width === right;
  const isFull = ({ cells, width }: Row) => width >= right && !cells.slice(left + 1, right).includes("");
  const index = single ? firstNumber - 1 : rows.findIndex(isFull);
  if (index < 0) throw noHeader("");
  const names = filled(rows[index]);
  const belowPartialHeader = index > 0 && filled(rows[index - 1]).length > Math.max(1, names.length / 2);
  if (names.every(looksNumeric) || (belowPartialHeader && names.some(looksNumeric))) {
    throw noHeader(`: row ${rows[index].number}, the first full one, holds numbers`);
  }
  return index;
}

function sheetOf(rows: readonly Row[], columns: string[], left: number, file: string, decimalMark: "." | ","): Sheet {
  const long = rows.find(({ width }) => width > left + columns.length);
  if (long !== undefined) {
    const message = `In ${file}, row ${long.number} has ${long.width - left} cells, but the table has ${columns.length} columns.`;
    throw new Fault(message, "Name every column, and quote a cell that holds the separator.", "E_FILE");
  }
  const cells = columns.map((_, column) => rows.map((row) => row.cells[left + column] ?? ""));
  return new Sheet({ title: file, columns, cells, rowNumbers: rows.map(({ number }) => number), decimalMark });
}

/** The named columns of a CSV, TSV or xlsx file. `file` gives the format, and its name in messages. */
export async function readSheet(bytes: Uint8Array, file: string, options: ReadOptions = {}): Promise<Sheet> {
  const { rows: all, decimalMark } = await readRows(bytes, file, options);
  const { rows, left, right } = extentOf(all, file);
  const index = headerIndex(rows, left, right, file);
  const columns = rows[index].cells.slice(left, rows[index].width).map(String);
  return sheetOf(rows.slice(index + 1), columns, left, file, decimalMark);
}

/** A bare matrix of numbers, whose columns are named 1, 2 and so on. */
export async function readMatrix(bytes: Uint8Array, file: string, options: ReadOptions = {}): Promise<Sheet> {
  const { rows: all, decimalMark } = await readRows(bytes, file, options, true);
  const { rows, left, right } = extentOf(all, file);
  // A full row that is mostly numbers is data with a mistake in it, and must not be passed over as a title.
  const isData = (row: Row) => {
    const numbers = filled(row).filter(looksNumeric).length;
    return numbers === filled(row).length || (row.width === right && numbers * 2 >= right - left);
  };
  const columns = Array.from({ length: right - left }, (_, column) => String(column + 1));
  const sheet = sheetOf(rows.slice(Math.max(0, rows.findIndex(isData))), columns, left, file, decimalMark);
  for (const column of columns) sheet.numbers(column);
  return sheet;
}
