import { readdirSync, readFileSync } from "node:fs";

/** The licences of the packages that a bundle's inputs come from, each text once. */
export function licencesOf(inputs: readonly string[]): string {
  const folders = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const namesByText = new Map<string, string[]>();
  for (const folder of folders) {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const text = files.map((file) => readFileSync(`${folder}/${file}`, "utf8").trim()).join("\n\n") || license;
    namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
  }
  return [...namesByText].map(([text, names]) => `== ${names.join(", ")} ==\n\n${text}\n\n`).join("");
}
