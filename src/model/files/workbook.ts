import readWorkbook from "read-excel-file/universal";
import { Fault } from "../../problems/fault.ts";
import { suggest } from "../../problems/suggest.ts";
import { shown } from "../json.ts";
import { matchingForm } from "./columns.ts";
import type { Cell } from "./numbers.ts";

function cellOf(value: unknown): Cell {
  if (typeof value === "number") return value;
  return value instanceof Date ? (value.toJSON() ?? "").replace("T00:00:00.000Z", "") : String(value ?? "").trim();
}

/** The rows of the named sheet, or of the only one that holds anything. */
export async function workbookRows(bytes: Uint8Array, file: string, name?: string): Promise<Cell[][]> {
  const sheets = await readWorkbook(new Uint8Array(bytes).buffer).catch(() => {
    throw new Fault(
      `${file} is not a readable xlsx workbook.`,
      "Open it and save it again as xlsx, with no password.",
      "E_FILE",
    );
  });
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
