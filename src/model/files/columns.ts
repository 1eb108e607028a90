import type { Code } from "../../problems/codes.ts";
import { Fault } from "../../problems/fault.ts";
import { suggest } from "../../problems/suggest.ts";
import { shown } from "../json.ts";
import { type Cell, type DecimalMark, looksNumeric, numbersOf } from "./numbers.ts";

/** Names in tables match whatever their case and outer spaces, and however their accents are encoded. */
export function matchingForm(name: Cell): string {
  return String(name).trim().normalize().toLowerCase();
}

export interface SheetContent {
  /** What messages call it: a file's name, or `the table "x"`. */
  readonly title: string;
  readonly columns: readonly string[];
  /** A list for each column. An empty cell is "". */
  readonly cells: readonly (readonly Cell[])[];
  /** The number that a spreadsheet shows beside each row. */
  readonly rowNumbers: readonly number[];
  /** The usual mark in its file; absent for a table that is written in the model. */
  readonly decimalMark?: DecimalMark;
}

/** Named columns of cells. Its methods throw a `Fault` that names the row and column of a cell that will not do. */
export class Sheet {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: number;
  readonly fromFile: boolean;
  private readonly content: SheetContent;
  private readonly names: readonly string[];
  private readonly parsed: Float64Array[] = [];

  constructor(content: SheetContent) {
    this.title = content.title;
    this.columns = content.columns;
    this.rows = content.rowNumbers.length;
    this.fromFile = content.decimalMark !== undefined;
    this.content = content;
    this.names = content.columns.map(matchingForm);
  }

  has(column: string): boolean {
    return this.names.includes(matchingForm(column));
  }

  cells(column: string): readonly Cell[] {
    return this.content.cells[this.indexOf(column)];
  }

  /** The column at `index`, with NaN for each cell that holds no number. Do not write to it. */
  valuesAt(index: number): Float64Array {
    this.parsed[index] ??= numbersOf(this.content.cells[index], this.content.decimalMark ?? ".");
    return this.parsed[index];
  }

  valuesOf(column: string): Float64Array {
    return this.valuesAt(this.indexOf(column));
  }

  /** Do not write to the result. */
  numbers(column: string): Float64Array {
    const values = this.valuesOf(column);
    const row = values.findIndex(Number.isNaN);
    if (row < 0) return values;
    const cell = this.cells(column)[row];
    if (looksNumeric(cell)) {
      throw this.fault(
        row,
        column,
        "could be a decimal or have a thousands separator",
        "Save the file without thousands separators, and with one kind of decimal mark.",
      );
    }
    const hint =
      cell !== "" && values.every(Number.isNaN)
        ? 'The column holds no numbers. An attribute can read its words with "kind": "category" and their "categories".'
        : "Write a number there. A missing value is never taken as 0.";
    throw this.fault(row, column, "is not a number", hint);
  }

  /** `complaint` completes a sentence about the cell. */
  fault(row: number, column: string, complaint: string, hint: string, code: Code = "E_TABLE_VALUE"): Fault {
    const cell = this.cells(column)[row];
    const where = `In ${this.title}, row ${this.content.rowNumbers[row]}, column ${shown(column)}`;
    return new Fault(`${where}, ${cell === "" ? "the cell is empty" : `${shown(cell)} ${complaint}`}.`, hint, code);
  }

  private indexOf(column: string): number {
    const { names } = this;
    const index = names.indexOf(matchingForm(column));
    if (index < 0) {
      throw new Fault(
        `There is no column ${shown(column)} in ${this.title}.`,
        suggest(column, this.columns),
        "E_TABLE_COLUMN",
      );
    }
    if (names.lastIndexOf(names[index]) === index) return index;
    throw new Fault(
      `There are two columns ${shown(column)} in ${this.title}.`,
      "Rename one of them.",
      "E_TABLE_COLUMN",
    );
  }
}
