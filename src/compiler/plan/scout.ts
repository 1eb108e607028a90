/** Follows what an agent's routines do, and what that sets off in the same instant, to find their `Footprint`. */
import { type Code, js } from "../emit/code.ts";
import type { Emitter } from "../emit/emitter.ts";
import type { Footprint } from "../emit/footprint.ts";
import type { Frame } from "../emit/frame.ts";
import { CellLists, keeperOf, Points } from "../emit/indexes.ts";
import type { Waiting } from "../emit/triggers.ts";
import { numberIn } from "../tree/build.ts";
import type { Local, Node, Search, Statement } from "../tree/nodes.ts";
import { ARRIVED, type LoweredTransition, type Routine } from "../tree/program.ts";
import { Fingerprints, isHarmless, populationOf, traitsOf } from "../tree/traits.ts";
import { childrenOf, nodesOf } from "../tree/walk.ts";
import type { Column, Fact, Population } from "../tree/world.ts";

/** Operators whose result is their first operand. */
const PASSING = ["retype", "required", "still there"];
/** How many agents away consequences are followed. */
const FURTHEST = 2;

export class Scout {
  readonly program: Emitter;
  readonly #prints = new Fingerprints();
  /** The agents and cells in scope that a footprint stands for, and the other locals that can be worked out again. */
  readonly #subjects = new Map<Local, Footprint | undefined>();
  readonly #values = new Map<Local, Node>();
  readonly #followed = new Map<Footprint, Set<unknown>>();
  /** The one who acts, and whoever has set that off. */
  readonly #actors: { readonly agent: Footprint; readonly population: Population }[] = [];

  constructor(program: Emitter) {
    this.program = program;
  }

  turn(agent: Footprint, population: Population): void {
    const { turn, transitions } = this.program.behaviourOf(population);
    agent.add(this.program.of(population).serials);
    this.#run(agent, population, turn);
    for (const { trigger } of transitions) if (trigger.kind === "tick") this.#run(agent, population, trigger.test);
    for (const transition of transitions)
      if (transition.trigger.kind === "tick") this.fire(agent, population, transition);
  }

