/** The `api` of both languages. See `contract.ts` for how users see it. */
import { Fault } from "../../problems/fault.ts";
import { suggest } from "../../problems/suggest.ts";
import { type Call, ended } from "./call.ts";
import { type Data, fromValue, isRecord, toValue } from "./payloads.ts";
import type { Crowd, Routines } from "./stage.ts";
import { View, viewOf } from "./view.ts";

/** The agents that an action is done to. Acting on None does nothing. */
function targetsOf(to: unknown): readonly View[] {
  const targets: readonly unknown[] = Array.isArray(to) ? to : to === null ? [] : [to];
  if (targets.every((target) => target instanceof View)) return targets;
  throw new Fault("Expected an agent or a list of agents", "For an index, write api.agent(population, index).");
}

function initialValues({ writable, type }: Crowd, init: unknown): unknown[] {
  if (!isRecord(init)) throw new Fault("A newborn's init must give values by attribute name");
  const unknown = Object.keys(init).find((name) => !writable.includes(name));
  if (unknown === undefined) return writable.map((name) => (Object.hasOwn(init, name) ? init[name] : undefined));
  throw new Fault(`The type "${type}" has no attribute "${unknown}"`, suggest(unknown, writable));
}

export class Api {
  private readonly call: Call;

  constructor(call: Call) {
    this.call = call;
  }

  private get routines(): Routines {
    return this.call.open ? this.call.stage.routines : ended();
  }

  /** Nothing, once the acting agent has been removed. */
  private get effects(): Routines | undefined {
    const { routines } = this;
    return this.call.acting ? routines : undefined;
  }

  get now(): number {
    return this.call.open ? this.call.stage.clock.now : ended();
  }

  get params(): Readonly<Record<string, number>> {
    return this.call.stage.params;
  }

  parameter(name: string): number {
    return this.routines.parameter(name);
  }

  get payload(): Data {
    return this.call.open ? fromValue(this.call.payload, this.call) : ended();
  }

  get sender(): Data {
    return this.call.open ? fromValue(this.call.sender, this.call) : ended();
  }

  let(name: string): Data {
    const { stage, lets, open } = this.call;
    const at = stage.lets.indexOf(name);
    if (at >= 0) return open ? fromValue(lets[at], this.call) : ended();
    throw new Fault(
      `There is no let "${name}" here`,
      `A type's lets are known in on_tick and in tick transitions. ${suggest(String(name), stage.lets)}`,
    );
  }

  random(): number {
    return this.routines.random(this.call.slot);
  }

  uniform(low: number, high: number): number {
    return this.routines.uniform(this.call.slot, low, high);
  }

  normal(mean: number, sd: number): number {
    return this.routines.normal(this.call.slot, mean, sd);
  }

  integers(low: number, high: number): number {
    if (low < high) return this.routines.integers(this.call.slot, low, high);
    throw new Fault(`There is no whole number from ${low} up to ${high}`, "The upper end is excluded.");
  }

  count(population: string, state?: string): number {
    return this.routines.count(population, state);
  }

  sum(population: string, attribute: string, state?: string): number {
    return this.routines.sum(population, attribute, state);
  }

  mean(population: string, attribute: string, state?: string): number {
    return this.routines.mean(population, attribute, state);
  }

  agent(population: string, index: number): View {
    const { routines, call } = this;
    return viewOf(call, call.stage.crowds[routines.population(population)], routines.agent(population, index));
  }

  near(population: string, radius: number, state?: string): View[] {
    const found: number[] = [];
    return this.views(this.routines.near(population, state, this.call.slot, found, radius), found);
  }

  neighbours(population: string, radius = 1, state?: string): View[] {
    const found: number[] = [];
    return this.views(this.routines.neighbours(population, state, this.call.slot, found, radius), found);
  }

  here(population: string, state?: string): View[] {
    const found: number[] = [];
    return this.views(this.routines.here(population, state, this.call.slot, found), found);
  }

