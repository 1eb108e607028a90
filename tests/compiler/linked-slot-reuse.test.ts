import { attributes, gives, many, set } from "../reference/harness.ts";

const reader = {
  attributes: attributes({ w: 0 }),
  tick: { dt: 1 },
  on_tick: [
    set("w", "SUM(o.v for o in linked('l'))"),
    { if: "self.id == 0 and TNOW == 1", then: [{ remove: "AGENT('Q', 0)" }, { spawn: "Q", init: { v: 7 } }] },
  ],
};
const link_types = [{ name: "l", from: "P", to: "Q", network: { kind: "random", p: 1 } }];
const until = (limit: number) =>
  many({ P: [reader, { count: 2 }], Q: [{ attributes: attributes({ v: 5 }) }, { count: 1, max_count: 2 }] }, limit, {
    link_types,
  });

gives("a tick-start link never reaches the newborn in its far end's slot", until(1), { "P.w": [5, 5] });
gives("a linked agent removed and replaced in one synchronous tick leaves nothing behind", until(2), { "P.w": [0, 0] });
