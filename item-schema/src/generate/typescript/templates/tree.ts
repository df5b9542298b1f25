// Walks JSON together with its shape. The JSON is valid, and its keys and names are in canonical spelling.

import { isObject, type Json, print } from "./json.js";
import { JsonNumber } from "./number.js";
import { compare } from "./rule-value.js";
import type { Layout, Shape } from "./shape.js";
import { fold } from "./spelling.js";
import { canonicalDuration, parseInstant, printInstant } from "./time.js";

/** The shape of what a value of a resolved shape has at one key or index. An unknown key has none. */
export function childShape(shape: Shape, segment: string | number): Shape | undefined {
  switch (shape.kind) {
    case "struct":
      return shape.fields.find(({ key }) => key === segment)?.shape;
    case "enum":
      return shape.variants.find(({ name }) => name === segment)?.data;
    case "tuple":
      return shape.of[Number(segment)];
    case "list":
    case "set":
    case "map":
      return shape.of;
    default:
      return undefined;
  }
}

/** A copy as the game would write it: each number and time in its one spelling, and each set sorted if that is wanted. */
export function asWritten(layout: Layout, given: Shape | undefined, json: Json, sorts = true): Json {
  if (!given) return json;
  const shape = layout.resolve(given, json);
  if (Array.isArray(json)) {
    const list = json.map((element, index) => asWritten(layout, childShape(shape, index), element, sorts));
    if (shape.kind !== "set" || !sorts) return list;
    const keyed = list.map((element) => ({ element, key: sortKey(layout.resolve(shape.of, null), element) }));
    keyed.sort(({ key: a }, { key: b }) => (typeof a === "number" || typeof b === "number" ? Number(a) - Number(b) : compare(a, b)));
    return keyed.map(({ element }) => element);
  }
  if (isObject(json)) {
    const name = (key: string): string => (shape.kind === "map" && layout.resolve(shape.key, key).kind === "uuid" ? fold(key) : key);
    return new Map(Array.from(json, ([key, member]) => [name(key), asWritten(layout, childShape(shape, key), member, sorts)]));
  }
  if (json instanceof JsonNumber) {
    if (shape.kind === "single") return json.asShortestSingle();
    const isRounded = (shape.kind === "double" || shape.kind === "decimal") && !Object.is(Number(json.text), -0);
    return isRounded ? new JsonNumber(String(Number(json.text))) : json;
  }
  if (typeof json !== "string") return json;
  if (shape.kind === "instant") return printInstant(parseInstant(json));
  return shape.kind === "duration" ? canonicalDuration(json) : shape.kind === "uuid" ? fold(json) : json;
}

function sortKey(shape: Shape, json: Json): number | bigint | string {
  if (json instanceof JsonNumber && shape.kind !== "option" && shape.kind !== "foreign") {
    return shape.kind === "bigint" ? (json.toInteger() ?? 0n) : Number(json.text);
  }
  const tag = isObject(json) && json.size === 1 ? json.get("tagName") : shape.kind === "tag" ? json : undefined;
  if (typeof tag === "string") return fold(tag);
  if (typeof json !== "string" || shape.kind === "option") return print(json);
  return shape.kind === "string" && shape.isInteger ? BigInt(json) : json;
}
