// Brings a value as near as it can come to a shape.

import { scale } from "./functions.js";
import { isObject, type Json, print } from "./json.js";
import { JsonNumber } from "./number.js";
import { parse } from "./parse.js";
import type { Layout, Shape } from "./shape.js";
import { childShape } from "./tree.js";

/** A copy of canonical data, with each value as Unreal's converter changes it when it loads and saves it. */
export function roundAsUnreal(layout: Layout, given: Shape | undefined, json: Json): Json {
  if (!given) return json;
  const empty = (of: Shape): Json => {
    const { kind } = layout.resolve(of, []);
    return kind === "list" || kind === "set" ? [] : kind === "map" ? new Map() : null;
  };
  const shape = layout.resolve(given, json);
  if (Array.isArray(json)) return json.map((element, index) => roundAsUnreal(layout, childShape(shape, index), element));
  if (isObject(json)) {
    const members = Array.from(json, ([key, member]) => [key, roundAsUnreal(layout, childShape(shape, key), member)] as const);
    const absent = shape.kind === "struct" ? shape.fields.filter((field) => !json.has(field.key) && empty(field.shape)) : [];
    return new Map([...members, ...absent.map((field) => [field.key, empty(field.shape)] as const)]);
  }
  if (typeof json === "string" && shape.kind === "instant") return json.replace(/\.\d+Z$/, "Z");
  if (typeof json === "string" && shape.kind === "string" && shape.isTimespan) return `${json.slice(0, -2)}00`;
  // A double is printed with 17 digits.
  if (json instanceof JsonNumber && shape.kind === "bigint") return new JsonNumber(Number(json.text).toExponential(16));
  return json ?? empty(given);
}

/** A copy without the keys that the shape does not have, and with each number at the nearest that it allows. */
export function narrow(layout: Layout, given: Shape | undefined, json: Json): Json {
  if (!given) return parse(print(json));
  const shape = layout.resolve(given, json);
  if (Array.isArray(json)) return json.map((element, index) => narrow(layout, childShape(shape, index), element));
  if (!isObject(json)) return json instanceof JsonNumber ? (nearest(shape, json) ?? json) : json;
  const known = [...json].filter(([key]) => shape.kind !== "struct" || childShape(shape, key));
  return new Map(known.map(([key, member]) => [key, narrow(layout, childShape(shape, key), member)]));
}

function nearest(shape: Shape, number: JsonNumber): Json | undefined {
  if (shape.kind === "single" || shape.kind === "double") {
    const value = Number(number.text);
    return value < Number(shape.min) ? new JsonNumber(shape.min) : value > Number(shape.max) ? new JsonNumber(shape.max) : number;
  }
  // A number that stands for a variant has no neighbour.
  if ((shape.kind !== "integer" && shape.kind !== "bigint" && shape.kind !== "decimal") || shape.isEnum) return undefined;
  const [min, max, step] = [BigInt(shape.min), BigInt(shape.max), BigInt(shape.step ?? 1)];
  const steps = scale(number, { by: shape.kind === "decimal" ? "1000000" : "1", per: String(step), round: "nearest" });
  if (!(steps instanceof JsonNumber)) return undefined;
  const [first, last, value] = [min + ((step - (min % step)) % step), max - (((max % step) + step) % step), BigInt(steps.text) * step];
  const count = new JsonNumber(String(value < first ? first : value > last ? last : value));
  return shape.kind === "decimal" ? scale(count, { by: "1", per: "1000000", round: null }) : count;
}
