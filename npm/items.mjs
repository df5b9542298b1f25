#!/usr/bin/env node
// The `items` command of the npm package. It runs the program in this platform's package.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { URL } from "node:url";

/** @type {NodeJS.Signals[]} */
const FORWARDED = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];

/**
 * Ends with the program's own status for "could not run".
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(2);
}

/** @returns {string} The path of the program. */
function findProgram() {
  const require = createRequire(import.meta.url);
  /** @type {{ name: string, version: string, optionalDependencies: Record<string, string> }} */
  const own = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
  const platform = `${process.platform}-${process.arch}`;
  const name = `${own.name}-${platform}`;
  const source = own.optionalDependencies[name];
  if (source === undefined) {
    const others = Object.keys(own.optionalDependencies).map((other) => other.slice(own.name.length + 1));
    fail(
      `${own.name} has no program for ${platform}, only for ${others.join(", ")}. ` +
        "Build one from the project's source with `cargo install --locked --path item-cli`.",
    );
  }

  const advice = `Install it with \`npm install ${source === own.version ? `${name}@${source}` : source}\`.`;
  /** @type {{ version: string, files: [string] }} */
  let found;
  try {
    found = require(`${name}/package.json`);
  } catch {
    fail(
      `the program is in the package ${name}, which is not installed. npm leaves it out with \`--omit=optional\`, ` +
        `if it cannot download it, and on a Linux without glibc, where it does not run. ${advice}`,
    );
  }
  if (found.version !== own.version) {
    fail(`${own.name} has version ${own.version}, but ${name} has ${found.version}. ${advice}`);
  }
  return require.resolve(`${name}/${found.files[0]}`);
}

const program = findProgram();
// On Windows the console signals both processes, and Node ends its children when it ends.
const forwarded = process.platform === "win32" ? [] : FORWARDED;
for (const signal of forwarded) {
  process.on(signal, () => child.kill(signal));
}
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${program}: ${error.message}`));
child.on("exit", (status, signal) => {
  if (signal === null) {
    process.exit(status);
  }
  // The shell's convention, in case Node ignores this signal.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
