// From a typed value to JSON. It trusts no type, since a cast can put anything anywhere.

import { unknownKey } from "./decode.js";
import { Refusal, under } from "./finding.js";
import { type Json, type JsonObject, RawJson } from "./json.js";
import { JsonNumber } from "./number.js";
import { MAX_DEPTH, parse, tooDeep } from "./parse.js";
import type { Layout, Shape } from "./shape.js";
import { equalIgnoringCase } from "./spelling.js";
import { printInstant } from "./time.js";

/** Encodes a value. `depth` stops a value that contains itself. Bounds and patterns are left to the schema. */
export function encode(layout: Layout, given: Shape, value: unknown, depth: number): Json {
  if (depth > MAX_DEPTH) throw tooDeep();
  const inner = (shape: Shape, child: unknown): Json => encode(layout, shape, child, depth + 1);
  const shape = layout.resolve(given, value);
  switch (shape.kind) {
    case "named":
    case "option":
      return null;
    case "boolean":
      if (typeof value !== "boolean") throw mustBe("a boolean");
      return value;
    case "string":
    case "tag":
    case "uuid":
    case "duration":
      if (typeof value !== "string") throw mustBe("a string");
      return value;
    case "instant":
      if (!(value instanceof Date) || Number.isNaN(value.getTime())) throw mustBe("a valid Date");
      return printInstant(value);
    case "tuple":
      if (!Array.isArray(value) || value.length !== shape.of.length) throw mustBe(`an array of ${String(shape.of.length)} elements`);
      return shape.of.map((own, index) => under(index, () => inner(own, value[index])));
    case "union":
      throw new Refusal("value", `must be one of ${shape.variants.map(({ name }) => JSON.stringify(name)).join(", ")}`, [shape.tag]);
    case "bigint":
      if (typeof value !== "bigint") throw mustBe("a bigint");
      return new JsonNumber(String(value));
    case "integer":
    case "single":
    case "double":
    case "decimal": {
      if (typeof value !== "number" || !Number.isFinite(value)) throw mustBe("a finite number");
      const isFloat = shape.kind === "single" || shape.kind === "double";
      return new JsonNumber(isFloat && Object.is(value, -0) ? "-0.0" : String(value));
    }
    case "foreign":
      if (!(value instanceof RawJson)) throw mustBe("a RawJson");
      return parse(value.text);
    case "list":
    case "set":
      if (!Array.isArray(value)) throw mustBe("an array");
      // Unlike `map`, this visits the holes of a sparse array.
      return Array.from(value, (element, index) => under(index, () => inner(shape.of, element)));
    case "map":
      return encodeMembers(value, (_, member) => inner(shape.of, member));
    case "struct": {
      const keys = shape.fields.map(({ key }) => key);
      const json = encodeMembers(value, (key, member) => {
        const field = shape.fields[keys.indexOf(key)];
        if (field?.optional && member === undefined) return undefined;
        return field ? inner(field.shape, member) : encodeUnknown(key, member, keys);
      });
      const missing = shape.fields.find(({ key, optional }) => !optional && !json.has(key))?.key;
      if (missing !== undefined) throw new Refusal("missing-key", "is missing", [missing]);
      return json;
    }
    case "enum":
      if (typeof value === "string") return value;
      return encodeMembers(value, (key, member) => {
        const data = shape.variants.find(({ name }) => name === key)?.data;
        if (!data) throw new Refusal("value", "is not a variant with data");
        return inner(data, member);
      });
  }
}

/** A member for which `encodeMember` gives `undefined` is left out. */
export function encodeMembers(
  value: unknown,
  encodeMember: (key: string, member: unknown) => Json | undefined,
): JsonObject {
  // A `Map` or a `Date` has no keys, and would be written as `{}`.
  if (Object.prototype.toString.call(value) !== "[object Object]" || value instanceof RawJson) {
    throw mustBe("a plain object");
  }
  const json: JsonObject = new Map();
  for (const [key, member] of Object.entries(value as Record<string, unknown>)) {
    const encoded = under(key, () => encodeMember(key, member));
    if (encoded !== undefined) json.set(key, encoded);
  }
  return json;
}

/** Encodes an unknown key that the reader kept. Any other unknown key is a mistake. */
export function encodeUnknown(key: string, value: unknown, known: readonly string[]): Json {
  if (!(value instanceof RawJson) || known.some((other) => equalIgnoringCase(other, key))) {
    throw unknownKey(key, known);
  }
  return parse(value.text);
}

function mustBe(what: string): Refusal {
  return new Refusal("value", `must be ${what}`);
}
