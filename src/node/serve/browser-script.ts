/** A user's module, bundled for the viewer's worker. Runs none of it. */
import { dirname, resolve } from "node:path";
import { build } from "esbuild";
import { NOWHERE, problem, TeemError } from "../../problems/problem.ts";

const HINT = "The viewer runs a model in the browser, where Node's own modules do not exist.";

/** `inputs` are the files that it was made from. */
export async function browserScript(path: string): Promise<{ script: string; inputs: string[] }> {
  const file = resolve(path);
  const folder = dirname(file);
  try {
    const { outputFiles, metafile } = await build({
      entryPoints: [file],
      absWorkingDir: folder,
      write: false,
      metafile: true,
      bundle: true,
      format: "cjs",
      platform: "browser",
      target: "es2023",
      external: ["teem", "teem/sdk"],
      // This also drops the comments that name the folders of the machine.
      minifyWhitespace: true,
      logLevel: "silent",
    });
    return { script: outputFiles[0].text, inputs: Object.keys(metafile.inputs).map((input) => resolve(folder, input)) };
  } catch (error) {
    if (!(error instanceof Error && "errors" in error && Array.isArray(error.errors))) throw error;
    const problems = error.errors.map(({ text, location }) => ({
      ...problem("E_MODULE", NOWHERE, text, text.includes('"node:') ? HINT : ""),
      ...(location ? { file: location.file, line: location.line, column: location.column + 1 } : {}),
    }));
    throw new TeemError("input", problems);
  }
}
