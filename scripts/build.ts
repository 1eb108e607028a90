/** Bundles the package into `dist/`. With arguments, only those parts: `node`, `browser`, `viewer`. */
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, relative } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { makeFoldable } from "./foldable.ts";
import { licencesOf } from "./licences.ts";

const HOT = /^src\/(engine|sdk)\//;
const REQUIRE = `import { createRequire as createRequire$ } from "node:module";\nconst require = createRequire$(import.meta.url);\n`;

/** These start programs or threads from files of their own, so they cannot be bundled. */
const EXTERNAL = ["esbuild", "piscina"];
const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).map((file) => `src/${file}`);

/** All entries of one bundle share its chunks, so that each module exists once. */
async function bundle(outdir: string, entries: Record<string, string>, options: BuildOptions): Promise<void> {
  const { outputFiles, metafile } = await build({
    entryPoints: Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(file))),
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "node20.19",
    logLevel: "warning",
    plugins: [
      {
        name: "not-yet-written",
        setup: (b) =>
          b.onResolve({ filter: /\/(compile|view|serve|report|sdk|sdk\/simulator)\.ts$/ }, ({ path, resolveDir }) =>
            existsSync(`${resolveDir}/${path}`) ? undefined : { external: true },
          ),
      },
    ],
    ...options,
    write: false,
    metafile: true,
  });
  rmSync(outdir, { recursive: true, force: true });
  mkdirSync(outdir, { recursive: true });
  writeFileSync(`${outdir}/LICENSES.txt`, licencesOf(Object.keys(metafile.inputs)));
  for (const { path, text } of outputFiles) {
    const { inputs } = metafile.outputs[relative(".", path).replaceAll("\\", "/")];
    const code = Object.keys(inputs).some((input) => HOT.test(input)) ? makeFoldable(text) : text;
    // Bundled CommonJS libraries reach Node's own modules through esbuild's `__require`.
    const prefix = options.platform === "node" && code.includes("var __require =") ? REQUIRE : "";
    writeFileSync(path, prefix + code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
  }
}

const workers = sources.filter((file) => file.endsWith(".worker.ts")).map((file) => [basename(file, ".ts"), file]);

const parts: Record<string, () => Promise<void>> = {
  node: () =>
    bundle(
      "dist/node",
      { index: "src/index.ts", sdk: "src/node/sdk.ts", cli: "src/cli/main.ts", ...Object.fromEntries(workers) },
      { platform: "node", mainFields: ["module", "main"], external: EXTERNAL },
    ),
  browser: () =>
    bundle(
      "dist/browser",
      { index: "src/browser.ts", sdk: "src/sdk/index.ts" },
      { platform: "browser", target: "es2023" },
    ),
  viewer: async () => {
    const script = "../viewer/build.ts";
    if (existsSync("viewer/build.ts")) await (await import(script)).buildViewer();
  },
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
await Promise.all(wanted.map((part) => parts[part]()));
