// Works out which element of an edited list is which element of the list that was read, as the game does.
//
// `[1, 2]` to `[2, 3]` can be two edits, or a removal and a push. The explanation with fewer edits is taken.

import { Decoder } from "./decode.js";
import { isObject, type Json } from "./json.js";
import type { Layout, Shape } from "./shape.js";
import { childShape } from "./tree.js";

/** For each old element, the index of the new one that it has become. */
type Pairs = (number | undefined)[];

/** The identity of each field of an element, by its path. The path of a string starts with a quote. */
type Fields = Map<string, string>;

/** A string is far more often an element's name than something that gets edited. */
const TEXT_WEIGHT = 100;
const TEXTS: readonly string[] = ["string", "tag", "uuid", "instant", "duration"];
/** About the rounding of a 32-bit float. */
const TOLERANCE = 1e-5;

export function pair(layout: Layout, element: Shape, before: readonly Json[], after: readonly Json[]): Pairs {
  return choose(fieldsOf(layout, element, before), fieldsOf(layout, element, after))[0];
}

/** The likeliest pairing, then the other one unless that is far less likely, and then the likeliest with each tie broken from the end. */
export function plausiblePairings(layout: Layout, element: Shape, before: readonly Json[], after: readonly Json[]): Pairs[] {
  const [old, now] = [fieldsOf(layout, element, before), fieldsOf(layout, element, after)];
  const [mirrored] = choose([...old].reverse(), [...now].reverse());
  return [...choose(old, now), mirrored.reverse().map((place) => (place === undefined ? place : now.length - 1 - place))];
}

function fieldsOf(layout: Layout, element: Shape, list: readonly Json[]): Fields[] {
  return list.map((json) => new Map(flatten(layout, element, json, "")));
}

function choose(old: readonly Fields[], now: readonly Fields[]): [likeliest: Pairs, runnerUp: Pairs] {
  const inPlace = old.map((_, index) => (index < now.length ? index : undefined));
  const byValue = equalElements(old, now);
  // Elements were only removed, only added or only reordered.
  const isOneStep = byValue.filter((place) => place !== undefined).length === Math.min(old.length, now.length);
  addSimilarElements(old, now, byValue);
  addNeighbours(now.length, byValue);
  const saving = cost(old, now, inPlace) - cost(old, now, byValue);
  const [likeliest, other] = saving > 0 ? [byValue, inPlace] : [inPlace, byValue];
  return [likeliest, (saving > 0 && isOneStep) || Math.abs(saving) > TEXT_WEIGHT / 2 ? likeliest : other];
}

function flatten(layout: Layout, given: Shape | undefined, json: Json, path: string): [string, string][] {
  if (!given) return [];
  const shape = layout.resolve(given, json);
  const hasFields = shape.kind === "tuple" || shape.kind === "enum" || (shape.kind === "struct" && shape.fields.length > 0);
  if (hasFields && (isObject(json) || Array.isArray(json))) {
    const children: [string | number, Json][] = [...json.entries()];
    return children.flatMap(([key, child]) => flatten(layout, childShape(shape, key), child, `${path}.${JSON.stringify(key)}`));
  }
  const decoder = new Decoder(layout, true);
  return [[TEXTS.includes(shape.kind) ? `"${path}` : path, decoder.identity(shape, decoder.decode(shape, json))]];
}

function weightOf(path: string): number {
  return path.startsWith('"') ? TEXT_WEIGHT : 1;
}

function equalElements(old: readonly Fields[], now: readonly Fields[]): Pairs {
  const textOf = (fields: Fields): string => JSON.stringify([...fields].sort());
  const [before, after] = [old.map(textOf), now.map(textOf)];
  // Equal elements that did not move must not trade places.
  const stayed = (index: number): boolean => before.length === after.length && before[index] === after[index];
  const free = new Map<string, number[]>(after.map((text) => [text, []]));
  for (const [index, text] of [...after.entries()].reverse()) {
    if (!stayed(index)) free.get(text)?.push(index);
  }
  return before.map((text, index) => (stayed(index) ? index : free.get(text)?.pop()));
}

/** Pairs edited elements that share a field value which no other element has, such as an id. */
function addSimilarElements(old: readonly Fields[], now: readonly Fields[], pairs: Pairs): void {
  const [oldOwners, newOwners] = [soleOwners(old), soleOwners(now)];
  const votes = old.flatMap((fields, from) => {
    const weights = new Map<number, number>();
    for (const field of fields) {
      const to = oldOwners.get(JSON.stringify(field)) === from ? newOwners.get(JSON.stringify(field)) : undefined;
      if (to !== undefined) weights.set(to, (weights.get(to) ?? 0) + weightOf(field[0]));
    }
    return Array.from(weights, ([to, weight]) => ({ from, to, weight }));
  });
  const taken = new Set(pairs);
  for (const { from, to } of votes.sort((a, b) => b.weight - a.weight || a.from - b.from || a.to - b.to)) {
    if (pairs[from] !== undefined || taken.has(to)) continue;
    pairs[from] = to;
    taken.add(to);
  }
}

function soleOwners(list: readonly Fields[]): Map<string, number | undefined> {
  const owners = new Map<string, number | undefined>();
  for (const [index, fields] of list.entries()) {
    for (const field of Array.from(fields, (own) => JSON.stringify(own))) owners.set(field, owners.has(field) ? undefined : index);
  }
  return owners;
}

/** An element that is still unpaired takes the free place right after its predecessor's. */
function addNeighbours(length: number, pairs: Pairs): void {
  const taken = new Set(pairs);
  let next = 0;
  for (const [index, paired] of pairs.entries()) {
    const place = paired ?? (next < length && !taken.has(next) ? next : undefined);
    if (place === undefined) continue;
    pairs[index] = place;
    taken.add(place);
    next = place + 1;
  }
}

type Change = readonly [before: string | undefined, after: string | undefined];

/** How many edits a pairing implies. Sorting the list counts as one, as does changing many elements in the same way. */
function cost(old: readonly Fields[], now: readonly Fields[], pairs: Pairs): number {
  const changes = new Map<string, Change[]>();
  for (const [index, before] of old.entries()) {
    const after = now[pairs[index] ?? -1];
    for (const path of after ? new Set([...before.keys(), ...after.keys()]) : []) {
      if (before.get(path) === after?.get(path)) continue;
      const all = changes.get(path) ?? [];
      all.push([before.get(path), after?.get(path)]);
      changes.set(path, all);
    }
  }
  const places = pairs.filter((place): place is number => place !== undefined);
  let edits = old.length + now.length - 2 * places.length + Number(places.some((place, index) => place < (places[index - 1] ?? 0)));
  for (const [path, all] of changes) edits += weightOf(path) === 1 && isOneEdit(all) ? 1 : weightOf(path) * all.length;
  return edits;
}

/** Whether each of one field's changes sets the same value, adds the same amount or multiplies by the same factor. */
function isOneEdit(changes: readonly Change[]): boolean {
  const allShare = (measure: (before: number, after: number) => number): boolean => {
    const sizes = changes.map(([before, after]) => measure(Number(before), Number(after)));
    const [first = NaN] = sizes;
    return sizes.every((size) => Math.abs(size - first) <= TOLERANCE * Math.min(Math.abs(size), Math.abs(first)));
  };
  return changes.every(([, after]) => after === changes[0]?.[1]) || allShare((a, b) => b - a) || allShare((a, b) => b / a);
}
