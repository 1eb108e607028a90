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
  get(name: "x" | "y" | "cx" | "cy"): number;
}

/** The acting agent. */
export interface Agent<Shape extends AgentShape = AgentShape> extends AgentView<Shape> {
  set<Name extends AttributeName<Shape>>(name: Name, value: Written<Shape["attributes"][Name]>): void;
  set(name: "heading", value: number): void;
}

export type Payload = number | string | boolean | AgentView | null;
export type Agents = AgentView | readonly AgentView[];
/** An agent, a point (on a grid, a cell), or on a path network a node's name. */
export type Destination = AgentView | readonly [number, number] | string;

export interface Api<Shape extends AgentShape = AgentShape> {
  readonly now: number;
  /** `null` unless a message led to this call. */
  readonly payload: Payload;
  readonly sender: AgentView | null;
  readonly params: Readonly<Record<Shape["parameters"], number>>;
  let<Value extends Payload = number>(name: Shape["lets"]): Value;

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
  links<Other extends AgentShape = AgentShape>(state?: string, type?: string): AgentView<Other>[];

  send(message: string, to: Agents, payload?: Payload): void;
  spawn(population: string, count?: number, state?: string, init?: Readonly<Record<string, number | string>>): void;
  remove(target?: Agents): void;
}

export type AgentFunction<Shape extends AgentShape = AgentShape> = (agent: Agent<Shape>, api: Api<Shape>) => void;
