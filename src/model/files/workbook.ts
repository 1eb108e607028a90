import { strFromU8, unzipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { Fault } from "../../problems/fault.ts";
import { enforceLimit } from "../../problems/limits.ts";
import { suggest } from "../../problems/suggest.ts";
import { shown } from "../json.ts";
import { matchingForm } from "./columns.ts";
import type { Cell } from "./numbers.ts";

function cellOf(value: unknown): Cell {
  if (typeof value === "number") return value;
  return value instanceof Date ? (value.toJSON() ?? "").replace("T00:00:00.000Z", "") : String(value ?? "");
}

/** The address of each cell that is not empty. */
const ADDRESS = /<(?:\w+:)?c\s[^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!\/)>/g;

/** The library fills the whole rectangle of each sheet, so one stray value far away could take all the memory. */
function limitSize(bytes: Uint8Array): void {
  let unpacked = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    unpacked += originalSize;
    enforceLimit("workbookBytes", unpacked, "Save the one sheet as CSV.");
    return name.includes("worksheets/");
  };
  let cells = 0;
  for (const sheet of Object.values(unzipSync(bytes, { filter }))) {
    let [width, height] = [0, 0];
    for (const [, letters, row] of strFromU8(sheet).matchAll(ADDRESS)) {
      const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
      [width, height] = [Math.max(width, column), Math.max(height, Number(row))];
    }
    cells += width * height;
  }
  enforceLimit("tableCells", cells, "Delete any stray values far from the table.");
}

async function sheetsOf(bytes: Uint8Array, file: string) {
  try {
    limitSize(bytes);
    return await readWorkbook(new Uint8Array(bytes).buffer);
  } catch (failure) {
    if (failure instanceof Fault) throw failure;
    const hint = "Open it and save it again as xlsx, with no password.";
    throw new Fault(`${file} is not a readable xlsx workbook.`, hint, "E_FILE");
  }
}

/** The rows of the named sheet, or of the only one that holds anything. */
export async function workbookRows(bytes: Uint8Array, file: string, name?: string): Promise<Cell[][]> {
  const sheets = await sheetsOf(bytes, file);
  const names = sheets.map(({ sheet }) => sheet);
  const fitting = sheets.filter(({ sheet, data }) =>
    name === undefined ? data.length > 0 : matchingForm(sheet) === matchingForm(name),
  );
  if (name !== undefined && fitting.length === 0) {
    throw new Fault(`${file} has no sheet ${shown(name)}.`, suggest(name, names), "E_FILE");
  }
  if (fitting.length > 1) {
    throw new Fault(`${file} has several sheets with data.`, `Name the sheet: one of ${names.join(", ")}.`, "E_FILE");
  }
  return (fitting[0]?.data ?? []).map((row) => row.map(cellOf));
}
