/** What a function of the user's is given. Python sees the same members, spelt in snake case. */

/** The names that an agent type declares. The default accepts any name, and leaves the checks to the run. */
export interface AgentShape {
  /** Each attribute's values: `number`, or the union of a category's names. */
  readonly attributes: Readonly<Record<string, number | string>>;
  readonly states: string;
  readonly parameters: string;
  readonly lets: string;
}

type AttributeName<Shape extends AgentShape> = keyof Shape["attributes"] & string;
type Written<Value> = Value extends number ? number | boolean : Value;

/** A number, unless the shape or the caller says that the attribute is a category. */
type Read<Shape extends AgentShape, Name extends AttributeName<Shape>> =
  string extends AttributeName<Shape> ? number : Shape["attributes"][Name];

/** An agent, read-only. Like the `api` that gave it, it lasts for one call. */
export interface AgentView<Shape extends AgentShape = AgentShape> {
  readonly id: number;
  readonly population: string;
  readonly type: string;
  readonly state: Shape["states"];
  /** `null` for an agent with no space. */
  readonly pos: readonly [x: number, y: number] | null;
  readonly alive: boolean;
  get(name: "state"): Shape["states"];
  get(name: "id" | "heading"): number;
  get<Name extends AttributeName<Shape>>(name: Name): Read<Shape, Name>;
  get(name: "x" | "y" | "cx" | "cy" | "dx" | "dy" | "distance" | "bearing"): number;
}

/** The acting agent. */
export interface Agent<Shape extends AgentShape = AgentShape> extends AgentView<Shape> {
  set<Name extends AttributeName<Shape>>(name: Name, value: Written<Shape["attributes"][Name]>): void;
  set(name: "heading", value: number): void;
}

/** A view of an agent of any shape. */
type AnyAgent = Pick<AgentView, "id" | "population" | "alive">;

/** What a message can carry. It is copied. */
export type Payload =
  number | string | boolean | null | AnyAgent | readonly Payload[] | { readonly [key: string]: Payload };
export type Agents = AnyAgent | readonly AnyAgent[];
export type Inits = Readonly<Record<string, number | string | boolean>>;
/** An agent, a point (on a grid, a cell), or on a path network a node's name. */
export type Destination = AnyAgent | readonly [number, number] | string;

export interface Api<Shape extends AgentShape = AgentShape> {
  readonly now: number;
  /** `null` unless a message led to this call. */
  readonly payload: unknown;
  readonly sender: AgentView | null;
  readonly params: Readonly<Record<Shape["parameters"], number>>;
  let<Value = number>(name: Shape["lets"]): Value;

  random(): number;
  uniform(low: number, high: number): number;
  normal(mean: number, sd: number): number;
  /** A whole number from `low` up to, but not including, `high`. */
  integers(low: number, high: number): number;

  count(population: string, state?: string): number;
  sum(population: string, attribute: string, state?: string): number;
  mean(population: string, attribute: string, state?: string): number;

  agent<Other extends AgentShape = AgentShape>(population: string, index: number): AgentView<Other>;
  near<Other extends AgentShape = AgentShape>(population: string, radius: number, state?: string): AgentView<Other>[];
  neighbours<Other extends AgentShape = AgentShape>(
    population: string,
    radius?: number,
    state?: string,
  ): AgentView<Other>[];
  here<Other extends AgentShape = AgentShape>(population: string, state?: string): AgentView<Other>[];

  /** Without `type`, in the population's own network. */
  links<Other extends AgentShape = AgentShape>(state?: string, type?: string, direction?: "in"): AgentView<Other>[];
  /** `null` if there is no such link. */
  weight(other: AnyAgent, type?: string, direction?: "in"): number | null;
  link(to: Agents, type?: string, weight?: number): void;
  unlink(to: Agents, type?: string): void;

  send(message: string, to: Agents, payload?: Payload, after?: number): void;
  spawn(population: string, count?: number, state?: string, init?: Inits, at?: Destination): void;
  remove(target?: Agents): void;

  patch(name: string, dx?: number, dy?: number): number;
  setPatch(name: string, value: number): void;
  addPatch(name: string, amount: number): void;

  moveTo(destination: Destination): void;
  jumpTo(destination: Destination): void;
  face(destination: Destination): void;
  step(dx: number, dy: number): void;
  moveBy(dx: number, dy: number): void;
  moveRandom(among?: "any" | "free"): void;
  forward(distance: number): void;
  turn(degrees: number): void;
}

export type AgentFunction<Shape extends AgentShape = AgentShape> = (agent: Agent<Shape>, api: Api<Shape>) => void;
