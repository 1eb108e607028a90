/** Tables from CSV, TSV and xlsx files, as people save them. */
import { Fault } from "../../problems/fault.ts";
import { enforceLimit } from "../../problems/limits.ts";
import { Sheet, type SheetContent } from "./columns.ts";
import { separatorOf, splitRows } from "./delimited.ts";
import { headedLayout, type Layout, matrixLayout, type Row } from "./layout.ts";
import { type Cell, compact, type DecimalMark } from "./numbers.ts";
import { decodeText } from "./text.ts";

export interface ReadOptions {
  readonly sheet?: string;
}

type LayoutFinder = (rows: readonly Row[], file: string) => Layout;

/** How many rows the layout is found from. */
const SAMPLED_ROWS = 1000;
const TOTAL = /^(?:grand )?(?:tota(?:ls?|le|al)|sum(?:me|a)?|somme|gesamt|all):?$/i;
/** How far, as a share, a rounded total may be from the true one. */
const ROUNDING = 1e-3;
const SMALLER = "Keep only the columns that the model reads.";

/** Gathers a file's rows into columns as they come. */
class Gatherer {
  private readonly file: string;
  private readonly findLayout: LayoutFinder;
  private readonly decimalMark: DecimalMark;
  private readonly sample: Row[] = [];
  private readonly rowNumbers: number[] = [];
  private layout?: Layout;
  private cells: Cell[][] = [];
  private rowsSeen = 0;

  constructor(file: string, findLayout: LayoutFinder, decimalMark: DecimalMark = ".") {
    this.file = file;
    this.findLayout = findLayout;
    this.decimalMark = decimalMark;
  }

  /** Takes the next row, and may change it. */
  add(cells: Cell[]): void {
    const number = ++this.rowsSeen;
    for (let column = 0; column < cells.length; column++) {
      const cell = cells[column];
      if (typeof cell === "string") cells[column] = cell.trim();
    }
    while (cells.at(-1) === "") cells.pop();
    if (cells.length === 0) return;
    if (this.layout !== undefined) this.keep({ number, cells }, this.layout);
    else if (this.sample.push({ number, cells }) === SAMPLED_ROWS) this.settle();
  }

  finish(): SheetContent {
    const { columns } = this.layout ?? this.settle();
    const { file: title, cells, rowNumbers, decimalMark } = this;
    return { title, columns, cells, rowNumbers, decimalMark };
  }

  private settle(): Layout {
    if (this.sample.length === 0) throw new Fault(`${this.file} is empty.`, "Save the table in it.", "E_FILE");
    const layout = this.findLayout(this.sample, this.file);
    this.layout = layout;
    this.cells = layout.columns.map(() => []);
    for (const row of this.sample.slice(layout.top)) this.keep(row, layout);
    return layout;
  }

  private keep({ number, cells }: Row, { columns, left }: Layout): void {
    if (cells.length > left + columns.length || cells.findIndex((cell) => cell !== "") < left) {
      const message = `In ${this.file}, row ${number} has cells outside the table's ${columns.length} columns.`;
      throw new Fault(message, "Name every column, and quote a cell that holds the separator.", "E_FILE");
    }
    enforceLimit("tableCells", this.rowNumbers.push(number) * columns.length, SMALLER);
    for (let column = 0; column < columns.length; column++) {
      this.cells[column].push(compact(cells[left + column] ?? "", this.decimalMark));
    }
  }
}

async function read(
  bytes: Uint8Array,
  file: string,
  { sheet }: ReadOptions,
  findLayout: LayoutFinder,
): Promise<SheetContent> {
  enforceLimit("tableBytes", bytes.length, SMALLER);
  if (/\.(xlsb?|ods|numbers)$/i.test(file)) {
    throw new Fault(`Teem does not read the format of ${file}.`, "Save it as xlsx or CSV.", "E_FILE");
  }
  if (/\.xls[xm]$/i.test(file)) {
    const { workbookRows } = await import("./workbook.ts");
    const gatherer = new Gatherer(file, findLayout);
    for (const cells of await workbookRows(bytes, file, sheet)) gatherer.add(cells);
    return gatherer.finish();
  }
  const text = decodeText(bytes, file).replace(/\r\n?/g, "\n");
  const separator = separatorOf(text);
  const gatherer = new Gatherer(file, findLayout, separator === ";" ? "," : ".");
  if (separator !== undefined || findLayout !== matrixLayout) {
    splitRows(text, separator ?? ",", file, (cells) => gatherer.add(cells));
  } else for (const [line] of text.matchAll(/^.*$/gm)) gatherer.add(line.trim().split(/\s+/));
  return gatherer.finish();
}

/** A row of totals would count everything twice, and nothing later could tell. */
function refuseTotals(sheet: Sheet, { cells, rowNumbers }: SheetContent): Sheet {
  const last = sheet.rows - 1;
  const isSum = (values: Float64Array) => {
    const sum = values.subarray(0, last).reduce((total, value) => total + value, 0);
    return Math.abs(sum - values[last]) <= ROUNDING * Math.abs(sum);
  };
  const labelled = last > 1 && cells.some((column) => TOTAL.test(String(column[last])));
  if (!labelled || !cells.some((_, index) => isSum(sheet.valuesAt(index)))) return sheet;
  const message = `In ${sheet.title}, row ${rowNumbers[last]} holds the totals of the rows above it.`;
  throw new Fault(message, "Delete that row.", "E_FILE");
}

/** The named columns of a file. `file` gives the format, and its name in messages. */
export async function readSheet(bytes: Uint8Array, file: string, options: ReadOptions = {}): Promise<Sheet> {
  const content = await read(bytes, file, options, headedLayout);
  return refuseTotals(new Sheet(content), content);
}

/** A bare matrix of numbers, which blanks may separate. */
export async function readMatrix(bytes: Uint8Array, file: string, options: ReadOptions = {}): Promise<Sheet> {
  const sheet = new Sheet(await read(bytes, file, options, matrixLayout));
  const wrong = sheet.columns.find((_, index) => sheet.valuesAt(index).some(Number.isNaN));
  // This throws, naming the cell.
  if (wrong !== undefined) sheet.numbers(wrong);
  return sheet;
}
