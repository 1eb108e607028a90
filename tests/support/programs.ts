import { execFileSync, spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { join } from "node:path";

const find = (command: string) =>
  spawnSync("sh", ["-c", 'command -v "$0"', command], { encoding: "utf8" }).stdout.trim();

/** The path of a program that a test needs. One that is missing is installed from Debian, or the test fails. */
export function program(command: string, debianPackage = command): string {
  if (!find(command)) {
    if (!find("apt-get")) throw new Error(`The tests need "${command}" on the PATH. Install it, and run them again.`);
    // Test files run side by side, and apt serves one at a time.
    const install = ["flock", join(tmpdir(), "teem-apt.lock"), "sh", "-c"];
    const script =
      'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$0"';
    const [first, ...rest] = [...(process.getuid?.() === 0 ? [] : ["sudo"]), ...install, script, debianPackage];
    execFileSync(first, rest, { stdio: ["inherit", "ignore", "inherit"] });
  }
  return find(command);
}
