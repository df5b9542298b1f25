import { JsonNumber } from "./number.js";

/** JSON that loses nothing: numbers keep their text, and no key is special. */
export type Json = null | boolean | string | JsonNumber | Json[] | JsonObject;
export type JsonObject = Map<string, Json>;

/**
 * JSON that is kept as text: a value that the contract describes by a schema alone, or that of a
 * key which the contract does not know.
 */
export class RawJson {
  readonly text: string;
  // Makes the type nominal, so that no other object with a `text` passes for one.
  declare private readonly brand: never;

  constructor(text: string) {
    this.text = text;
  }
}

export function isObject(json: Json | undefined): json is JsonObject {
  return json instanceof Map;
}

export function print(json: Json): string {
  if (json instanceof JsonNumber) return json.text;
  if (Array.isArray(json)) return `[${json.map(print).join(",")}]`;
  if (isObject(json)) return `{${members(json, print).join(",")}}`;
  return JSON.stringify(json);
}

/** A text that is equal for equal values, however their numbers are spelled and their keys ordered. */
export function canonical(json: Json): string {
  if (json instanceof JsonNumber) return json.canonical();
  if (Array.isArray(json)) return `[${json.map(canonical).join(",")}]`;
  if (isObject(json)) return `{${members(json, canonical).sort().join(",")}}`;
  return JSON.stringify(json);
}

/** The deepest nesting of arrays and objects. */
export function depthOf(json: Json): number {
  if (!Array.isArray(json) && !isObject(json)) return 0;
  let deepest = 0;
  for (const child of json.values()) deepest = Math.max(deepest, depthOf(child));
  return deepest + 1;
}

function members(object: JsonObject, text: (json: Json) => string): string[] {
  return Array.from(object, ([key, value]) => `${JSON.stringify(key)}:${text(value)}`);
}
