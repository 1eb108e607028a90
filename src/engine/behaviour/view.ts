/** Agents as users' code sees them. Views are small and short-lived, so V8 usually keeps them in registers. */
import { Fault } from "../../problems/fault.ts";
import { type Call, ended } from "./call.ts";
import type { Crowd } from "./stage.ts";

function removed({ population, id }: View): never {
  throw new Fault(`Agent ${id} of "${population}" has been removed`, "Test whether it is alive first.");
}

/** Read-only, unless it is the acting agent's own. */
export class View {
  readonly call: Call;
  readonly crowd: Crowd;
  readonly id: number;
  /** See `Roster`. 0 for an agent that was removed earlier in this synchronous tick, and can still be read. */
  readonly serial: number;
  readonly own: boolean;

  constructor(call: Call, crowd: Crowd, id: number, serial: number, own: boolean) {
    this.call = call;
    this.crowd = crowd;
    this.id = id;
    this.serial = serial;
    this.own = own;
  }

  get population(): string {
    return this.crowd.name;
  }

  get type(): string {
    return this.crowd.type;
  }

  get alive(): boolean {
    if (!this.call.open) ended();
    return this.serial > 0 && this.crowd.roster.holds(this.id, this.serial);
  }

  get state(): string {
    return String(this.get("state"));
  }

  get pos(): [number, number] | null {
    const { stage, slot } = this.call;
    const population = this.readable();
    if (!this.crowd.hasSpace) return null;
    return [
      stage.routines.position(population, "x", slot, this.id),
      stage.routines.position(population, "y", slot, this.id),
    ];
  }

  get(name: string): number | string {
    const { call } = this;
    return call.stage.routines.read(this.readable(), name, call.slot, this.id);
  }

  set(name: string, value: unknown): void {
    const { call } = this;
    if (!call.open || !this.own) this.refuseWrite();
    if (call.acting) call.stage.routines.write(name, this.id, value);
  }

  /** How routines name this agent's population. */
  private readable(): string | undefined {
    if (!this.call.open) ended();
    if (this.own) return undefined;
    return this.crowd.roster.holds(this.id, this.serial) ? this.crowd.name : removed(this);
  }

  private refuseWrite(): never {
    if (!this.call.open) ended();
    throw new Fault("Only the acting agent can be set: this view is read-only", "Send the other agent a message.");
  }
}

export function viewOf(call: Call, crowd: Crowd, slot: number, own = false): View {
  return new View(call, crowd, slot, crowd.roster.serialOf(slot), own);
}
