import { randomBytes } from "node:crypto";
import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { findModel } from "../../node/open.ts";
import { exportSite } from "../../node/serve/export.ts";
import { modelApp } from "../../node/serve/model-app.ts";
import { isModule, ModelFile, type ViewOptions } from "../../node/serve/model-file.ts";
import { listen, openBrowser } from "../../node/serve/server.ts";

export interface ViewFlags extends ViewOptions {
  readonly port?: number;
  readonly open?: boolean;
  readonly export?: string;
}

export async function view(name: string, flags: ViewFlags): Promise<void> {
  const { file, bundled } = findModel(name);
  const allowCode = flags.allowCode || bundled || isModule(file);
  const model = new ModelFile(file, { ...flags, allowCode }, dirname(realpathSync(file)));
  if (flags.export !== undefined) {
    const { path, project } = await exportSite(model, flags.export);
    const inside = [project.file, ...[...project.files, ...project.modules].map((each) => each.name)];
    console.log(`Wrote ${path}. Anyone who opens it can read ${inside.join(", ")}.`);
    return;
  }
  const key = bundled || isModule(file) ? undefined : randomBytes(12).toString("hex");
  const { address } = await listen(modelApp(model, key), flags.port ?? 0);
  const link = key ? `${address}#${key}` : address;
  console.log(`Viewing ${name} at ${link}\nIt reloads when the file is saved. Ctrl-C stops.`);
  if (flags.open !== false) openBrowser(link);
}
