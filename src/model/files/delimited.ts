/** The rows of a CSV or TSV file. */
import Papa from "papaparse";
import { Fault } from "../../problems/fault.ts";
import { commonest } from "./layout.ts";

/** In order of preference, since a comma may be a decimal mark. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLED_ROWS = 200;
const SAMPLED_CHARACTERS = 1_000_000;

/** The separator that splits the most rows alike. The parser's own guess is thrown by a title or by decimal commas. */
export function separatorOf(text: string): string | undefined {
  const sample = text.slice(0, SAMPLED_CHARACTERS);
  const scored = SEPARATORS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(sample, { delimiter, preview: SAMPLED_ROWS, skipEmptyLines: "greedy" });
    const { count } = commonest(data.map((row) => row.length).filter((width) => width > 1));
    // One row that splits, among several that do not, is a title.
    return { delimiter, count: count > 1 || data.length <= 2 ? count : 0 };
  });
  const [best] = scored.sort((a, b) => b.count - a.count);
  return best.count > 0 ? best.delimiter : undefined;
}

/** Passes on every row, the empty ones too. Lines end in `\n`. */
export function splitRows(text: string, delimiter: string, file: string, take: (cells: string[]) => void): void {
  let row = 0;
  const step = ({ data, errors }: Papa.ParseStepResult<string[]>) => {
    row++;
    if (errors.length > 0) {
      const message = `In ${file}, row ${row}, a quoted cell is not closed properly.`;
      throw new Fault(message, 'Close the quote, and write "" for a quote inside a cell.', "E_FILE");
    }
    take(data);
  };
  // The fast mode would first split the whole text into lines.
  Papa.parse(text, { delimiter, newline: "\n", fastMode: false, step });
}
