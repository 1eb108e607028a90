import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of one of the package's own files. Both `src/node/` and the bundle, `dist/node/`, are two folders deep. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export function version(): string {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
}
