// Prints the violations of each item on standard input, as `rules.rs` has them.
//
// violations.js CONTRACT

import { readFileSync } from "node:fs";

import type * as Generated from "./example/index.js";

const { readModules, validateChange, validateNew } = (await import(`./${process.argv[2] ?? ""}/index.js`)) as typeof Generated;

for (const line of readFileSync(0, "utf8").trimEnd().split("\n")) {
  const [list, before, isStrict] = JSON.parse(line) as [string, string | null, boolean];
  const old = before === null ? undefined : readModules(before, { open: true, lenient: true });
  const entries = readModules(list, { open: !isStrict, lenient: !isStrict });
  const { violations } = old ? validateChange(old, entries) : validateNew(entries);
  console.log(JSON.stringify(violations.map(({ rule, message }) => [rule, message])));
}