  links(state?: string, type?: string, direction?: string): View[] {
    const found: number[] = [];
    return this.views(this.routines.links(type, direction, state, this.call.slot, found), found);
  }

  weight(other: unknown, type?: string, direction?: string): number | null {
    const [target] = targetsOf([other]);
    return target.alive ? this.routines.weight(type, direction, target.population, this.call.slot, target.id) : null;
  }

  link(to: unknown, type?: string, weight = 1): void {
    for (const { alive, population, id } of targetsOf(to)) {
      if (alive) this.effects?.link(type, population, this.call.slot, id, weight);
    }
  }

  unlink(to: unknown, type?: string): void {
    for (const { alive, population, id } of targetsOf(to)) {
      if (alive) this.effects?.unlink(type, population, this.call.slot, id);
    }
  }

  send(message: string, to: unknown, payload?: unknown, after?: number): void {
    const { effects, call } = this;
    if (typeof message !== "string" || message === "") throw new Fault("A message needs a name");
    const name = call.stage.awaited.has(message) ? message : "";
    const value = toValue(payload ?? 0);
    for (const { alive, population, id } of targetsOf(to)) {
      if (alive)
        effects?.send(name, population, after === undefined ? undefined : "later", call.slot, id, value, after);
    }
  }

  spawn(population: string, count?: number, state?: string, init?: unknown, at?: unknown): void {
    const { stage, slot } = this.call;
    const serial = stage.own.roster.serialOf(slot);
    const values = initialValues(stage.crowds[this.routines.population(population)], init ?? {});
    this.effects?.spawn(population, state, at ? "at" : undefined, slot, count ?? 1, values, toValue(at ?? null));
    // A newborn's entry actions can remove its parent, whose slot a later newborn can then take.
    const holder = stage.own.roster.serialOf(slot);
    if (holder !== serial) this.call.acting = false;
    if (holder !== serial && holder !== 0) this.call.open = false;
  }

  remove(target?: unknown): void {
    const { effects, call } = this;
    const { own } = call.stage;
    for (const { alive, population, id } of targetsOf(target ?? viewOf(call, own, call.slot))) {
      if (alive) effects?.remove(population, call.slot, id);
    }
    call.acting &&= own.roster.isLive(call.slot);
  }

  patch(name: string, dx?: number, dy?: number): number {
    return this.routines.patch(
      name,
      dx === undefined && dy === undefined ? undefined : "shifted",
      this.call.slot,
      dx ?? 0,
      dy ?? 0,
    );
  }

  setPatch(name: string, value: number): void {
    this.effects?.setPatch(name, this.call.slot, value);
  }

  addPatch(name: string, amount: number): void {
    this.effects?.addPatch(name, this.call.slot, amount);
  }

  moveTo(destination: unknown): void {
    this.effects?.moveTo(this.call.slot, toValue(destination));
  }

  jumpTo(destination: unknown): void {
    this.effects?.jumpTo(this.call.slot, toValue(destination));
  }

  face(destination: unknown): void {
    this.effects?.face(this.call.slot, toValue(destination));
  }

  step(dx: number, dy: number): void {
    this.effects?.step(this.call.slot, dx, dy);
  }

  moveBy(dx: number, dy: number): void {
    this.effects?.moveBy(this.call.slot, dx, dy);
  }

  moveRandom(among?: string): void {
    this.effects?.moveRandom(among, this.call.slot);
  }

  forward(distance: number): void {
    this.effects?.forward(this.call.stage.inTurn ? undefined : "later", this.call.slot, distance);
  }

  turn(degrees: number): void {
    this.effects?.turn(this.call.slot, degrees);
  }

  private views(position: number, slots: readonly number[]): View[] {
    const { call } = this;
    const crowd = call.stage.crowds[position];
    return slots.map((slot) => viewOf(call, crowd, slot));
  }
}
