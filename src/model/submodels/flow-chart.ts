/** The blocks and links of a model and all its instances, joined into one flow chart with no ports. */
import { suggest } from "../../problems/suggest.ts";
import type { Checker } from "../checker.ts";
import { fieldOf, isObject, type JsonObject, pointer, shown, textOf } from "../json.ts";
import type { Scope, Written } from "../origins.ts";
import { portBlock, portLink } from "../schema/submodels.ts";

interface Link extends Written {
  readonly value: JsonObject;
  readonly source: unknown;
  readonly target: unknown;
}

/** By port name, the full names of an instance's SUB_ENTRY blocks (`target`) and SUB_EXIT blocks (`source`). */
type Ports = Readonly<Record<"source" | "target", Map<string, string>>>;

function fullName(name: unknown, scope: Scope | undefined): unknown {
  return typeof name === "string" && scope !== undefined && !name.startsWith(scope.prefix) ? scope.prefix + name : name;
}

export class FlowChart {
  private readonly checker: Checker;
  private readonly blocks: Written[] = [];
  private readonly links: Written[] = [];
  private readonly instances = new Map<unknown, Ports>();
  /** For each port, the links that leave it. */
  private readonly leaving = new Map<unknown, Link[]>();
  private portSchema?: ReturnType<typeof portBlock>;

  constructor(checker: Checker) {
    this.checker = checker;
  }

  /** False if the name is taken. */
  addInstance({ prefix }: Scope): boolean {
    const name = prefix.slice(0, -1);
    if (this.instances.has(name)) return false;
    this.instances.set(name, { source: new Map(), target: new Map() });
    return true;
  }

  addBlock(block: Written): void {
    const { value, path, scope } = block;
    const type = fieldOf(value, "type");
    if (scope === undefined || !isObject(value)) this.blocks.push(block);
    else if (type === "SUB_ENTRY" || type === "SUB_EXIT") this.addPort(block, scope);
    else this.blocks.push({ path, value: this.edited(value, { name: fullName(value.name, scope) }, block) });
  }

  addLink(link: Written): void {
    this.links.push(link);
  }

  sections(): JsonObject {
    const links = this.links.map((link) =>
      isObject(link.value) ? this.withEnds({ ...link, value: link.value }) : link,
    );
    for (const link of links) if (isLink(link)) this.leaving.get(link.source)?.push(link);
    const schema = portLink();
    for (const link of [...this.leaving.values()].flat()) this.checker.conformAt(schema, link, "E_SUBMODEL");
    const rewired = links.flatMap((link) => (isLink(link) ? this.rewired(link) : [link]));
    for (const { value, path } of this.blocks) {
      if (!this.instances.has(fieldOf(value, "name"))) continue;
      const message = `A block and an instance are both called ${shown(fieldOf(value, "name"))}.`;
      this.checker.report("E_DUPLICATE_BLOCK", pointer(path, "name"), message, "Rename one.");
    }
    return { blocks: this.list(this.blocks), links: this.list(rewired) };
  }

  private list(items: readonly Written[]): unknown[] {
    const moved = new Map(items.map(({ path }, index) => [index, path]));
    return this.checker.origins.mark(
      items.map(({ value }) => value),
      { moved },
    );
  }

  private edited(record: JsonObject, changes: JsonObject, { path, scope }: Written): JsonObject {
    const { origins } = this.checker;
    return origins.mark({ ...record, ...changes }, { ...origins.get(record), path, scope });
  }

  private addPort(written: Written, scope: Scope): void {
    this.portSchema ??= portBlock();
    const block = this.checker.conformAt(this.portSchema, written, "E_SUBMODEL");
    if (block === undefined) return;
    const [side, standard] = block.type === "SUB_ENTRY" ? (["target", "in"] as const) : (["source", "out"] as const);
    const port = block.params.port ?? standard;
    const ports = this.instances.get(scope.prefix.slice(0, -1))?.[side];
    // Two exits of one name are one port, which the first of them stands for.
    const first = ports?.get(port);
    const name = scope.prefix + block.name;
    if (first === undefined) ports?.set(port, name);
    this.leaving.set(name, this.leaving.get(first) ?? []);
  }

  private withEnds(link: Written & { readonly value: JsonObject }): Link {
    return { ...link, source: this.end(link, "source"), target: this.end(link, "target") };
  }

  /** The block or port at one end of a link; null if it names a port that is not there. */
  private end({ value, path, scope }: Written, side: "source" | "target"): unknown {
    const name = fullName(fieldOf(value, side), scope);
    const ports = this.instances.get(name)?.[side];
    if (ports === undefined) return name;
    const chosen = textOf(value, `${side}_port`) || (ports.size === 1 ? [...ports.keys()][0] : undefined);
    const port = ports.get(chosen ?? "");
    if (port !== undefined) return port;
    const kind = side === "source" ? "exit" : "entry";
    const message =
      chosen === undefined
        ? `${shown(name)} has ${ports.size} ${kind} ports, so this link cannot tell which to use.`
        : `${shown(name)} has no ${kind} port ${shown(chosen)}.`;
    const hint =
      ports.size === 0
        ? `Add a SUB_${kind.toUpperCase()} block.`
        : `Set ${side}_port. ${suggest(chosen ?? "", ports.keys())}`;
    this.checker.report("E_SUBMODEL_PORT", pointer(path, chosen === undefined ? side : `${side}_port`), message, hint);
    return null;
  }

  /** A link from a real block, led through any ports to the next real block. It keeps the first delay on its way. */
  private rewired(link: Link): Written[] {
    if (link.source === null || this.leaving.has(link.source)) return [];
    const way = new Set([link]);
    let last = link;
    for (let onward = this.leaving.get(last.target); onward; onward = this.leaving.get(last.target)) {
      if (onward.length !== 1 || way.has(onward[0])) {
        const leads = onward.length === 1 ? "back to itself" : `to ${onward.length} places`;
        const message = `This link reaches the port ${shown(last.target)}, which leads ${leads}.`;
        this.checker.report("E_SUBMODEL_PORT", pointer(last.path, "target"), message, "Link the port to one block.");
        return [];
      }
      [last] = onward;
      way.add(last);
    }
    if (last.target === null) return [];
    const delayed = [...way].find(({ value }) => isObject(value.delay)) ?? link;
    const { delay } = delayed.value;
    const changes = {
      source: link.source,
      target: last.target,
      delay: isObject(delay) ? this.edited(delay, {}, { ...delayed, path: pointer(delayed.path, "delay") }) : delay,
      ...(last === link ? {} : { target_port: undefined }),
    };
    const value = this.edited(link.value, changes, link);
    this.checker.origins.markMoved(value, "target", pointer(last.path, "target"));
    return [{ value, path: link.path }];
  }
}

function isLink(written: Written): written is Link {
  return "source" in written;
}
