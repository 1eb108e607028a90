/** The distributions that a duration may have: their parameters, with defaults, and the values that those may take. */

export interface DistributionRule {
  readonly parameters: Readonly<Record<string, number>>;
  readonly needs: string;
  /** Is given finite numbers, in the order of `parameters`. */
  accepts(values: ArrayLike<number>): boolean;
}

const rule = (parameters: Record<string, number>, needs: string, accepts: DistributionRule["accepts"]) => ({
  parameters,
  needs,
  accepts,
});

/** For a distribution whose parameters all have to be above 0, and default to 1. */
function positives(...names: string[]): DistributionRule {
  const accepts = (p: ArrayLike<number>) => p[0] > 0 && p[1 % p.length] > 0 && p[p.length - 1] > 0;
  return rule(Object.fromEntries(names.map((name) => [name, 1])), `${names.join(" and ")} above 0`, accepts);
}

const whole = (value: number, least = 0) => Number.isSafeInteger(value) && value >= least;
const chance = (value: number) => value >= 0 && value <= 1;
const any = () => true;

export const DISTRIBUTION_RULES = {
  Constant: rule({ value: 0 }, "a number", any),
  CustomExpression: rule({ expression: 1 }, "a number", any),
  Exponential: positives("rate"),
  Uniform: rule({ low: 0, high: 1 }, "low <= high", (p) => p[0] <= p[1]),
  Triangular: rule({ low: 0, mode: 0.5, high: 1 }, "low <= mode <= high", (p) => p[0] <= p[1] && p[1] <= p[2]),
  Normal: rule({ mean: 0, stddev: 1 }, "stddev of 0 or more", (p) => p[1] >= 0),
  BoundedNormal: rule(
    { mean: 0, stddev: 1, min: 0, max: 1 },
    "stddev above 0, and min < max",
    (p) => p[1] > 0 && p[2] < p[3],
  ),
  Lognormal: rule({ mu: 0, sigma: 1 }, "sigma of 0 or more", (p) => p[1] >= 0),
  Gamma: positives("alpha", "beta"),
  Erlang: rule({ k: 1, rate: 1 }, "a whole k of 1 or more, and rate above 0", (p) => whole(p[0], 1) && p[1] > 0),
  Weibull: positives("scale", "shape"),
  Beta: rule(
    { alpha: 1, beta: 1, min: 0, max: 1 },
    "alpha and beta above 0, and min <= max",
    (p) => p[0] > 0 && p[1] > 0 && p[2] <= p[3],
  ),
  Poisson: rule({ lambda: 1 }, "lambda of 0 or more", (p) => p[0] >= 0),
  DiscreteUniform: rule(
    { low: 0, high: 1 },
    "whole numbers with low <= high",
    (p) => whole(p[0], -Infinity) && whole(p[1], p[0]),
  ),
  EmpiricalDiscrete: rule({}, "values and probs", any),
  EmpiricalContinuous: rule({}, "values and probs", any),
  Bernoulli: rule({ p: 0.5 }, "p from 0 to 1", (p) => chance(p[0])),
  Binomial: rule({ n: 1, p: 0.5 }, "a whole n of 0 or more, and p from 0 to 1", (p) => whole(p[0]) && chance(p[1])),
  Geometric: rule({ p: 0.5 }, "p above 0, up to 1", (p) => p[0] > 0 && p[0] <= 1),
  NegativeBinomial: rule(
    { r: 1, p: 0.5 },
    "r above 0, and p above 0, up to 1",
    (p) => p[0] > 0 && p[1] > 0 && p[1] <= 1,
  ),
  Hypergeometric: rule(
    { N: 10, K: 5, n: 3 },
    "whole numbers, with K and n at most N",
    (p) => whole(p[1]) && whole(p[2]) && whole(p[0], Math.max(p[1], p[2], 1)),
  ),
  Rayleigh: positives("sigma"),
  LogLogistic: positives("c", "scale"),
  InverseGaussian: positives("mu", "lambda"),
  Cauchy: rule({ x0: 0, gamma: 1 }, "gamma above 0", (p) => p[1] > 0),
  ChiSquare: positives("df"),
  PearsonTypeV: positives("a", "scale"),
  PearsonTypeVI: positives("a", "b", "scale"),
  JohnsonSB: rule({ a1: 0, a2: 1, min: 0, max: 1 }, "a2 above 0, and min <= max", (p) => p[1] > 0 && p[2] <= p[3]),
  JohnsonSU: rule({ a: 0, b: 1, loc: 0, scale: 1 }, "b and scale above 0", (p) => p[1] > 0 && p[3] > 0),
} satisfies Record<string, DistributionRule>;

export type DistributionName = keyof typeof DISTRIBUTION_RULES;

export const DISTRIBUTION_NAMES = Object.keys(DISTRIBUTION_RULES) as DistributionName[];
