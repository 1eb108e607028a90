/** The models that lie directly in a folder. Nothing else in it, and nothing outside it, is ever named or served. */
import { readdir } from "node:fs/promises";
import { join, parse } from "node:path";
import { isObject } from "../../model/json.ts";
import { parseModel } from "../../model/source.ts";
import type { ListedModel } from "../../playback/project.ts";
import { confinedReader } from "../tables.ts";
import { isModule, ModelFile, type ViewOptions } from "./model-file.ts";

/** By its text, so that a model with a mistake is still listed, and other JSON, with who knows what in it, is not. */
const JSON_MODEL = /"(agent_types|populations|blocks|levels)"\s*:\s*\[/;
const MODULE_MODEL = /^(?=[\s\S]*["']teem(\/sdk)?["'])[\s\S]*\b(export\s+default|as\s+default)\b/;

export class Folder {
  readonly path: string;
  private readonly options: ViewOptions;
  private readonly opened = new Map<string, ModelFile>();

  constructor(path: string, options: ViewOptions) {
    this.path = path;
    this.options = options;
  }

  async list(): Promise<ListedModel[]> {
    const names = new Set((await readdir(this.path)).map((file) => parse(file).name));
    const models: (ListedModel | undefined)[] = [];
    for (const name of [...names].sort()) models.push(await this.describe(name));
    return models.filter((model) => model !== undefined);
  }

  async find(name: string): Promise<ModelFile | undefined> {
    const file = (await this.describe(name))?.file;
    if (file === undefined) return undefined;
    const model = this.opened.get(file) ?? new ModelFile(join(this.path, file), this.options);
    this.opened.set(file, model);
    return model;
  }

  /** A module with the name of a JSON model is that model's code. */
  private async describe(name: string): Promise<ListedModel | undefined> {
    const files = (await readdir(this.path)).filter((file) => parse(file).name === name && !file.startsWith("."));
    for (const file of [...files.filter((each) => /\.json$/i.test(each)), ...files.filter(isModule)]) {
      const text = new TextDecoder().decode(await confinedReader(this.path)(file).catch(() => undefined));
      if (isModule(file) && MODULE_MODEL.test(text))
        return { name, file, kind: "module", description: openingComment(text) };
      if (!isModule(file) && JSON_MODEL.test(text)) return { name, file, kind: "json", ...infoOf(text) };
    }
    return undefined;
  }
}

function infoOf(text: string): Pick<ListedModel, "title" | "description"> {
  const { document } = parseModel(text);
  const info = isObject(document) && isObject(document.info) ? document.info : {};
  const textOf = (value: unknown) => (typeof value === "string" ? value : undefined);
  return { title: textOf(info.title), description: textOf(info.description) };
}

/** Its first sentence. */
function openingComment(source: string): string | undefined {
  const comment = /^\s*(\/\*[\s\S]*?\*\/|(\/\/.*\s*)+)/.exec(source)?.[1];
  return comment
    ?.replace(/^\s*(\/\/|\/\*+|\*(?!\/))|\*\/$/gm, "")
    .replace(/\s+/g, " ")
    .trim()
    .split(/(?<=\.) /)[0];
}
