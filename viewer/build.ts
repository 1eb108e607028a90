/** Bundles the two pages' scripts and styles into `dist/viewer/`. Teem inlines them, so each page is one file. */
import { type BuildOptions, build, type Plugin } from "esbuild";

const BROWSER: BuildOptions = {
  bundle: true,
  format: "iife",
  target: "es2023",
  minify: true,
  legalComments: "eof",
  logLevel: "warning",
};

/** The worker travels inside the page's script as text, so that it starts from `file://` too. */
const workerAsText: Plugin = {
  name: "worker-as-text",
  setup(bundler) {
    bundler.onResolve({ filter: /^teem:worker$/ }, ({ path }) => ({ path, namespace: "worker" }));
    bundler.onLoad({ filter: /^/, namespace: "worker" }, async () => {
      const { outputFiles } = await build({ ...BROWSER, entryPoints: ["viewer/worker/main.ts"], write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

export async function buildViewer(): Promise<void> {
  await build({
    ...BROWSER,
    entryPoints: { app: "viewer/app.tsx", report: "viewer/report/main.tsx" },
    outdir: "dist/viewer",
    plugins: [workerAsText],
  });
}
