import { Fault } from "../../problems/fault.ts";

/** UTF-8, without its byte-order mark. Any other encoding is refused, since a guess could change a name. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Fault(
      `${file} is not UTF-8 text.`,
      'Save it with the encoding UTF-8, which a spreadsheet calls "CSV UTF-8".',
      "E_FILE",
    );
  }
}
