/** From the bytes of a CSV, TSV or xlsx file to its rows of cells. */
import Papa from "papaparse";
import { Fault } from "../../problems/fault.ts";
import { enforceLimit } from "../../problems/limits.ts";
import type { Cell, DecimalMark } from "./numbers.ts";
import { decodeText } from "./text.ts";

export interface Rows {
  /** Empty rows included, so that row n of the file is at n - 1. Cells are trimmed. */
  readonly rows: readonly (readonly Cell[])[];
  readonly decimalMark: DecimalMark;
}

/** In order of preference, since a comma may be a decimal mark. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLED_CHARACTERS = 1_000_000;
const SAMPLED_ROWS = 200;

/** One past a row's last cell that holds something. */
export function widthOf(row: readonly Cell[]): number {
  return row.findLastIndex((cell) => cell !== "") + 1;
}

/** The width that most rows have, the greater if several do, and how many have it. Empty rows do not count. */
export function usualWidth(widths: readonly number[]): { width: number; rows: number } {
  const counts = new Map<number, number>();
  for (const width of widths) if (width > 0) counts.set(width, (counts.get(width) ?? 0) + 1);
  const [[width, rows] = [0, 0]] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  return { width, rows };
}

/** The separator that splits the most rows alike. The parser's own guess is thrown by a title or by decimal commas. */
function separatorOf(text: string): string | undefined {
  const sample = text.slice(0, SAMPLED_CHARACTERS);
  const scored = SEPARATORS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(sample, { delimiter, preview: SAMPLED_ROWS, skipEmptyLines: "greedy" });
    const widths = data.map((row) => row.length);
    const { width, rows } = usualWidth(widths.filter((each) => each > 1));
    return { delimiter, rows: width > 1 && (rows > 1 || widths.length <= 2) ? rows : 0 };
  });
  const [best] = scored.sort((a, b) => b.rows - a.rows);
  return best.rows > 0 ? best.delimiter : undefined;
}

/** `spaces`: whether blanks may separate the cells, if nothing else does. */
function textRows(text: string, title: string, spaces: boolean): Rows {
  const lines = text.replace(/\r\n?/g, "\n");
  const delimiter = separatorOf(lines);
  if (delimiter === undefined && spaces) {
    return { rows: lines.split("\n").map((line) => line.trim().split(/\s+/)), decimalMark: "." };
  }
  const { data, errors } = Papa.parse<string[]>(lines, {
    delimiter: delimiter ?? ",",
    transform: (cell) => cell.trim(),
  });
  if (errors.length > 0) {
    const message = `In ${title}, row ${(errors[0].row ?? 0) + 1}, a quoted cell is not closed properly.`;
    throw new Fault(message, 'Close the quote, and write "" for a quote inside a cell.', "E_FILE");
  }
  return { rows: data, decimalMark: delimiter === ";" ? "," : "." };
}

export interface ReadOptions {
  readonly sheet?: string;
}

export async function readRows(bytes: Uint8Array, file: string, options: ReadOptions, spaces = false): Promise<Rows> {
  if (/\.xls[xm]$/i.test(file)) {
    const { workbookRows } = await import("./workbook.ts");
    return { rows: await workbookRows(bytes, file, options.sheet), decimalMark: "." };
  }
  if (/\.(xlsb?|ods|numbers)$/i.test(file)) {
    throw new Fault(`Teem does not read the format of ${file}.`, "Save it as xlsx or CSV.", "E_FILE");
  }
  enforceLimit("tableBytes", bytes.length, "Keep only the columns that the model reads.");
  return textRows(decodeText(bytes, file), file, spaces);
}
