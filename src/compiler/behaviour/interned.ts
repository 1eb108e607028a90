/** The copy of a string that V8 uses for property keys and literals, and so compares by its address alone. */
export function interned(text: string): string {
  return Object.keys({ [text]: true })[0];
}
