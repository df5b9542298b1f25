// Reads an exchange of `tests/conformance/src/clients.rs` from each line of standard input, and prints the answer.
//
// exchange.js CONTRACT

import { readFileSync } from "node:fs";

import type * as Generated from "./example/index.js";

const { mergeModules, readModules, serveModules, writeModules } = (await import(`./${process.argv[2] ?? ""}/index.js`)) as typeof Generated;

for (const line of readFileSync(0, "utf8").split("\n")) {
  const { client, stored, sent, incoming } = JSON.parse(line) as { client: string; stored: string; sent: string | null; incoming: string | null };
  const list = readModules(stored, { open: true, lenient: true });
  const served = serveModules(list, client);
  const { entries, isChanged, findings } = mergeModules(list, incoming ?? sent ?? served, { client, sent: sent ?? served });
  const described = findings.map(({ module, rule, path }) => `${module ?? ""} ${rule}${path && ` at ${path}`}`);
  console.log(JSON.stringify({ served, merged: writeModules(entries), isChanged, findings: described }));
}
