// The wrapper of an entry in the spellings that the game loads.

import { VERSION_KEY } from "./codec.js";
import { under } from "./finding.js";
import { isObject, type Json, type JsonObject } from "./json.js";
import { historyOf, spelledName } from "./lineage.js";
import { ambiguous, integerIn, spellingsOf } from "./spelling.js";

/** A copy with its keys, name and version in canonical spelling. The rest of its data is as it came. */
export function respelledEntry(entry: Json): Json {
  if (!isObject(entry)) return entry;
  const copy = respelledKey(respelledKey(entry, "StructName"), "Data");
  const [given, data] = [copy.get("StructName"), copy.get("Data")];
  const name = typeof given === "string" ? spelledName(given) : undefined;
  if (name === undefined || !historyOf(name) || !isObject(data)) return copy;

  const stamped = respelledKey(data, VERSION_KEY);
  const version = stamped.has(VERSION_KEY) ? stamped.get(VERSION_KEY) : "1";
  if (typeof version === "string") stamped.set(VERSION_KEY, integerIn(version) ?? version);
  return copy.set("StructName", name).set("Data", stamped);
}

function respelledKey(object: JsonObject, key: string): JsonObject {
  const [first, second] = spellingsOf(object, key);
  under(key, () => {
    if (first !== undefined && second !== undefined) throw ambiguous(first, second);
  });
  return new Map(Array.from(object, ([spelled, value]) => [spelled === first ? key : spelled, value]));
}
