/** The library: what `import "teem"` gives in Node. */
export * from "./browser.ts";
