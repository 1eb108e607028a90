import { Fault } from "../../problems/fault.ts";

/** UTF-8, without its byte-order mark. Any other encoding is refused, since a guess could change a name. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Fault(
      `${file} is not UTF-8 text.`,
      'Save it as UTF-8: in a spreadsheet, as "CSV UTF-8" or xlsx.',
      "E_FILE",
    );
  }
}
