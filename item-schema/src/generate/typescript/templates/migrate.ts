// Runs declared steps as the game does.

import { quote, Refusal, under } from "./finding.js";
import { canonical, isObject, type Json, type JsonObject } from "./json.js";
import { JsonNumber } from "./number.js";
import { parse } from "./parse.js";
import type { History, Matching, Route, Step } from "./shape.js";
import { ambiguous, equalIgnoringCase, integerIn, spellingsOf, spellsVariant } from "./spelling.js";

/** Brings `data` from `version` to the newest, in place. After a refusal it is half done. */
export function migrate(history: History, version: number, data: JsonObject): void {
  for (let to = version + 1; to <= history.newest; to++) {
    const steps = history.migrations[to];
    if (!steps) {
      throw new Refusal("migration", `the contract has no migration to version ${String(to)}`);
    }
    for (const step of steps) {
      if (step.op === "hook") {
        const message = `only the game can run ${quote(step.name)}, for version ${String(to)}`;
        throw new Refusal("hook", message);
      }
      visit(data, step.at, workOf(step));
    }
  }
}

/** Gives what is to stand in the place of a value. */
type Work = (json: Json) => Json;

function workOf(step: Exclude<Step, { op: "hook" }>): Work {
  switch (step.op) {
    case "rename":
      return (json) => {
        const value = take(json, step.from);
        return value === undefined ? json : put(json, step.to, value);
      };
    case "add":
      return (json) => {
        if (json !== null && find(objectOf(json), step.key) === undefined) {
          objectOf(json).set(step.key, parse(step.value));
        }
        return json;
      };
    case "replace": {
      const [old, replacement] = [parse(step.old), parse(step.new)];
      return (json) => (matches(step.matching, json, old) ? replacement : json);
    }
    case "remove":
      return (json) => {
        take(json, step.keys);
        return json;
      };
  }
}

/** Does the work on each value at the end of the route. A way through nothing leads nowhere. */
function visit(json: Json, [turn, ...rest]: Route, work: Work): Json {
  if (turn === undefined) return work(json);
  if (json === null) return json;
  if (turn === null) {
    if (!Array.isArray(json)) throw new Refusal("migration", "a step needs a list here");
    return json.map((element, index) => under(index, () => visit(element, rest, work)));
  }
  const object = objectOf(json);
  const key = find(object, turn);
  if (key === undefined) return json;
  const visited = under(turn, () => visit(object.get(key) ?? null, rest, work));
  return object.set(key, visited);
}

function take(json: Json, [turn, ...rest]: readonly string[]): Json | undefined {
  if (json === null || turn === undefined) return undefined;
  const object = objectOf(json);
  const key = find(object, turn);
  if (key === undefined) return undefined;
  const value = object.get(key) ?? null;
  if (rest.length > 0) return under(turn, () => take(value, rest));
  object.delete(key);
  return value;
}

/** Makes the objects on the way, also in place of `null`. */
function put(target: Json, [turn, ...rest]: readonly string[], value: Json): Json {
  if (turn === undefined) return value;
  const object = objectOf(target ?? new Map());
  const key = find(object, turn);
  return under(turn, () => {
    if (key === undefined) return object.set(turn, put(null, rest, value));
    if (rest.length === 0) throw new Refusal("migration", "a step needs this key to be free");
    return object.set(key, put(object.get(key) ?? null, rest, value));
  });
}

function objectOf(json: Json): JsonObject {
  if (!isObject(json)) throw new Refusal("migration", "a step needs an object here");
  return json;
}

/** Finds a key in any spelling that loads. The only key of an object may be a variant's name. */
function find(object: JsonObject, key: string): string | undefined {
  if (object.size === 1) return [...object.keys()].find((only) => spellsVariant(only, key));
  const [first, second] = spellingsOf(object, key);
  if (first !== undefined && second !== undefined) throw ambiguous(first, second);
  return first;
}

function matches(matching: Matching, json: Json, old: Json): boolean {
  if (typeof json === "string" && typeof old === "string") {
    if (matching === "tag") return equalIgnoringCase(json, old);
    if (matching === "variant") return spellsVariant(json, old);
  }
  if (matching === "integer" && typeof json === "string" && old instanceof JsonNumber) {
    return integerIn(json)?.canonical() === old.canonical();
  }
  return canonical(json) === canonical(old);
}
