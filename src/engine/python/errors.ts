import { Fault } from "../../problems/fault.ts";

type Exception =
  | "AssertionError"
  | "AttributeError"
  | "IndexError"
  | "KeyError"
  | "MemoryError"
  | "OverflowError"
  | "RecursionError"
  | "RuntimeError"
  | "TypeError"
  | "UnboundLocalError"
  | "ValueError"
  | "ZeroDivisionError";

export function raise(exception: Exception, message: string, hint = ""): never {
  throw new Fault(`${exception}: ${message}`, hint);
}
