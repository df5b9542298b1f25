// Applies the difference between two values to a third. All three are valid and canonical, and have every key.

import { Decoder } from "./decode.js";
import { Refusal, under } from "./finding.js";
import { canonical, isObject, type Json, type JsonObject } from "./json.js";
import { plausiblePairings } from "./pairing.js";
import type { Layout, Shape } from "./shape.js";
import { childShape } from "./tree.js";

/** `undefined` is a key that is missing. */
type Value = Json | undefined;

/**
 * How the value that is edited differs from the one that the client started with. Either someone else has changed it, and both
 * cannot change one value, or it has what the client cannot see.
 */
type Difference = "changed" | "hidden";

export function isIdentical(a: Value, b: Value): boolean {
  return a === undefined || b === undefined ? a === b : canonical(a) === canonical(b);
}

export class Edits {
  private readonly layout: Layout;
  private readonly difference: Difference;

  constructor(layout: Layout, difference: Difference) {
    this.layout = layout;
    this.difference = difference;
  }

  /** Whether two values load as equal. */
  isSame(shape: Shape, a: Value, b: Value): boolean {
    return a === undefined || b === undefined ? a === b : this.identity(shape, a) === this.identity(shape, b);
  }

  /** `own`, with the edits that turn `before` into `after`. */
  apply(given: Shape, before: Value, after: Value, own: Value): Value {
    if (this.isSame(given, before, after)) return own;
    const [shape, ...others] = [before, after, own].map((value) => this.layout.resolve(given, value ?? null));
    if (shape && others.every((other) => other === shape)) {
      if (isObject(before) && isObject(after) && isObject(own)) {
        const isOneVariant = shape.kind === "enum" && [...own.keys()].every((name) => before.has(name) && after.has(name));
        if (shape.kind === "struct" || shape.kind === "map" || isOneVariant) return this.applyToMembers(shape, before, after, own);
      } else if (Array.isArray(before) && Array.isArray(after) && Array.isArray(own)) {
        const edit = (of: Shape, place: number, index: number | undefined): Json =>
          (index === undefined ? after[place] : under(place, () => this.apply(of, before[index], after[place], own[index]))) ?? null;
        if (shape.kind === "tuple") return shape.of.map((of, index) => edit(of, index, index));
        if ((shape.kind === "list" || shape.kind === "set") && this.difference === "hidden" && !isIdentical(own, before)) {
          return this.sources(shape.of, shape.kind === "set", before, after, own).map((index, place) => edit(shape.of, place, index));
        }
      }
    }
    if (this.difference === "changed" && !this.isSame(given, own, before) && !this.isSame(given, own, after)) {
      throw new Refusal("conflict", "it has been changed since the client was sent it");
    }
    if (this.difference === "hidden" && (before ?? null) === null && (own ?? null) !== null) {
      throw new Refusal("hidden", "it would overwrite a value that this build cannot see");
    }
    return after;
  }

  private identity(shape: Shape, json: Json): string {
    const decoder = new Decoder(this.layout, true);
    return decoder.identity(shape, decoder.decode(shape, json));
  }

  private applyToMembers(shape: Shape, before: JsonObject, after: JsonObject, own: JsonObject): JsonObject {
    const identity = (key: string): string => (shape.kind === "map" ? new Decoder(this.layout, true).identity(shape.key, key) : key);
    const [old, now, mine] = [before, after, own].map((members) => new Map(Array.from(members, ([key, value]) => [identity(key), value])));
    const [seen, edited] = [new Set<string>(), new Map<string, Json>()];
    for (const key of [...own.keys(), ...after.keys(), ...before.keys()]) {
      const [name, child] = [identity(key), childShape(shape, key)];
      if (seen.has(name)) continue;
      seen.add(name);
      const value = child ? under(key, () => this.apply(child, old?.get(name), now?.get(name), mine?.get(name))) : mine?.get(name);
      if (value !== undefined) edited.set(key, value);
    }
    return edited;
  }

  /** For each element of `after`, the index of the one with hidden values that it was. */
  private sources(element: Shape, isSet: boolean, before: Json[], after: Json[], own: Json[]): (number | undefined)[] {
    const unmatched = (): Refusal =>
      new Refusal("unmatched", "an element has values that this build cannot see, and the edit does not tell which element it is now");
    if (own.length !== before.length) throw unmatched();
    const hides = own.map((value, index) => !isIdentical(value, before[index]));
    const of = (places: (number | undefined)[]): (number | undefined)[] => {
      const sources = new Map(places.flatMap((place, index) => (hides[index] ? [[place, index] as const] : [])));
      return after.map((_, place) => sources.get(place));
    };
    if (isSet) {
      const now = new Map(after.map((value, index) => [this.identity(element, value), index]));
      const places = before.map((value) => now.get(this.identity(element, value)));
      const hasNew = places.filter((place) => place !== undefined).length < after.length;
      if (hasNew && places.some((place, index) => place === undefined && hides[index])) throw unmatched();
      return of(places);
    }
    const [likeliest = [], ...rivals] = plausiblePairings(this.layout, element, before, after).map(of);
    if (rivals.some((rival) => rival.some((index, place) => !isIdentical(own[index ?? -1], own[likeliest[place] ?? -1])))) throw unmatched();
    return likeliest;
  }
}
