/**
 * `work`, behind a call that V8 cannot see through. V8 inlines only so much into a function, and property accessors
 * come last; so unless bulky callees are kept out of an action, each use of a state field costs a call and a boxed
 * number. All such functions share one call site, and take their target from an array, which hides it.
 */
export function outOfLine<Result, A, B = void, C = void, D = void>(
  work: (a: A, b: B, c: C, d: D) => Result,
): typeof work {
  const hidden = [work];
  return (a, b, c, d) => hidden[0](a, b, c, d);
}
