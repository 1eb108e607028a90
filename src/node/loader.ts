/**
 * Loads the built package in Node. Its chunks are plain scripts, because V8 can take a script's bytecode from a cache
 * that the build wrote, and Node 20 offers that to no module. This halves the time of a short command.
 */
import type { Script } from "node:vm";

// Importing these would load all that they export.
const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");
const vm = process.getBuiltinModule("node:vm");
const requirePackage = process.getBuiltinModule("node:module").createRequire(import.meta.url);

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
    const script = new vm.Script(readFileSync(filename, "utf8"), { filename, cachedData });
    scripts.set(filename, script);
    // An entry finds itself at the module that leads to it.
    const meta = { url: new URL(name, import.meta.url).href };
    chunks.set(name, script.runInThisContext()(load, loadLater, meta));
  }
  return chunks.get(name);
}

/** Stores the bytecode of every function that has run so far. */
export function saveCache(): void {
  for (const [filename, script] of scripts) writeFileSync(filename + CACHE_SUFFIX, script.createCachedData());
}
