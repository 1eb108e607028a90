/** Entity types are kept in upper case. */
export const entityTypeNamed = (name: string) => name.toUpperCase() || "DEFAULT";