  fire(agent: Footprint, population: Population, transition: LoweredTransition): void {
    if (!this.#isNew(agent, transition)) return;
    const { triggers } = this.program;
    const { chart, inLeaf, state } = population;
    const { from, to } = transition.declared;
    const waiting = triggers.waiting.get(transition.number);
    if (waiting) this.#wait(agent, waiting, to === undefined);
    this.#read(agent, state);
    this.#run(agent, population, transition.guard);
    this.#run(agent, population, transition.actions);
    if (to === undefined) return;
    const { states } = this.program.behaviourOf(population);
    const level = chart.levelCrossed(from, to);
    const [left, entered] = [from, to].map((end) => chart.lineages[chart.leaves[chart.defaults[end]]].slice(level));
    agent.add(this.program.of(population).entered);
    for (const each of left) this.#run(agent, population, states[each].exit);
    if (from !== to) this.#change(agent, population, [state, inLeaf[chart.defaults[from]], inLeaf[chart.defaults[to]]]);
    for (const each of entered) {
      this.#run(agent, population, states[each].entry);
      for (const armed of triggers.armedBy(population, each)) this.#wait(agent, armed, true);
    }
  }

  arrive(agent: Footprint, population: Population): void {
    this.#travel(agent, population);
    this.#receive(agent, population, ARRIVED);
  }

  /** What stands for an agent or cell, if it can be told ahead. */
  of(node: Node): Footprint | undefined {
    if (node.kind === "local") return this.#subjects.get(node.local);
    if (node.kind === "conditional") return this.of(node.whenTrue) ?? this.of(node.whenFalse);
    if (node.kind === "bind") return this.of(node.body);
    if (node.kind === "pick") return node.type.kind === "cell" ? this.#subjects.get(node.search.item) : undefined;
    if (node.kind === "operation" && PASSING.includes(node.operator.name)) {
      const passed = this.of(node.operands[0]);
      if (passed) return passed;
    }
    if (node.type.kind !== "agent" && node.type.kind !== "cell") return undefined;
    if (node.kind !== "field" || node.column.kind !== "cell")
      return this.step("value", [node], (frame, [value], reach) => reach(frame, value));
    const agent = this.of(node.subject);
    return agent && this.cellOf(agent, node.column.population);
  }

  cellOf(agent: Footprint, population: Population): Footprint {
    const cells = this.program.of(population).column(population.position[0]);
    return agent.add(cells).stepTo((slot) => js`${cells}[${slot}]`);
  }

  /** A step that follows from some values, if those can be worked out from one agent or cell alone. */
  step(
    name: string,
    nodes: readonly Node[],
    lead: (frame: Frame, values: Code[], reach: (inner: Frame, other: Code) => void) => void,
  ): Footprint | undefined {
    const closed = nodes.map((node) => this.#withValues(node));
    const locals = [...new Set(closed.flatMap((node) => [...traitsOf(node).locals]))];
    const [from, ...others] = new Set(locals.map((local) => this.#subjects.get(local)));
    if (!from || others.length > 0 || !closed.every(isPlain)) return undefined;
    return from.step(`${name} ${closed.map((node) => this.#prints.of(node, locals))}`, (frame, item, reach) => {
      const own = frame.with({ actor: undefined });
      for (const local of locals) own.define(local, item);
      const values = closed.map((node) => own.settled(node));
      lead(own, values, reach);
    });
  }

  #withValues(node: Node): Node {
    const local = [...traitsOf(node).locals].find((each) => this.#values.has(each) && !this.#subjects.get(each));
    const value = local && this.#values.get(local);
    return value ? this.#withValues({ kind: "bind", type: node.type, local, value, body: node }) : node;
  }

  #isNew(agent: Footprint, thing: unknown): boolean {
    const followed = this.#followed.get(agent) ?? new Set();
    this.#followed.set(agent, followed);
    return !followed.has(thing) && !!followed.add(thing);
  }

  #run(agent: Footprint, population: Population, routine?: Routine, self = this.program.behaviourOf(population).self) {
    const actors = new Set([agent, ...this.#actors.map((actor) => actor.agent)]);
    if (!routine || actors.size > FURTHEST || !this.#isNew(agent, routine)) return;
    const { statements, value } = this.program.plan.bodyOf(routine);
    const before = this.#subjects.get(self);
    this.#subjects.set(self, agent);
    this.#actors.push({ agent, population });
    for (const statement of statements) this.#statement(statement);
    if (value) this.#node(value);
    this.#actors.pop();
    this.#subjects.set(self, before);
  }

  #statement(statement: Statement): void {
    const { program } = this;
    if (statement.kind === "each") this.#search(statement.search);
    for (const node of nodesOf(statement)) this.#node(node);
    const withAgent = (node: Node, follow: (agent: Footprint, population: Population) => void) => {
      const agent = this.of(node);
      if (agent) follow(agent, populationOf(node));
    };
    switch (statement.kind) {
      case "declare":
        this.#define(statement.local, statement.value);
        break;
      case "if":
        for (const each of [...statement.whenTrue, ...statement.whenFalse]) this.#statement(each);
        break;
      case "each":
        if (statement.selection) this.#subjects.delete(statement.search.item);
        for (const each of statement.body) this.#statement(each);
        break;
      case "write":
        for (const { column, value } of statement.writes) {
          this.#node({ kind: "field", type: column.type, column, subject: statement.subject });
          const destination = column.kind === "cell" ? this.of(value) : undefined;
          if (column.kind !== "patch")
            withAgent(statement.subject, (agent, population) => this.#change(agent, population, [column], destination));
        }
        break;
      case "send":
        withAgent(statement.recipient, (agent, population) => {
          this.#read(agent.add(program.of(population).serials), population.state);
          if (!statement.delay) this.#receive(agent, population, statement.message);
        });
        break;
      case "remove":
        withAgent(statement.agent, (agent, population) => this.#remove(agent, population));
        break;
      case "trip":
        withAgent(statement.agent, (agent, population) => this.#travel(agent, population));
        break;
      case "link":
        withAgent(statement.from, (agent) => program.linksOf(statement.network).touch(agent, "forward"));
        withAgent(statement.to, (agent) => program.linksOf(statement.network).touch(agent, "backward"));
        break;
      case "retest":
        withAgent(statement.agent, (agent) =>
          this.#wait(agent, program.triggers.waiting.get(statement.trigger) as Waiting, false),
        );
        break;
    }
  }

  #node(node: Node): void {
    const actor = this.#actors[this.#actors.length - 1];
    if (traitsOf(node).draws) actor.agent.add(this.program.of(actor.population).streams);
    if ("search" in node) this.#search(node.search);
    for (const [k, child] of childrenOf(node).entries()) {
      this.#node(child);
      if (node.kind === "bind" && k === 0) this.#define(node.local, node.value);
    }
    if (node.kind === "operation") node.operator.touch?.(this, node.operands);
    const subject = "subject" in node && this.of(node.subject);
    if (!subject) return;
    if (node.kind === "inState") this.#read(subject, node.population.state);
    else if (node.column.kind !== "patch") this.#read(subject, node.column);
    else subject.add(this.program.groundOf(node.column.ground).column(node.column));
  }

  #define(local: Local, value: Node): void {
    this.#subjects.set(local, this.of(value));
    this.#values.set(local, value);
  }

  #search(search: Search): void {
    this.#subjects.set(search.item, this.#itemsOf(search));
  }

  #itemsOf({ source, item }: Search): Footprint | undefined {
    const { program } = this;
    const planned = program.plan.members.get(item) ?? program.plan.listers.get(item);
    if (planned) return planned.touch?.(this);
    switch (source.kind) {
      case "linked": {
        const origin = this.of(source.origin);
        return origin && program.linksOf(source.network).touch(origin, source.direction, source.living);
      }
      case "window":
        return this.of(source.window.centre)?.rowsAround(source.window.ground, numberIn(source.window.radius));
      case "occupants": {
        const centre = this.of(source.window.centre);
        return centre && keeperOf(program, CellLists, source.population).touchWithin(centre, source.window);
      }
      case "near":
      case "nearest": {
        const only = program.plan.pointsAmong.get(item);
        const points = keeperOf(program, Points, source.population, (each) => each.only === only);
        return points.touchAround(this, source);
      }
      default:
        return undefined;
    }
  }

  #read(agent: Footprint, column: Column): void {
    const code = this.program.of(column.population);
    if (code.has(column)) agent.add(code.column(column));
    if (column.population.travels && column.population.position.includes(column))
      agent.addElement((slot) => js`${code.motion}.touch(${slot})`);
  }

  /** With `armed`, it has just entered the source state, or starts to wait again. */
  #wait(agent: Footprint, { population, transition, deadlines, weights, flags }: Waiting, armed: boolean): void {
    const { trigger } = transition;
    this.#read(agent.add(deadlines).add(weights).add(flags), population.state);
    if (armed && trigger.kind === "rate") agent.add(this.program.of(population).streams);
    if (armed && trigger.kind === "timeout") this.#run(agent, population, trigger.duration);
    if (trigger.kind === "rate" && (armed || trigger.watch)) this.#run(agent, population, trigger.own);
    if (trigger.kind === "condition") this.#run(agent, population, trigger.test);
  }

  #receive(agent: Footprint, population: Population, message: number): void {
    for (const transition of this.program.behaviourOf(population).transitions)
      if (transition.trigger.kind === "message" && (transition.trigger.message ?? message) === message)
        this.fire(agent, population, transition);
  }

