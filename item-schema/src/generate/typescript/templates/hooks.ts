// The functions that a program gives the hooks of migrations.

import { contract } from "./contract.js";
import { encodeMembers } from "./encode.js";
import { quote, Refusal } from "./finding.js";
import { isObject, type Json, type JsonObject, RawJson } from "./json.js";
import { JsonNumber } from "./number.js";
import { MAX_DEPTH, parse, tooDeep } from "./parse.js";
import type { ModuleData } from "./types.js";

/** Takes an entry's data as `JSON.parse` would give it, and gives the new data. A number that a double would round is a {@link RawJson}. */
type Hook = (data: Record<string, unknown>) => Record<string, unknown>;

const registered = new Map<string, Hook>();

/**
 * Gives a `hook` step of a module's migrations, or the hook's `down`, its function. If that throws, the entry stays as it is.
 *
 * @throws If the module has no such hook, or it has a function already.
 */
export function registerHook(module: keyof ModuleData, name: string, hook: Hook): void {
  const [owner, names]: [string, readonly string[]] = [module, contract.get(module)?.hooks ?? []];
  if (!names.includes(name)) throw new RangeError(`${owner} has no hook ${quote(name)}; it has: ${names.join(", ") || "none"}`);
  if (registered.has(`${owner} ${name}`)) throw new RangeError(`the hook ${quote(name)} of ${owner} has a function already`);
  registered.set(`${owner} ${name}`, hook);
}

/** Runs a hook on a module's data, in place. `goal` says in a message what it was for. */
export function runHook(module: string, name: string, data: JsonObject, goal: string): void {
  const hook = registered.get(`${module} ${name}`);
  if (!hook) throw new Refusal("hook", `only the game can run ${quote(name)}, for ${goal}, unless registerHook gives it a function`);
  let result: JsonObject;
  try {
    result = encodeMembers(hook(plain(data) as Record<string, unknown>), (_, member) => jsonOf(member, 1));
  } catch (error) {
    throw new Refusal("hook", `${quote(name)} has failed: ${error instanceof Error ? error.message : String(error)}`);
  }
  data.clear();
  for (const [key, value] of result) data.set(key, value);
}

function plain(json: Json): unknown {
  if (Array.isArray(json)) return json.map(plain);
  if (isObject(json)) return Object.fromEntries(Array.from(json, ([key, member]) => [key, plain(member)]));
  if (!(json instanceof JsonNumber)) return json;
  const number = Number(json.text);
  return Number.isFinite(number) && new JsonNumber(String(number)).canonical() === json.canonical() ? number : new RawJson(json.text);
}

function jsonOf(value: unknown, depth: number): Json | undefined {
  if (depth > MAX_DEPTH) throw tooDeep();
  if (value === undefined || value === null || typeof value === "boolean" || typeof value === "string") return value;
  if (typeof value === "bigint" || (typeof value === "number" && Number.isFinite(value))) return new JsonNumber(String(value));
  if (typeof value === "number") throw new Refusal("value", `JSON cannot hold ${String(value)}`);
  if (value instanceof RawJson) return parse(value.text);
  if (Array.isArray(value)) return Array.from(value, (element) => jsonOf(element, depth + 1) ?? null);
  return encodeMembers(value, (_, member) => jsonOf(member, depth + 1));
}
