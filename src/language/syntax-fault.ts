import type { Code } from "../problems/codes.ts";
import { Fault } from "../problems/fault.ts";

/** Text that does not parse. `offset` is where the trouble starts. */
export class SyntaxFault extends Fault {
  readonly offset: number;

  constructor(offset: number, message: string, hint = "", code: Code = "E_EXPRESSION") {
    super(message, hint, code);
    this.offset = offset;
  }
}
