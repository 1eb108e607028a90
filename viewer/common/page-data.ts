/** The text that Teem put into the page beside its script. See src/node/page.ts. */
export function pageData(): string {
  return document.getElementById("data")?.textContent ?? "";
}

export function bytesOfBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  return new Uint8Array(characters.length).map((_, at) => characters.charCodeAt(at));
}
