import colors from "picocolors";
import { fileError } from "../../node/file-errors.ts";

const wantsColour = (stream: NodeJS.WriteStream) =>
  Boolean(stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb");

export const ink = colors.createColors(wantsColour(process.stdout));
export const errorInk = colors.createColors(wantsColour(process.stderr));

/** A user's text without the control characters by which it could command a terminal. */
export const inert = (text: string) => text.replace(/(?![\n\t])\p{Cc}/gu, "\uFFFD");

export function notify(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

/** Writes to standard output no faster than it is read. A reader that has seen enough, as `head` has, ends it. */
export async function print(pieces: Iterable<string>): Promise<void> {
  process.stdout.on("error", () => {});
  try {
    for (const piece of pieces)
      await new Promise<void>((resolve, reject) =>
        process.stdout.write(piece, (error) => (error ? reject(error) : resolve())),
      );
  } catch (error) {
    if (Reflect.get(Object(error), "code") !== "EPIPE") throw fileError(error, "write", "to standard output");
  }
}

export const printLines = (lines: readonly string[]) => print([`${lines.join("\n")}\n`]);
