// From data that has passed its schema to a typed value, with the checks that a schema cannot make.

import { Refusal, under } from "./finding.js";
import { canonical, isObject, type Json, type JsonObject, print, RawJson } from "./json.js";
import { JsonNumber } from "./number.js";
import { parse } from "./parse.js";
import type { Field, Layout, Shape } from "./shape.js";
import { ambiguous, equalIgnoringCase, fold } from "./spelling.js";
import { canonicalDuration, parseInstant, printInstant } from "./time.js";

type Members = Record<string, unknown>;

export class Decoder {
  /** How many keys that the contract does not know have been kept. */
  unknownKeys = 0;
  /** Whether any string was not in canonical spelling. */
  hasRespelled = false;
  private readonly layout: Layout;
  private readonly open: boolean;

  constructor(layout: Layout, open: boolean) {
    this.layout = layout;
    this.open = open;
  }

  decode(given: Shape, json: Json): unknown {
    const shape = this.layout.resolve(given, json);
    if (shape.kind === "foreign") {
      refuseNul(json);
      return new RawJson(print(json));
    }
    if (json instanceof JsonNumber) return decodeNumber(shape, json);
    if (Array.isArray(json) && (shape.kind === "list" || shape.kind === "set")) {
      const list = json.map((element, index) => under(index, () => this.decode(shape.of, element)));
      if (shape.kind === "set") this.refuseRepeats(shape.of, list);
      return list;
    }
    if (Array.isArray(json) && shape.kind === "tuple") {
      return shape.of.map((own, index) => under(index, () => this.decode(own, json[index] ?? null)));
    }
    if (typeof json === "string") return shape.kind === "instant" ? parseInstant(json) : this.spelled(shape, json);
    if (!isObject(json)) return json;
    switch (shape.kind) {
      case "struct":
        return this.struct(shape.fields, json);
      case "map": {
        if (shape.key.kind === "tag" || shape.key.kind === "uuid") refuseRepeatedKeys(json);
        const map = shape.key.kind === "uuid" ? new Map(Array.from(json, ([key, value]) => [this.spelled(shape.key, key), value])) : json;
        // With no prototype, `map[name]` is safe to read and write whatever the name.
        return Object.setPrototypeOf(this.members(map, () => shape.of), null);
      }
      case "enum":
        return this.members(json, (key) => shape.variants.find(({ name }) => name === key)?.data);
      default:
        throw new Error("contract.ts is damaged: generate it again");
    }
  }

  private spelled({ kind }: Shape, text: string): string {
    const written = kind === "uuid" ? fold(text) : kind === "duration" ? canonicalDuration(text) : text;
    this.hasRespelled ||= written !== text;
    return written;
  }

  private struct(fields: readonly Field[], json: JsonObject): Members {
    const filled = new Map(json);
    for (const field of fields) {
      if (field.default !== undefined && !json.has(field.key)) {
        filled.set(field.key, parse(field.default));
      }
    }
    return this.members(filled, (key) => {
      const field = fields.find((field) => field.key === key);
      if (!field && !this.open) throw unknownKey(key, fields.map((field) => field.key));
      return field?.shape;
    });
  }

  /** Decodes an object. `Object.fromEntries` defines its keys, so `__proto__` is an ordinary key. */
  private members(json: JsonObject, shapeOf: (key: string) => Shape | undefined): Members {
    const member = (key: string, value: Json): unknown => {
      const shape = shapeOf(key);
      if (shape) return this.decode(shape, value);
      this.unknownKeys++;
      return new RawJson(print(value));
    };
    return Object.fromEntries(
      Array.from(json, ([key, value]) => [key, under(key, () => member(key, value))]),
    );
  }

  private refuseRepeats(shape: Shape, list: readonly unknown[]): void {
    const seen = new Set<string>();
    for (const [index, element] of list.entries()) {
      seen.add(this.identity(shape, element));
      if (seen.size === index) throw new Refusal("value", "is in the set already", [index]);
    }
  }

