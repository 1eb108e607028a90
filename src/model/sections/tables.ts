import { Fault } from "../../problems/fault.ts";
import type { Table, TableAxis } from "../checked.ts";
import type { Checker } from "../checker.ts";
import { matchingForm, Sheet } from "../files/columns.ts";
import type { Cell } from "../files/numbers.ts";
import { shown } from "../json.ts";
import type { TableDocument } from "../schema/data.ts";
import type { FileReader } from "../source.ts";

export interface Tables {
  readonly tables: readonly Table[];
  /** Each table's rows in written order, for populations and networks; undefined for one that could not be read. */
  readonly sheets: ReadonlyMap<string, { readonly sheet?: Sheet }>;
}

/** A sweep checks its model again for each point, and must not read the files again. */
const sheetsRead = new WeakMap<FileReader, Map<string, Promise<Sheet>>>();
const valuesRead = new WeakMap<Sheet, Float64Array>();

function readOnce(readFile: FileReader | undefined, file: string, { sheet, layout }: TableDocument): Promise<Sheet> {
  if (readFile === undefined) {
    const hint = "Load the model from a file, or write the table's keys and values in it.";
    throw new Fault(`This model has no folder to read ${shown(file)} from.`, hint, "E_FILE");
  }
  const read = async () => {
    const [bytes, { readMatrix, readSheet }] = await Promise.all([readFile(file), import("../files/sheet.ts")]);
    return (layout === "grid" ? readMatrix : readSheet)(bytes, file, { sheet });
  };
  const cache = sheetsRead.get(readFile) ?? new Map<string, Promise<Sheet>>();
  const key = JSON.stringify([file, sheet, layout]);
  const reading = cache.get(key) ?? read();
  sheetsRead.set(readFile, cache.set(key, reading));
  return reading;
}

function counted(length: number): Float64Array {
  return new Float64Array(length).map((_, index) => index);
}

/** A grid is read as (cx, cy), so the file's columns are the table's rows. */
function valuesOf(sheet: Sheet, grid: boolean): Float64Array {
  const known = valuesRead.get(sheet);
  if (known !== undefined) return known;
  const width = sheet.columns.length;
  const values = new Float64Array(sheet.rows * width);
  for (let column = 0; column < width; column++) {
    const cells = sheet.valuesAt(column);
    if (grid) values.set(cells, column * sheet.rows);
    else for (let row = 0; row < sheet.rows; row++) values[row * width + column] = cells[row];
  }
  valuesRead.set(sheet, values);
  return values;
}

type Content = Pick<Table, "rows" | "columns" | "values"> & { readonly sheet?: Sheet };

async function fromFile(checker: Checker, table: TableDocument, file: string, readFile?: FileReader): Promise<Content> {
  for (const key of ["keys", "columns", "values"] as const) {
    if (table[key] === undefined) continue;
    checker.report(
      "E_TABLE_SHAPE",
      checker.pathOf(table, key),
      `A table with a file has no ${key}.`,
      "Remove one of the two.",
    );
  }
  const grid = table.layout === "grid";
  if (!grid && table.column_mode !== "exact") {
    const message = "A file's columns are names, which match exactly.";
    checker.report("E_TABLE_MODE", checker.pathOf(table, "column_mode"), message, "Remove column_mode.");
  }
  const sheet = await readOnce(readFile, file, table);
  return {
    sheet,
    rows: { keys: counted(grid ? sheet.columns.length : sheet.rows), mode: table.key_mode },
    columns: grid ? { keys: counted(sheet.rows), mode: table.column_mode } : { keys: sheet.columns, mode: "exact" },
    values: valuesOf(sheet, grid),
  };
}

