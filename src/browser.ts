/** The library without files: what `import "teem"` gives in a browser. */
export { type Problem, TeemError } from "./problems/problem.ts";
