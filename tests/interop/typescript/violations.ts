// Prints the violations of each item on standard input, as `rules.rs` has them.
//
// violations.js CONTRACT

import { readFileSync } from "node:fs";

import type * as Generated from "./example/index.js";

const { readModules, validateChange, validateNew } = (await import(`./${process.argv[2] ?? ""}/index.js`)) as typeof Generated;

for (const line of readFileSync(0, "utf8").trimEnd().split("\n")) {
  const [list, before, isStrict, given] = JSON.parse(line) as [string, string | null, boolean, string | null];
  const trade = given === null ? undefined : tradeOf(given);
  const old = before === null ? undefined : readModules(before, { open: true, lenient: true });
  const entries = readModules(list, { open: !isStrict, lenient: !isStrict });
  const { violations } = old ? validateChange(old, entries, trade) : validateNew(entries, trade);
  console.log(JSON.stringify(violations.map(({ rule, message }) => [rule, message])));
}

function tradeOf(given: string): Parameters<typeof validateNew>[1] {
  // `JSON.parse` would round a large count.
  const values = JSON.parse(given.replace(/"count":(-?\d+)/, '"count":"$1"')) as { count: string; now: string };
  return { ...values, on: "trade", count: BigInt(values.count), now: new Date(values.now) } as never;
}
