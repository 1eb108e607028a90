/**
 * Loads the built package in Node. Its chunks are plain scripts, because V8 can take a script's bytecode from a cache
 * that the build wrote, and Node 20 offers that to no module. This halves the time of a short command.
 */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

const requirePackage = createRequire(import.meta.filename);
/** Every chunk's `import.meta`. */
const meta = { url: pathToFileURL(import.meta.filename).href };

/** Bytecode is good only for the Node that wrote it. Any other compiles the source. */
const CACHE_SUFFIX = `.${process.version}-${process.platform}-${process.arch}.cache`;

const folder = `${import.meta.dirname}/chunks`;
const scripts = new Map<string, Script>();
const chunks = new Map<string, unknown>();

const isChunk = (name: string) => name.startsWith("./");

async function loadLater(name: string): Promise<unknown> {
  return isChunk(name) ? load(name) : import(name);
}

export function load(name: string): unknown {
  if (!isChunk(name)) return requirePackage(name);
  if (!chunks.has(name)) {
    const filename = folder + name.slice(1);
    const cachedData = existsSync(filename + CACHE_SUFFIX) ? readFileSync(filename + CACHE_SUFFIX) : undefined;
    const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
    scripts.set(filename, script);
    chunks.set(name, script.runInThisContext()(load, loadLater, meta));
  }
  return chunks.get(name);
}

/** Stores the bytecode of every function that has run so far. */
export function saveCache(): void {
  for (const [filename, script] of scripts) writeFileSync(filename + CACHE_SUFFIX, script.createCachedData());
}
