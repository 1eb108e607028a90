/** A model's file and those that it reads, gathered into a project again whenever one of them changes. */
import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { checkWith, settingsOf } from "../../library/settings.ts";
import { decodeText } from "../../model/files/text.ts";
import { type ModelSource, parseModel } from "../../model/source.ts";
import type { DataFile, Project, Revision } from "../../playback/project.ts";
import { Fault } from "../../problems/fault.ts";
import { NOWHERE, type Problem, problem, TeemError } from "../../problems/problem.ts";
import { refusal } from "../../problems/refusal.ts";
import { consentOf } from "../consent.ts";
import { type OpenOptions, openModel } from "../open.ts";
import { confinedReader } from "../tables.ts";
import { browserScript } from "./browser-script.ts";

export interface ViewOptions extends OpenOptions {
  readonly seed?: number;
}

export const isModule = (file: string) => /\.[cm]?[jt]s$/i.test(file);

export class ModelFile {
  readonly path: string;
  readonly options: ViewOptions;
  /** Each file that was read, and how it stood just before. */
  private inputs = new Map<string, string>();
  private readonly home?: string;
  private latest?: Promise<Revision>;

  /** If `path` is a link, it must lead into its own folder or into `home`. */
  constructor(path: string, options: ViewOptions, home?: string) {
    this.path = resolve(path);
    this.home = home;
    this.options = options;
  }

  /** Requests are served in turn, so one change is gathered once. */
  revision(): Promise<Revision> {
    const refresh = async (known?: Revision) => (known && !(await this.hasChanged()) ? known : this.gather());
    this.latest = this.latest?.then(refresh, () => this.gather()) ?? this.gather();
    return this.latest;
  }

  private async hasChanged(): Promise<boolean> {
    for (const [path, state] of this.inputs) if ((await stateOf(path)) !== state) return true;
    return false;
  }

  private async gather(): Promise<Revision> {
    const { set, runLength, warmup, seed, allowCode } = this.options;
    const files: DataFile[] = [];
    const modules: { name: string; script: string }[] = [];
    let content: Pick<Project, "text" | "script"> = {};
    let problems: readonly Problem[] = [];
    // The files of the last attempt stay watched: this one may fail in one of them before it lists them.
    for (const path of [this.path, ...this.inputs.keys()]) await this.watch(path);
    try {
      const { source, ...read } = await this.read();
      content = read;
      if (typeof source.document !== "function") {
        const readFile = (name: string) => this.readTable(name, files);
        const model = await checkWith({ ...source, readFile }, settingsOf(this.options));
        const names = new Set(allowCode ? model.agentTypes.flatMap(({ module }) => module?.file ?? []) : []);
        for (const name of names) modules.push({ name, script: await this.bundle(resolve(dirname(this.path), name)) });
      }
    } catch (error) {
      if (error instanceof Fault) problems = [problem(error.code, NOWHERE, error.message, error.hint)];
      else if (error instanceof TeemError) problems = error.problems;
      else throw error;
    }
    const project: Project = {
      file: basename(this.path),
      ...content,
      modules,
      files,
      options: { set, runLength, warmup },
      seed,
      allowCode: consentOf(allowCode) ?? false,
      problems,
    };
    return { project, stamp: createHash("sha256").update(JSON.stringify(project)).digest("hex") };
  }

  private async read(): Promise<Pick<Project, "text" | "script"> & { source: ModelSource }> {
    const name = basename(this.path);
    if (!isModule(name)) {
      const text = decodeText(await confinedReader(dirname(this.path), this.home)(name), name);
      return { text, source: parseModel(text, name) };
    }
    if (!this.options.allowCode) throw withoutConsent(name);
    return { script: await this.bundle(this.path), source: (await openModel(this.path, this.options)).source };
  }

  private async readTable(name: string, files: DataFile[]): Promise<Uint8Array> {
    const folder = dirname(this.path);
    await this.watch(resolve(folder, name));
    try {
      const bytes = await confinedReader(folder, this.options.dataRoot)(name);
      files.push({ name, base64: Buffer.from(bytes).toString("base64") });
      return bytes;
    } catch (error) {
      if (error instanceof Fault) files.push({ name, message: error.message, hint: error.hint, code: error.code });
      throw error;
    }
  }

  private async bundle(path: string): Promise<string> {
    await this.watch(path);
    const { script, inputs } = await browserScript(path);
    for (const input of inputs) if (!this.inputs.has(input)) await this.watch(input);
    return script;
  }

  private async watch(path: string): Promise<void> {
    this.inputs.set(path, await stateOf(path));
  }
}

export function withoutConsent(file: string): TeemError {
  return refusal(
    "E_CONSENT",
    `${file} is a program, and runs only with consent.`,
    "If you trust it, add --allow-code.",
  );
}

async function stateOf(path: string): Promise<string> {
  const status = await stat(path).catch(() => undefined);
  return status ? `${status.ino} ${status.size} ${status.ctimeMs}` : "missing";
}
