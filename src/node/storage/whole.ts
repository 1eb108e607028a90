/** Files that appear whole or not at all. */
import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { refusal } from "../../problems/refusal.ts";
import { fileError } from "../file-errors.ts";

export interface Output {
  readonly path: string;
  /** Writes the content to `draft`, a new file beside `path`. */
  write(draft: string): void | Promise<void>;
}

/** The drafts being written now, for a command to remove when it is interrupted. */
export const drafts: { readonly paths: Set<string>; onChange?(): void } = { paths: new Set() };
let draftsBegun = 0;

const real = (path: string) => (existsSync(path) ? realpathSync(path) : resolve(path));

/** Refuses a path that cannot be written, or that would replace one of the files in `others`. */
export function checkWritable(path: string, others: readonly string[] = []): void {
  try {
    accessSync(dirname(real(path)), constants.W_OK);
    if (existsSync(path) && !statSync(path).isFile())
      throw refusal("E_FILE", `Cannot write ${path}: it is not a plain file.`);
  } catch (error) {
    throw fileError(error, "write", path, "", "input");
  }
  if (others.some((other) => real(other) === real(path)))
    throw refusal(
      "E_FILE",
      `Writing ${path} would replace a file that this command reads or writes.`,
      "Choose another name.",
    );
}

/** No file is replaced until all are written. */
export async function writeWhole(outputs: readonly Output[], hint = "Nothing was replaced."): Promise<void> {
  const planned = outputs.map((output) => {
    const target = real(output.path);
    return {
      ...output,
      target,
      draft: join(dirname(target), `.${basename(target)}.${process.pid}-${draftsBegun++}.part`),
    };
  });
  let current = "";
  try {
    for (const { path, target, draft, write } of planned) {
      current = path;
      drafts.paths.add(draft);
      drafts.onChange?.();
      await write(draft);
      const descriptor = openSync(draft, "r+");
      fsyncSync(descriptor);
      closeSync(descriptor);
      if (existsSync(target)) chmodSync(draft, statSync(target).mode);
    }
    for (const { draft, target } of planned) renameSync(draft, target);
  } catch (error) {
    throw fileError(error, "write", current, hint);
  } finally {
    for (const { draft } of planned) {
      rmSync(draft, { force: true });
      drafts.paths.delete(draft);
    }
    drafts.onChange?.();
  }
}
