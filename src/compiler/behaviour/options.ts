/** Line and column count from 1. */
export interface SourcePosition {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface UserModule {
  readonly exports: Readonly<Record<string, unknown>>;
  /** The innermost place in the user's own files that an error passed through. */
  locate(error: unknown): SourcePosition | undefined;
}

/** Where a model's code comes from, and whether it may run. Nothing in a model can set these. */
export interface CodeOptions {
  /** Consent to the code that the model brings: to its `python` and its `module`, or to its Python alone. */
  readonly allowCode?: boolean | "python";
  /** Functions for `{"call": name}`. They are the caller's own, so they need no consent, and they hide a module's. */
  readonly code?: Readonly<Record<string, (agent: never, api: never) => void>>;
  /** Imports a type's `module`. Called only with consent; absent where there are no files. */
  readonly importModule?: (file: string) => Promise<UserModule>;
  /** Called before any code runs, so that the host can tune its JavaScript engine for it. */
  readonly prepareForCode?: () => void;
}

/** The module that exported a function, for one that reaches the compiler through `code`. */
export const exporters = new WeakMap<object, UserModule>();
