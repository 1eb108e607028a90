import { reads } from "../reference/harness.ts";

reads(
  "a test of both agents against a constant is no key of a tally",
  {},
  { count: 3 },
  {
    "COUNT(o for o in agents('P') if o.id * self.id == 0)": [3, 1, 1],
    "COUNT(o for o in agents('P') if o.id - self.id)": [2, 2, 2],
  },
);
