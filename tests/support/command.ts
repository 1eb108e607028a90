import { type ChildProcess, execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { packageFile } from "../../src/node/package.ts";

export const CLI = packageFile("dist/node/cli.js");

/** A folder for one test, in which `teem` resolves to the built package. Objects are written as JSON. */
export function scratch(files: Record<string, unknown> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "teem-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(packageFile(""), join(folder, "node_modules/teem"));
  symlinkSync(CLI, join(folder, "node_modules/.bin/teem"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 1));
  }
  return folder;
}

export interface Finished {
  status: number | string;
  stdout: string;
  stderr: string;
  readonly json: any;
}

export function execute(folder: string, command: string, args: string[], env: Record<string, string> = {}) {
  const { resolve, promise } = deferred<Finished>();
  const path = `${join(folder, "node_modules/.bin")}:${process.env.PATH}`;
  const variables = { ...process.env, PATH: path, XDG_STATE_HOME: join(folder, ".state"), NO_COLOR: "1", ...env };
  const child: ChildProcess = execFile(
    command,
    args,
    { cwd: folder, env: variables, maxBuffer: 2 ** 29 },
    (failure, stdout, stderr) =>
      resolve({
        status: failure ? (failure.code ?? failure.signal ?? 1) : 0,
        stdout,
        stderr,
        get json() {
          return JSON.parse(stdout);
        },
      }),
  );
  onTestFinished(() => void child.kill("SIGKILL"));
  return Object.assign(promise, { child });
}

/** Runs the built command in `folder`. Await it for its outcome; `.child` is its process. */
export const teem = (folder: string, ...args: string[]) => execute(folder, process.execPath, [CLI, ...args]);

function deferred<Value>() {
  let resolve!: (value: Value) => void;
  const promise = new Promise<Value>((settle) => {
    resolve = settle;
  });
  return { resolve, promise };
}
