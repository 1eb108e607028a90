/** Finding out, in lanes, which agents take which tick transitions. */
import type { Plan } from "../plan/plan.ts";
import { conjuncts, inState, read } from "../tree/build.ts";
import { NOT } from "../tree/operators.ts";
import { type Behaviour, type LoweredTransition, type Routine, testsOf } from "../tree/program.ts";
import { isHarmless, traitsOf } from "../tree/traits.ts";
import type { CellTerm, CellTerms } from "./cell-terms.ts";

/** Each group costs a pass over a column of marks. */
const MOST_GROUPS = 8;

/** Some agents: those that are sure to take a transition or, with none, those that have to try theirs. */
export interface Group {
  readonly members: CellTerm;
  readonly transition?: LoweredTransition;
}

/** `may` is false only of an agent that would not take the transition, and make no draw or fault in finding that out. */
function foresee(plan: Plan, terms: CellTerms, { self, population }: Behaviour, transition: LoweredTransition) {
  const tests = [
    inState(read(self), population.chart.spans[transition.declared.from]),
    ...testsOf(transition).flatMap((routine) => conjuncts(plan.bodyOf(routine).value)),
  ];
  const harmful = tests.findIndex((test) => !isHarmless(test));
  const known = (harmful < 0 ? tests : tests.slice(0, harmful)).flatMap((test) => terms.of(test) ?? []);
  return { transition, may: terms.all(known), isSure: known.length === tests.length };
}

/** Whether the order in which agents take their transitions cannot show. */
function isOrderFree(
  plan: Plan,
  { population, states }: Behaviour,
  transitions: readonly LoweredTransition[],
): boolean {
  const routines = [
    ...transitions.flatMap((transition) => [...testsOf(transition), transition.actions]),
    ...states.flatMap(({ entry, exit }) => [entry, exit]),
  ];
  const isInert = (routine: Routine) => {
    const { statements, value } = plan.bodyOf(routine);
    return statements.length === 0 && !(value && traitsOf(value).faults);
  };
  return population.chart.levels === 1 && routines.every(isInert);
}

/** Groups that do not overlap. Where it can, it puts together agents that branch alike. */
export function groupsOf(
  plan: Plan,
  terms: CellTerms,
  behaviour: Behaviour,
  transitions: readonly LoweredTransition[],
): Group[] {
  const foreseen = transitions.map((transition) => foresee(plan, terms, behaviour, transition));
  const anyOf = (some: typeof foreseen) => terms.any(some.map(({ may }) => may));
  const together = [{ members: anyOf(foreseen) }];
  if (!isOrderFree(plan, behaviour, transitions)) return together;
  const sources = new Set(transitions.map(({ declared }) => declared.from));
  const apart = [...sources].flatMap((source): Group[] => {
    const own = foreseen.filter(({ transition }) => transition.declared.from === source);
    if (!own.every(({ isSure }) => isSure)) return [{ members: anyOf(own) }];
    return own.map(({ transition, may }, k) => ({
      members: terms.all([terms.apply(NOT, anyOf(own.slice(0, k))), may]),
      transition,
    }));
  });
  return apart.length <= MOST_GROUPS ? apart : together;
}
