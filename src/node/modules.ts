/** Imports a user's TypeScript or JavaScript file. It is bundled in memory, so nothing is written beside it. */
import { readFile } from "node:fs/promises";
import { SourceMap } from "node:module";
import { basename, dirname, extname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildFailure, build, type Message, type Plugin, transform } from "esbuild";
import type { SourcePosition, UserModule } from "../compiler/behaviour/options.ts";
import { NOWHERE, type Problem, problem, TeemError } from "../problems/problem.ts";

/** The running copy of each of Teem's entries, by the name that a user imports. */
export type Entries = Readonly<Record<string, () => Promise<object>>>;

const ENTRIES_KEY = "teem.entries";
const loadedEntries = new Map<string, object>();
let bundles = 0;

/** `teem` becomes the copy that is running, whose classes the engine knows, whether or not one is installed. */
function runningCopy(entries: Entries): Plugin {
  Reflect.set(globalThis, Symbol.for(ENTRIES_KEY), loadedEntries);
  return {
    name: "running-copy",
    setup(bundler) {
      bundler.onResolve({ filter: /^teem($|\/)/ }, ({ path }) =>
        Object.hasOwn(entries, path) ? { path, namespace: "teem" } : undefined,
      );
      bundler.onLoad({ filter: /^/, namespace: "teem" }, async ({ path }) => {
        const entry = await entries[path]();
        loadedEntries.set(path, entry);
        const source = `globalThis[Symbol.for("${ENTRIES_KEY}")].get("${path}")`;
        return { contents: `export const { ${Object.keys(entry).join(", ")} } = ${source};` };
      });
    },
  };
}

/** Installed packages are left to Node, by their full address, since the bundle has no folder to look from. */
const installedPackages: Plugin = {
  name: "installed-packages",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData === installedPackages || kind !== "import-statement") return undefined;
      const found = await bundler.resolve(path, { kind, resolveDir, importer, pluginData: installedPackages });
      return /[\\/]node_modules[\\/]/.test(found.path)
        ? { path: pathToFileURL(found.path).href, external: true }
        : undefined;
    });
  },
};

/** Each file keeps its own `import.meta`, which is how a module finds the data beside it. */
const ownAddresses: Plugin = {
  name: "own-addresses",
  setup(bundler) {
    bundler.onLoad({ filter: /\.m?[jt]s$/, namespace: "file" }, async ({ path }) => {
      const text = await readFile(path, "utf8");
      if (!text.includes("import.meta")) return undefined;
      const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
      const translation = transform(text, {
        loader: extname(path).endsWith("ts") ? "ts" : "js",
        define: { "import.meta": JSON.stringify(meta) },
        sourcefile: basename(path),
        sourcemap: "inline",
      });
      // The bundler reports a file that does not parse.
      return translation.then(
        ({ code }) => ({ contents: code }),
        () => undefined,
      );
    });
  },
};

function problemOf({ text, location }: Message, entry: string): Problem {
  const hint = "Teem reads TypeScript and JavaScript modules; their imports are looked up from the importing file.";
  const position = location
    ? {
        file: resolve(dirname(entry), location.file),
        line: location.line,
        column: location.column + 1,
        excerpt: `${location.lineText}\n${" ".repeat(location.column)}^`,
      }
    : { file: entry };
  return { ...problem("E_MODULE", NOWHERE, text, hint), ...position };
}

function isBuildFailure(error: unknown): error is BuildFailure {
  return error instanceof Error && "errors" in error;
}

async function bundle(file: string, entries: Entries): Promise<{ code: string; map: SourceMap }> {
  try {
    const { outputFiles } = await build({
      entryPoints: [file],
      absWorkingDir: dirname(file),
      outfile: "bundle.js",
      write: false,
      bundle: true,
      format: "esm",
      platform: "node",
      target: "node20",
      conditions: [],
      keepNames: true,
      sourcemap: "external",
      sourcesContent: false,
      logLevel: "silent",
      banner: { js: `var require = process.getBuiltinModule("module").createRequire(${JSON.stringify(file)});` },
      plugins: [runningCopy(entries), installedPackages, ownAddresses],
    });
    const [map, code] = outputFiles;
    // Only classes need their names kept. Naming a closure each time it is made would cost more than a whole rule.
    return { code: code.text.replace(/\b__name\((?!this,)/g, "Object("), map: new SourceMap(JSON.parse(map.text)) };
  } catch (error) {
    if (!isBuildFailure(error)) throw error;
    throw new TeemError(
      "input",
      error.errors.map((message) => problemOf(message, file)),
    );
  }
}

/** Runs the file and its imports afresh. Whatever goes wrong is `E_MODULE`, at the user's line. */
export async function importModule(path: string, entries: Entries): Promise<UserModule> {
  const file = resolve(path);
  await readFile(file).catch(() => {
    const missing = problem("E_FILE", NOWHERE, `The module ${path} cannot be read.`, "Check its name and folder.");
    throw new TeemError("input", [{ ...missing, file }]);
  });
  const { code, map } = await bundle(file, entries);
  const name = `teem-module-${bundles++}`;
  const address = `data:text/javascript;base64,${Buffer.from(`${code}\n//# sourceURL=${name}`).toString("base64")}`;

  function locate(error: unknown): SourcePosition | undefined {
    const stack = error instanceof Error ? (error.stack ?? "").replaceAll(address, name) : "";
    for (const [, line, column] of stack.matchAll(new RegExp(`${name}:(\\d+):(\\d+)`, "g"))) {
      const entry = map.findEntry(Number(line) - 1, Number(column) - 1);
      if (!("originalSource" in entry)) continue;
      const source = resolve(dirname(file), decodeURIComponent(entry.originalSource));
      return { file: source, line: entry.originalLine + 1, column: entry.originalColumn + 1 };
    }
    return undefined;
  }

  try {
    return { exports: await import(/* @vite-ignore */ address), locate };
  } catch (error) {
    if (error instanceof TeemError) throw error;
    const failure = problem("E_MODULE", NOWHERE, `Loading ${path} failed: ${error}`, "Its top level must not throw.");
    throw new TeemError("input", [{ ...failure, file, ...locate(error) }]);
  }
}
