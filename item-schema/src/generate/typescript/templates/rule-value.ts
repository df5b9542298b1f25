// A module as rules see it. Values that the contract treats as equal are equal in this form.

import { canonical, RawJson } from "./json.js";
import { parse } from "./parse.js";
import type { Layout, Shape } from "./shape.js";
import { fold } from "./spelling.js";
import { microsecondsOf, parseDuration, parseTimespan } from "./time.js";

/** A value in a rule. Sets and the keys of maps are sorted, and numbers and times are integers that sort as they do. */
export type Value = null | boolean | bigint | string | Value[] | Map<string, Value>;

export function ruleValue(layout: Layout, given: Shape, value: unknown): Value {
  if (value === null || value === undefined) return null;
  const shape = layout.resolve(given, value);
  const members = value as Record<string, unknown>;
  const inner = (own: Shape, child: unknown): Value => ruleValue(layout, own, child);
  switch (shape.kind) {
    case "boolean":
      return value as boolean;
    case "integer":
    case "bigint":
      return BigInt(value as number | bigint);
    case "single":
      return rank(Math.fround(value as number));
    case "double":
    case "decimal":
      return rank(value as number);
    case "string":
      return shape.isTimespan ? parseTimespan(value as string) / 1000n : (value as string);
    case "tag":
    case "uuid":
      return fold(value as string);
    case "instant":
      return microsecondsOf(value as Date);
    case "duration":
      return parseDuration(value as string) / 1000n;
    case "list":
    case "set": {
      const elements = (value as unknown[]).map((element) => inner(shape.of, element));
      return shape.kind === "set" ? elements.sort(compare) : elements;
    }
    case "tuple":
      return shape.of.map((own, index) => inner(own, (value as unknown[])[index]));
    case "map": {
      const isFolded = ["tag", "uuid"].includes(layout.resolve(shape.key, "").kind);
      const pairs = Object.entries(members).map(([key, member]) => [isFolded ? fold(key) : key, inner(shape.of, member)] as const);
      return new Map(pairs.sort(([a], [b]) => compare(a, b)));
    }
    case "struct": {
      const own = new Map(Object.entries(members));
      return new Map(shape.fields.map((field) => [field.key, inner(field.shape, own.get(field.key))]));
    }
    case "enum": {
      if (typeof value === "string") return value;
      const [name = ""] = Object.keys(members);
      const data = shape.variants.find((variant) => variant.name === name)?.data;
      return new Map([[name, data ? inner(data, members[name]) : null]]);
    }
    default: {
      const json = value instanceof RawJson ? parse(value.text) : null;
      return json === null ? null : canonical(json);
    }
  }
}

const bits = new DataView(new ArrayBuffer(8));

/** An integer that sorts as the number does. The bits of a positive double increase with its value. */
function rank(value: number): bigint {
  bits.setFloat64(0, Math.abs(value));
  return value < 0 ? -bits.getBigInt64(0) : bits.getBigInt64(0);
}

/** A total order. Strings go by code point, and false comes before true. */
export function compare(a: Value, b: Value): number {
  if (typeof a === "string" && typeof b === "string") {
    let same = 0;
    while (same < a.length && a.charCodeAt(same) === b.charCodeAt(same)) same++;
    return (a.codePointAt(same) ?? -1) - (b.codePointAt(same) ?? -1);
  }
  if (typeof a === "bigint" && typeof b === "bigint") return Number(a - b);
  if (a instanceof Map && b instanceof Map) return a.size - b.size || compare([...a], [...b]);
  if (Array.isArray(a) && Array.isArray(b)) {
    let order = a.length - b.length;
    for (let index = 0; order === 0 && index < a.length; index++) order = compare(a[index] ?? null, b[index] ?? null);
    return order;
  }
  return kindOf(a) - kindOf(b);
}

function kindOf(value: Value): number {
  return value === null ? 0 : typeof value === "boolean" ? 1 + Number(value) : typeof value === "string" ? 3 : 4;
}
