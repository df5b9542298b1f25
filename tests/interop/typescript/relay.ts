// Reads a list from each line of standard input, and prints what became of it.
//
// relay.js CONTRACT Strict|Open|Lenient|Open,Lenient text|hex

import { readFileSync } from "node:fs";

import type * as Generated from "./example/index.js";

const [contract = "", mode = "", form] = process.argv.slice(2);
const { ModuleError, readModules, writeModules } = (await import(
  `./${contract}/index.js`
)) as typeof Generated;

function relay(list: string | Uint8Array): object {
  let entries: Generated.ModuleEntry[];
  try {
    entries = readModules(list, { open: mode.includes("Open"), lenient: mode.includes("Lenient") });
  } catch (error) {
    if (!(error instanceof ModuleError)) throw error;
    return { entries: [], written: null, refusal: error.finding.rule };
  }
  const stays: string[] = [];
  return {
    entries: entries.map((entry) =>
      entry.status === "read" ? { status: "read" } : { status: entry.status, ...entry.finding },
    ),
    written: writeModules(entries, ({ name }) => stays.push(name)),
    stays,
  };
}

for (const line of readFileSync(0, "utf8").split("\n")) {
  console.log(JSON.stringify(relay(form === "hex" ? Buffer.from(line, "hex") : line)));
}
