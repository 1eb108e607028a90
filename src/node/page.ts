/** A page as one file: its style, script and data are inside it, and it may load nothing from elsewhere. */
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { html, raw } from "hono/html";
import { packageFile } from "./package.ts";

export const GENERATOR = '<meta name="generator" content="Teem">';

const POLICIES = {
  // The engine compiles models with `new Function`, in a worker made from a blob.
  app: "'unsafe-eval' blob:; worker-src blob:; connect-src 'self'",
  report: "",
};

const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><circle cx="6" cy="17" r="5" fill="#0072b2"/><circle cx="12" cy="6" r="4.5" fill="#e69f00"/><circle cx="19" cy="16" r="4" fill="#009e73"/></svg>',
)}`;

export async function renderPage(bundle: keyof typeof POLICIES, title: string, data: unknown): Promise<string> {
  const read = (extension: string) => readFile(packageFile(`dist/viewer/${bundle}.${extension}`), "utf8");
  const [script, style] = await Promise.all([read("js"), read("css")]);
  const hash = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; base-uri 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}' ${POLICIES[bundle]}`;
  // With no "<" in it, no text of the model's can end the element.
  const json = JSON.stringify(data).replaceAll("<", "\\u003c");
  return String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
${raw(GENERATOR)}
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Teem</title>
<link rel="icon" href="${ICON}">
<style>${raw(style)}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script id="data" type="application/json">${raw(json)}</script>
<script>${raw(script)}</script>
</body>
</html>
`);
}