  #travel(agent: Footprint, population: Population): void {
    agent.add(this.program.trips.arrivalsOf(population));
    for (const column of population.position) this.#read(agent, column);
    this.#change(agent, population, population.position);
  }

  #remove(agent: Footprint, population: Population): void {
    const { program } = this;
    const { serials, entered } = program.of(population);
    this.#read(agent.add(serials).add(entered), population.state);
    this.#change(agent, population, [population.life, ...population.position]);
    for (const network of program.model.networks)
      if (network.from === population && program.plan.hasLinks(network)) {
        const links = program.linksOf(network);
        links.touch(links.touch(agent, "forward"), "backward");
      }
  }

  /** What follows some facts of an agent: indexes, tallies, and the conditions and hazards that read them. */
  #change(agent: Footprint, population: Population, facts: readonly Fact[], destination?: Footprint): void {
    const { hooks, triggers } = this.program;
    const concerns = (read: ReadonlySet<Fact>) => facts.some((fact) => read.has(fact));
    const cells = population.grid ? [this.cellOf(agent, population), ...(destination ? [destination] : [])] : [];
    for (const keeper of hooks.keepers)
      if (keeper.population === population && concerns(keeper.inputs)) keeper.touch?.(agent, cells);
    for (const waiting of triggers.waiting.values()) {
      const { trigger } = waiting.transition;
      if (!("watch" in trigger) || !trigger.watch) continue;
      if (waiting.population === population && concerns(trigger.watch.own)) this.#wait(agent, waiting, false);
      for (const { facts: read, changed, find } of trigger.watch.nearby)
        if (concerns(read)) this.#run(agent, population, find, changed);
    }
  }
}

const isPlain = (node: Node) => isHarmless(node) && !traitsOf(node).searches;
