/** Errors start with `E_`, warnings with `W_`. */
export type Code = `E_${string}` | `W_${string}`;
