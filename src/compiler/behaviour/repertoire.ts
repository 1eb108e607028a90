/** The routines that one population's code can reach: lowered with the model, and later chosen by name. */
import type { Routines } from "../../engine/behaviour/stage.ts";
import { Fault } from "../../problems/fault.ts";
import { type Problem, problem } from "../../problems/problem.ts";
import { type Code, join, js } from "../emit/code.ts";
import type { Source } from "../emit/source.ts";
import type { ExtensionHost } from "../extension.ts";
import { Refusal } from "../lower/scope.ts";
import type { Body } from "../tree/nodes.ts";
import type { Exposed } from "../tree/program.ts";
import { ACTING } from "./acting.ts";
import { Draft, type Name, type Port, type Setting } from "./draft.ts";
import { interned } from "./interned.ts";
import { type Use, usesOf } from "./reach.ts";
import { READING } from "./reading.ts";

const PORTS: Readonly<Record<keyof Routines, Port>> = { ...READING, ...ACTING };

interface Choice {
  readonly names: readonly Name[];
  readonly exposed: Exposed;
}

function allows({ literals, own }: Use, key: string, name: Name, { awaited, population }: Setting): boolean {
  if (key === "other") return literals.get("target") !== null || name === population.name;
  if (key === "view") return !own || name === undefined;
  if (key.startsWith("?"))
    return (
      name === undefined ||
      key
        .slice(1)
        .split(" ")
        .some((each) => literals.get(each) !== null)
    );
  const literal = literals.get(key);
  if (key === "message" && literal && !awaited.has(literal)) return name === "";
  return literal === undefined || literal === (name ?? null);
}

export class Repertoire {
  readonly setting: Setting;
  readonly #choices = new Map<Port, readonly Choice[]>();

  constructor(setting: Setting, uses: readonly Use[]) {
    this.setting = setting;
    for (const port of Object.values(PORTS)) {
      const leading = usesOf(uses, ...port.members);
      const fits = (use: Use, names: readonly Name[]) =>
        port.keys.every((key, k) => allows(use, key, names[k], setting));
      const wanted =
        leading.length === 0 ? [] : port.choices(setting).filter((names) => leading.some((use) => fits(use, names)));
      const choices = wanted.flatMap((names) => this.#expose(port, names));
      this.#choices.set(port, choices);
      for (const use of leading) if (!choices.some(({ names }) => fits(use, names))) this.#warn(port, use);
    }
  }

  #lower(port: Port, names: readonly Name[], draft = new Draft(this.setting)): Partial<Body> | Refusal {
    try {
      return port.lower(draft, ...names);
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }

  /** What the model would refuse is left out: it matters only if the code asks for it. */
  #expose(port: Port, names: readonly Name[]): Choice[] {
    const { lowering, population } = this.setting;
    const draft = new Draft(this.setting);
    const body = this.#lower(port, names, draft);
    if (body instanceof Refusal) return [];
    const call = { parameters: draft.parameters, stream: draft.hasSelf ? "actor" : "none" } as const;
    return [{ names, exposed: lowering.expose(body, call, draft.hasSelf ? population : undefined) }];
  }

  #refusal(port: Port, names: readonly Name[]): Problem | undefined {
    const outcome = this.#lower(port, names);
    return outcome instanceof Refusal ? outcome.problem : undefined;
  }

  /** A use that no routine serves will raise. The reason can be given now if its names are all written out. */
  #warn(port: Port, { offset, literals, own }: Use): void {
    const { lowering, population, seen } = this.setting;
    if (offset === undefined || !lowering.model.populations.includes(population.declared)) return;
    const other = (seen[0] ?? population).name;
    const implied = new Map([
      ["view", own ? null : other],
      ["other", other],
      ["timing", null],
    ]);
    const names = port.keys.map((key) =>
      key.startsWith("?") ? null : literals.has(key) ? literals.get(key) : implied.get(key),
    );
    const found = names.includes(undefined)
      ? undefined
      : this.#refusal(
          port,
          names.map((name) => name ?? undefined),
        );
    if (found)
      lowering.report(
        problem("W_AGENT_PYTHON", { path: population.type.python?.path ?? "", offset }, found.message, found.hint),
      );
  }

  /** Fails as the model would, had it used these names. */
  #miss(port: Port, given: readonly unknown[]): never {
    const names = given.map((name) => (name === undefined || name === null ? undefined : String(name)));
    const found = this.#refusal(port, names);
    throw new Fault(found?.message ?? "Expected a name as a string", found?.hint);
  }

  /** The routine for names that are known before the run. */
  find(member: keyof Routines, ...names: readonly Name[]): Exposed | undefined {
    return this.#choices.get(PORTS[member])?.find((choice) => choice.names.every((name, k) => name === names[k]))
      ?.exposed;
  }

  /**
   * Declares `Routines`, as comparisons of each name in turn. Where code passes a constant, V8 inlines these and folds
   * them away.
   */
  emit(source: Source, host: ExtensionHost): Code {
    const members = Object.entries(PORTS).map(([member, port]) => {
      const choices = this.#choices.get(port) ?? [];
      const names = port.keys.map((_, k) => js`name${k}`);
      const arity = choices.reduce((most, { exposed }) => Math.max(most, exposed.parameters.length), 0);
      const values = Array.from({ length: arity }, (_, k) => js`value${k}`);
      const all = join([...names, ...values]);
      const miss = source.bind((...given: unknown[]) => this.#miss(port, given), js`miss`);

      const chooser = (among: readonly Choice[], depth: number): Code => {
        const tests = [...new Set(among.map((choice) => choice.names[depth]))].map((name) => {
          const rest = among.filter((choice) => choice.names[depth] === name);
          const isLast = depth + 1 >= names.length;
          const call = isLast
            ? js`${source.bind(host.routine(rest[0].exposed), js`routine`)}(${join(values)})`
            : js`${chooser(rest, depth + 1)}(${all})`;
          if (names.length === 0) return js`return ${call};`;
          const test = name === undefined ? js`== null` : js`=== ${source.bind(interned(name), js`name`)}`;
          return js`if (${names[depth]} ${test}) return ${call};`;
        });
        const name = source.name(js`choose`);
        const body = source.body.nest(js`const ${name} = (${all}) =>`);
        for (const line of [...tests, js`return ${miss}(${join(names)});`]) body.line(line);
        return name;
      };
      return js`[${source.bind(member, js`member`)}]: ${chooser(choices, 0)}`;
    });
    // With a prototype of its own, V8 tells this object from every other program's, and takes its members for constants.
    const routines = source.name(js`routines`);
    source.body.line(js`const ${routines} = Object.create({ ${join(members)} });`);
    return routines;
  }
}
