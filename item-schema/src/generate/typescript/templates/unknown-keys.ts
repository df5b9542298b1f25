// Carries the keys that the contract does not know from a module as it was read to the one that is written.

import { Decoder } from "./decode.js";
import { canonical, isObject, type Json } from "./json.js";
import { pair } from "./pairing.js";
import type { Layout, Shape } from "./shape.js";
import { spellingsOf } from "./spelling.js";
import { childShape } from "./tree.js";

/** The key under which an entry with unknown keys, and its module, remember what was read. A copy by `...` keeps it. */
export const LOADED: unique symbol = Symbol("loaded");

export interface Loaded {
  readonly name: string;
  /** Its `Data` before any edit. */
  readonly data: string;
  /** The keys beside `StructName` and `Data`. */
  readonly others: readonly (readonly [string, Json])[];
}

export function loadedOf(holder: object): Loaded | undefined {
  return (holder as { [LOADED]?: Loaded })[LOADED];
}

/** Copies the unknown keys of `base` that `now` does not already have on its objects. */
export function carryUnknownKeys(layout: Layout, base: Json, now: Json): void {
  // For each key and value, how many more times `base` has it than `now`.
  const lost = new Map<string, number>();
  const tally = (key: string, value: Json, change: number): void => {
    lost.set(canonical([key, value]), (lost.get(canonical([key, value])) ?? 0) + change);
  };
  const count = (given: Shape, json: Json, change: number): void => {
    const shape = layout.resolve(given, json);
    for (const [key, child] of isObject(json) || Array.isArray(json) ? json.entries() : []) {
      const own = childShape(shape, key);
      if (own) count(own, child, change);
      else if (shape.kind === "struct") tally(String(key), child, change);
    }
  };
  const copy = (given: Shape, from: Json, to: Json | undefined): void => {
    const shape = layout.resolve(given, from);
    // The keys of one variant mean nothing in another.
    if (to === undefined || layout.resolve(given, to) !== shape) return;
    if (Array.isArray(from) && Array.isArray(to)) {
      const places = shape.kind === "list" || shape.kind === "set" ? pair(layout, shape.of, from, to) : [...from.keys()];
      for (const [index, element] of from.entries()) {
        const own = childShape(shape, index);
        if (own) copy(own, element, to[places[index] ?? -1]);
      }
    } else if (isObject(from) && isObject(to)) {
      const identity = (key: string): string => (shape.kind === "map" ? new Decoder(layout, true).identity(shape.key, key) : key);
      const members = new Map(Array.from(to, ([key, member]) => [identity(key), member]));
      for (const [key, member] of from) {
        const own = childShape(shape, key);
        if (own) {
          copy(own, member, members.get(identity(key)));
        } else if (shape.kind === "struct" && (lost.get(canonical([key, member])) ?? 0) > 0 && spellingsOf(to, key).length === 0) {
          to.set(key, member);
          tally(key, member, -1);
        }
      }
    }
  };
  count(layout.root, base, 1);
  count(layout.root, now, -1);
  if ([...lost.values()].some((times) => times > 0)) copy(layout.root, base, now);
}