/** The axis, and for each of its keys the position where it was written. */
function axisOf(checker: Checker, keys: readonly Cell[], mode: TableAxis["mode"]): TableAxis & { order: number[] } {
  const seen = new Set<Cell>();
  for (const [index, key] of keys.entries()) {
    const form = typeof key === "string" ? matchingForm(key) : key;
    if (seen.has(form)) {
      checker.report(
        "E_TABLE_SHAPE",
        checker.pathOf(keys, index),
        `The key ${shown(key)} is written twice.`,
        "Keep one.",
      );
    }
    seen.add(form);
  }
  const order = [...keys.keys()];
  const word = mode === "exact" ? -1 : keys.findIndex((key) => typeof key === "string");
  if (word >= 0) {
    const message = `The mode ${mode} needs numbers as keys, but one is ${shown(keys[word])}.`;
    checker.report("E_TABLE_MODE", checker.pathOf(keys, word), message, "Use numbers, or the mode exact.");
  } else if (mode !== "exact") order.sort((a, b) => Number(keys[a]) - Number(keys[b]));
  return { keys: order.map((index) => keys[index]), mode, order };
}

function shapeFault(message: string): Fault {
  return new Fault(message, "Give one number for each key, or with columns one list for each key.", "E_TABLE_SHAPE");
}

function inline(checker: Checker, table: TableDocument): Content {
  const { keys, values } = table;
  const names = table.columns?.length ? table.columns : undefined;
  if (keys === undefined || values === undefined) throw shapeFault("A table needs keys and values, or a file.");
  if (keys.length !== values.length)
    throw shapeFault(`There are ${keys.length} keys, but ${values.length} rows of values.`);
  const wrong = values.findIndex((row) => (Array.isArray(row) ? row.length : undefined) !== names?.length);
  if (wrong >= 0) {
    const wanted = names === undefined ? "a number, as there are no columns" : `a list of ${names.length}`;
    throw shapeFault(`Row ${wrong + 1} of the values must be ${wanted}, but is ${shown(values[wrong])}.`);
  }
  const cell = (row: number, column: number) => {
    const written = values[row];
    return Array.isArray(written) ? written[column] : written;
  };
  const { order: rowOrder, ...rows } = axisOf(checker, keys, table.key_mode);
  const { order: columnOrder, ...columns } = axisOf(checker, names ?? [0], table.column_mode);
  const sheet = new Sheet({
    title: `the table ${shown(table.name)}`,
    columns: names?.map(String) ?? [],
    cells: (names ?? []).map((_, column) => keys.map((_, row) => cell(row, column))),
    rowNumbers: keys.map((_, row) => row + 1),
  });
  const sorted = rowOrder.flatMap((row) => columnOrder.map((column) => cell(row, column)));
  return { sheet, rows, columns: names && columns, values: Float64Array.from(sorted) };
}

async function contentOf(checker: Checker, table: TableDocument, readFile?: FileReader): Promise<Content> {
  const { file } = table;
  try {
    return file === undefined ? inline(checker, table) : await fromFile(checker, table, file, readFile);
  } catch (failure) {
    const explained = failure instanceof Fault && file === undefined && checker.damaged.has(table);
    if (!explained) checker.reportFault(failure, checker.pathOf(table, file === undefined ? "values" : "file"));
    // It keeps its dimensions, so that its readers are still checked.
    const empty = { keys: [], mode: "exact" } as const;
    return {
      rows: empty,
      columns: file !== undefined || table.columns?.length ? empty : undefined,
      values: new Float64Array(),
    };
  }
}

export async function checkTables(
  checker: Checker,
  records: readonly TableDocument[],
  readFile?: FileReader,
): Promise<Tables> {
  const tables: Table[] = [];
  const sheets = new Map<string, { sheet?: Sheet }>();
  for (const [name, table] of checker.named(records, "E_TABLE_NAME", "table")) {
    const { sheet, ...content } = await contentOf(checker, table, readFile);
    tables.push({ name, path: checker.pathOf(table), ...content, default: table.default });
    sheets.set(name, { sheet });
  }
  return { tables, sheets };
}
