// Runs the plan of a migration as the game does.

import { nanosecondsOf } from "./conversions.js";
import { Refusal, under } from "./finding.js";
import { convert, scale } from "./functions.js";
import { runHook } from "./hooks.js";
import { canonical, isObject, type Json, type JsonObject } from "./json.js";
import { newestName, partKey } from "./lineage.js";
import { JsonNumber } from "./number.js";
import { parse } from "./parse.js";
import type { History, Key, Matching, Operation, PathPattern } from "./shape.js";
import { ambiguous, equalIgnoringCase, integerIn, spellsKey, spellsVariant } from "./spelling.js";

/** Brings `data` from `version` to the newest, in place. After a refusal it may be partly changed. */
export function migrate(history: History, version: number, data: JsonObject): void {
  for (let to = version + 1; to <= history.newest; to++) {
    const operations = history.migrations[to];
    if (!operations) {
      throw new Refusal("migration", `the contract has no migration to version ${String(to)}`);
    }
    run(operations, data, history.name, `version ${String(to)}`);
  }
}

/** Runs operations on the data of `module`, in place. `goal` says in a message what they were for. */
export function run(operations: readonly Operation[], data: JsonObject, module: string, goal = "this"): void {
  for (const operation of operations) {
    visit(data, operation.at, operation.op === "call" ? callOf(operation, module, goal) : workOf(operation));
  }
}

export function hasHookAfter(history: History, version: number): boolean {
  return Object.entries(history.migrations).some(([to, operations]) => Number(to) > version && operations?.some(({ op }) => op === "call"));
}

/** Refuses data that mixes versions, by having a key that only another version has. */
export function refuseStrayKeys(history: History, version: number, data: JsonObject): void {
  const search = (json: Json, [segment, ...rest]: PathPattern): void => {
    if (segment === undefined) throw new Refusal("mixed-versions", "is a key that only another version has");
    for (const [key, child] of (segment === null ? Array.isArray(json) : isObject(json)) ? (json as Json[] | JsonObject).entries() : []) {
      const isEach = segment === null || (typeof segment === "object" && "each" in segment);
      if (isEach || (typeof segment === "string" ? spellsKey : spellsVariant)(String(key), nameOf(segment))) {
        under(key, () => {
          search(child, rest);
        });
      }
    }
  };
  for (const path of history.strayKeys?.[version] ?? []) search(data, path);
}

function callOf({ at, name }: Extract<Operation, { op: "call" }>, module: string, goal: string): Work {
  const part = at[at.length - 1]?.slice(partKey("").length);
  return (json) => {
    if (json !== null) runHook(part === undefined ? module : (newestName(part) ?? part), name, objectOf(json), goal);
    return json;
  };
}

/** Gives the replacement for a value. */
type Work = (json: Json) => Json;

function workOf(operation: Exclude<Operation, { op: "call" }>): Work {
  switch (operation.op) {
    case "move":
      return (json) => {
        const value = take(json, operation.from);
        return value === undefined || operation.to === null ? json : put(json, operation.to, value);
      };
    case "fill":
      return (json) => {
        if (!isSkipped(json, operation.key) && find(objectOf(json), operation.key) === undefined) {
          objectOf(json).set(nameOf(operation.key), parse(operation.value));
        }
        return json;
      };
    case "replace": {
      const [old, replacement] = [parse(operation.old), parse(operation.new)];
      return (json) => (matches(operation.matching, json, old, operation.syntax) ? replacement : json);
    }
    case "scale":
      return (json) => orElse(scale(json, operation), null);
    case "convert":
      return (json) => orElse(convert(json, operation), operation.otherwise);
  }
}

function orElse(result: Json | undefined, otherwise: string | null): Json {
  if (result !== undefined) return result;
  if (otherwise === null) throw new Refusal("migration", "a step has no result for this value");
  return parse(otherwise);
}

/** Does the work on each value at the end of the path. A null or missing value on it is skipped. */
function visit(json: Json, [segment, ...rest]: PathPattern, work: Work): Json {
  if (segment === undefined) return work(json);
  if (json === null) return json;
  if (segment === null) {
    if (!Array.isArray(json)) throw new Refusal("migration", "a step needs a list here");
    return json.map((element, index) => under(index, () => visit(element, rest, work)));
  }
  if (typeof segment === "object" && "each" in segment) {
    const members = Array.from(objectOf(json), ([key, member]) => [key, under(key, () => visit(member, rest, work))] as const);
    return new Map(members);
  }
  if (isSkipped(json, segment)) return json;
  const object = objectOf(json);
  const key = find(object, segment);
  if (key === undefined) return json;
  const visited = under(nameOf(segment), () => visit(object.get(key) ?? null, rest, work));
  return object.set(key, visited);
}

function take(json: Json, [segment, ...rest]: readonly Key[]): Json | undefined {
  if (segment === undefined || isSkipped(json, segment)) return undefined;
  const object = objectOf(json);
  const key = find(object, segment);
  if (key === undefined) return undefined;
  const value = object.get(key) ?? null;
  if (rest.length > 0) return under(nameOf(segment), () => take(value, rest));
  object.delete(key);
  return value;
}

/** Stores the value at the keys, and makes an object wherever the path is missing or `null`. */
function put(target: Json, [segment, ...rest]: readonly Key[], value: Json): Json {
  if (segment === undefined) return value;
  const object = objectOf(target ?? new Map());
  const key = find(object, segment);
  return under(nameOf(segment), () => {
    if (key === undefined) return object.set(nameOf(segment), put(null, rest, value));
    if (rest.length === 0) throw new Refusal("migration", "a step needs this key to be free");
    return object.set(key, put(object.get(key) ?? null, rest, value));
  });
}

/** Whether there is nothing to search for the key: `null`, or a variant without data, which is a string. */
function isSkipped(json: Json, key: Key): boolean {
  return json === null || (typeof key !== "string" && typeof json === "string");
}

function objectOf(json: Json): JsonObject {
  if (!isObject(json)) throw new Refusal("migration", "a step needs an object here");
  return json;
}

function nameOf(key: Key): string {
  return typeof key === "string" ? key : key.variant;
}

/** How the object spells a key, if it has it. */
function find(object: JsonObject, key: Key): string | undefined {
  const spells = typeof key === "string" ? spellsKey : spellsVariant;
  const [first, second] = [...object.keys()].filter((spelled) => spells(spelled, nameOf(key)));
  if (first !== undefined && second !== undefined) throw ambiguous(first, second);
  return first;
}

function matches(matching: Matching, json: Json, old: Json, syntax: readonly string[] = []): boolean {
  if (typeof json === "string" && typeof old === "string") {
    if (matching === "tag") return equalIgnoringCase(json, old);
    if (matching === "variant") return spellsVariant(json, old);
    if (matching === "time") return nanosecondsOf(json, syntax) === nanosecondsOf(old, syntax);
  }
  if (json instanceof JsonNumber && old instanceof JsonNumber) {
    if (matching === "f32") return Math.fround(json.toSingle()) === Math.fround(old.toSingle());
    if (matching === "f64") return Number(json.text) === Number(old.text);
  }
  if (matching === "integer" && typeof json === "string" && old instanceof JsonNumber) {
    return integerIn(json)?.canonical() === old.canonical();
  }
  return canonical(json) === canonical(old);
}