  /** A text that is equal for two decoded values exactly when the game loads them as equal. */
  identity(given: Shape, value: unknown): string {
    const shape = this.layout.resolve(given, value);
    if (value instanceof RawJson) return canonical(parse(value.text));
    if (value instanceof Date) return printInstant(value);
    if (typeof value === "string") {
      return JSON.stringify(shape.kind === "tag" ? fold(value) : value);
    }
    if (typeof value === "number" && shape.kind === "single") return String(Math.fround(value));
    const members = value as Members;
    switch (shape.kind) {
      case "list":
      case "set": {
        const parts = (value as unknown[]).map((element) => this.identity(shape.of, element));
        return `[${(shape.kind === "set" ? parts.sort() : parts).join()}]`;
      }
      case "tuple":
        return `[${shape.of.map((own, index) => this.identity(own, (value as unknown[])[index])).join()}]`;
      case "map": {
        const parts = Object.entries(members).map(
          ([key, member]) => this.identity(shape.key, key) + this.identity(shape.of, member),
        );
        return `[${parts.sort().join()}]`;
      }
      case "struct": {
        const parts = shape.fields.map(({ key, shape }) =>
          Object.prototype.hasOwnProperty.call(members, key) ? this.identity(shape, members[key]) : "",
        );
        return `[${parts.join()}]`;
      }
      case "enum": {
        const [name = ""] = Object.keys(members);
        const data = shape.variants.find((variant) => variant.name === name)?.data;
        return `${JSON.stringify(name)}(${data ? this.identity(data, members[name]) : ""})`;
      }
      default:
        return String(value);
    }
  }
}

export function unknownKey(key: string, known: readonly string[]): Refusal {
  const meant = known.find((other) => equalIgnoringCase(other, key));
  return meant === undefined
    ? new Refusal("unknown-key", "is not a key of this type")
    : new Refusal("spelling", `must be spelled ${JSON.stringify(meant)}`);
}

function decodeNumber(shape: Shape, json: JsonNumber): number | bigint {
  if (shape.kind === "integer" || shape.kind === "bigint") {
    const value = json.toInteger();
    if (value === undefined || value < BigInt(shape.min) || value > BigInt(shape.max)) {
      throw new Refusal("value", `must be an integer from ${shape.min} to ${shape.max}`);
    }
    if (shape.step !== undefined && value % BigInt(shape.step) !== 0n) {
      throw new Refusal("value", `must be a multiple of ${shape.step}`);
    }
    return shape.kind === "bigint" ? value : Number(value);
  }
  if (shape.kind === "single") return json.toSingle();
  const value = Number(json.text);
  if (shape.kind === "decimal" && Math.round(value * 1e6) / 1e6 !== value) {
    throw new Refusal("value", "must have at most 6 decimal places");
  }
  if (shape.kind === "decimal" && Math.round(value * 1e6) % Number(shape.step ?? 1) !== 0) {
    throw new Refusal("value", `must be a multiple of ${String(Number(shape.step) / 1e6)}`);
  }
  return value;
}

/** Refuses keys that differ only in case, for a map whose keys ignore case. */
function refuseRepeatedKeys(map: JsonObject): void {
  const spellings = new Map<string, string>();
  for (const tag of map.keys()) {
    under(tag, () => {
      const first = spellings.get(fold(tag));
      if (first !== undefined) throw ambiguous(first, tag);
    });
    spellings.set(fold(tag), tag);
  }
}

function refuseNul(json: Json): void {
  if (typeof json === "string" && json.includes("\0")) {
    throw new Refusal("value", "must not hold NUL, which PostgreSQL cannot store");
  }
  if (!Array.isArray(json) && !isObject(json)) return;
  for (const [segment, child] of json.entries()) {
    under(segment, () => {
      if (typeof segment === "string") refuseNul(segment);
      refuseNul(child);
    });
  }
}
