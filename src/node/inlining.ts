const FLAG = "--max-inlined-bytecode-size";

/**
 * A user's rule is a chain of small calls, which V8's usual budget for inlining covers only in part. With the whole rule
 * inlined it runs two to three times as fast. This changes no result, but it does hold for the whole process, so it is
 * done only for a model with code, and never against the user's own flags.
 */
export function widenInlining(): void {
  if (process.execArgv.some((argument) => argument.replaceAll("_", "-").startsWith(FLAG))) return;
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString(`${FLAG}-cumulative=4000`);
  setFlagsFromString(`${FLAG}-absolute=12000`);
}
