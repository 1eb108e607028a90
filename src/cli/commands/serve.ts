import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { fileError } from "../../node/file-errors.ts";
import { Folder } from "../../node/serve/folder.ts";
import { folderApp } from "../../node/serve/folder-app.ts";
import { listen, openBrowser } from "../../node/serve/server.ts";

export interface ServeFlags {
  readonly allowCode?: boolean;
  readonly dataRoot?: string;
  readonly port?: number;
  readonly open?: boolean;
}

export async function serve(path: string, { allowCode, dataRoot, port = 8080, open }: ServeFlags): Promise<void> {
  try {
    readdirSync(path);
  } catch (error) {
    throw fileError(error, "read", path, "`teem serve` takes a folder; `teem view` takes one model.");
  }
  const { address } = await listen(folderApp(new Folder(resolve(path), { allowCode, dataRoot })), port);
  console.log(`Serving the models in ${path} at ${address}\nCtrl-C stops.`);
  if (open !== false) openBrowser(address);
}
