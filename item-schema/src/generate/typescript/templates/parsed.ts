// Reads a list that a database driver has already parsed.

import { encodeMembers } from "./encode.js";
import { orThrow, Refusal, under } from "./finding.js";
import { type Json, print } from "./json.js";
import { JsonNumber } from "./number.js";
import { MAX_DEPTH, tooDeep } from "./parse.js";
import { type ModuleEntry, readModules, type ReadOptions } from "./read.js";

/**
 * As {@link readModules}, for a value that has been through `JSON.parse`. `null` has no modules.
 *
 * @throws {@link ModuleError} Also if a number is past 2^53, and so may have been rounded. Read such a list from its text.
 */
export function readParsedModules(value: unknown, options: ReadOptions = {}): ModuleEntry[] {
  return readModules(value === null ? null : orThrow(() => print(jsonOf(value, 0))), options);
}

function jsonOf(value: unknown, depth: number): Json {
  if (depth > MAX_DEPTH) throw tooDeep();
  if (value === null || typeof value === "boolean" || typeof value === "string") return value;
  if (typeof value === "bigint") return new JsonNumber(String(value));
  if (typeof value === "number") {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return new JsonNumber(Object.is(value, -0) ? "-0.0" : String(value));
    throw new Refusal("value", `${String(value)} may have been rounded when it was parsed; read the list from its text`);
  }
  if (Array.isArray(value)) return Array.from(value, (element, index) => under(index, () => jsonOf(element, depth + 1)));
  return encodeMembers(value, (_, member) => jsonOf(member, depth + 1));
}
