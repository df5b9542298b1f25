// The game also loads keys and names in the other spellings that Unreal's importer takes.

import { rewrites } from "./contract.js";
import { quote, Refusal, under } from "./finding.js";
import { isObject, type Json, type JsonObject } from "./json.js";
import { JsonNumber } from "./number.js";
import type { Layout, Shape, Variant } from "./shape.js";

/** Lowers the case of ASCII letters only. */
export function fold(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

export function equalIgnoringCase(a: string, b: string): boolean {
  return a === b || (a.length === b.length && fold(a) === fold(b));
}

/** Whether `text` is `name` in any case, with or without an `EEnumName::` before it. */
export function spellsVariant(text: string, name: string): boolean {
  if (equalIgnoringCase(text, name)) return true;
  const end = text.indexOf("::");
  const isScoped = end > 0 && !/[^\w\u0080-\uffff]/.test(text.slice(0, end));
  return isScoped && equalIgnoringCase(text.slice(end + 2), name);
}

/** Whether a step matches `text` to `key`: in any case, or as an exported tag. */
export function spellsKey(text: string, key: string): boolean {
  return equalIgnoringCase(text, key) || (text.startsWith("(") && equalIgnoringCase(text, `(TagName="${key}")`));
}

/** The number that a string spells as a plain integer. */
export function integerIn(text: string): JsonNumber | undefined {
  return /^(?:0|-?[1-9]\d{0,19})$/.test(text) ? new JsonNumber(text) : undefined;
}

/** Every spelling of `key` in an object. */
export function spellingsOf(object: JsonObject, key: string): string[] {
  return [...object.keys()].filter((other) => equalIgnoringCase(other, key));
}

export function ambiguous(first: string, second: string): Refusal {
  return new Refusal("value", `${quote(first)} and ${quote(second)} are one key`);
}

/** A value in canonical spelling. A value that does not fit its shape in any spelling is unchanged. */
export function normalize(layout: Layout, given: Shape, json: Json): Json {
  const shape = layout.resolve(given, json);
  switch (shape.kind) {
    case "integer":
    case "bigint":
      return typeof json === "string" ? (integerIn(json) ?? json) : json;
    case "single":
      return json instanceof JsonNumber ? json.asShortestSingle() : json;
    case "string":
    case "tag":
    case "instant":
    case "duration":
      return typeof json === "string" && shape.unreal !== undefined ? rewritten(shape.unreal, json) : json;
    case "list":
    case "set":
      if (!Array.isArray(json)) return json;
      return json.map((element, index) => under(index, () => normalize(layout, shape.of, element)));
    case "tuple":
      if (!Array.isArray(json) || json.length !== shape.of.length) return json;
      return shape.of.map((own, index) => under(index, () => normalize(layout, own, json[index] ?? null)));
    case "union": {
      const tag = isObject(json) ? json.get(spellingsOf(json, shape.tag)[0] ?? shape.tag) : undefined;
      const data = typeof tag === "string" ? findVariant(shape.variants, tag)?.data : undefined;
      return data ? normalize(layout, data, json) : json;
    }
    case "map":
      return normalizeMembers(layout, json, (key) => {
        const name = normalize(layout, shape.key, key);
        return [typeof name === "string" ? name : key, shape.of];
      });
    case "struct":
      return normalizeMembers(layout, json, (key) => {
        const field = shape.fields.find((field) => equalIgnoringCase(field.key, key));
        return [field?.key ?? key, field?.shape];
      });
    case "enum":
      if (typeof json === "string") return findVariant(shape.variants, json)?.name ?? json;
      if (json instanceof JsonNumber) {
        const stated = json.toInteger()?.toString();
        return shape.variants.find(({ number }) => number !== undefined && number === stated)?.name ?? json;
      }
      return normalizeMembers(layout, json, (key) => {
        const variant = findVariant(shape.variants, key);
        return [variant?.name ?? key, variant?.data];
      });
    default:
      return json;
  }
}

function rewritten(row: string, text: string): string {
  for (const [source, replacement] of rewrites[row] ?? []) {
    const pattern = new RegExp(source);
    const match = pattern.exec(text);
    if (!match) continue;
    if (replacement === "\\Y") return `P${String(365 * Number(match[1]) + Number(match[2] ?? 0))}D${match[3] ?? ""}`;
    const isUpper = replacement.startsWith("\\U");
    return isUpper ? text.replace(pattern, replacement.slice(2)).toUpperCase() : text.replace(pattern, replacement);
  }
  return text;
}

function normalizeMembers(
  layout: Layout,
  json: Json,
  describe: (key: string) => [name: string, shape: Shape | undefined],
): Json {
  if (!isObject(json)) return json;
  const members: JsonObject = new Map();
  const spellings = new Map<string, string>();
  for (const [key, value] of json) {
    const [name, shape] = describe(key);
    under(name, () => {
      const first = spellings.get(name);
      if (first !== undefined) throw ambiguous(first, key);
      spellings.set(name, key);
      members.set(name, shape ? normalize(layout, shape, value) : value);
    });
  }
  return members;
}

function findVariant(variants: readonly Variant[], text: string): Variant | undefined {
  return (
    variants.find(({ name }) => equalIgnoringCase(name, text)) ??
    variants.find(({ name }) => spellsVariant(text, name))
  );
}
