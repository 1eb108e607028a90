/** The bundle of worker/main.ts, as text. See build.ts. */
declare module "teem:worker" {
  const source: string;
  export default source;
}

declare module "*.css";
